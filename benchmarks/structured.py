"""The perceptron and the parser: python -m benchmarks.structured [dicts] [columns] [accuracy]
[parsing] [scaling]"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from sklearn.pipeline import make_pipeline

from benchmarks import corpora
from benchmarks.crfsuite_peer import CRFsuite, CRFsuiteOnColumns, chunking_features, token_features
from benchmarks.measuring import (
    COSTS,
    Cost,
    Row,
    fastest_by_turns,
    isolated,
    percent,
    print_table,
    ratios,
    run_parts,
    timed,
)
from benchmarks.training import fit_chunker, fit_cost, report_scaling
from sklearn_quote import DependencyParser, StructuredPerceptron, TokenFeatures
from sklearn_quote._core.samples import offsets_of, split
from sklearn_quote._core.table import Column
from sklearn_quote.metrics import chunk_f1, token_accuracy
from sklearn_quote.solvers import Viterbi
from sklearn_quote.tbl._chunk_encodings import recoded

_WIDE_MARGIN = {"margin": 200, "max_iter": 20}
# Chosen on development data. Chunks are learned with IOBES labels.
TAGGERS = {
    "CoNLL-2000": (TokenFeatures(), StructuredPerceptron(Viterbi("bio"), **_WIDE_MARGIN)),
    "CoNLL-2002 Spanish, testb": (
        TokenFeatures(columns=[], window=3),
        StructuredPerceptron(Viterbi("bio"), **_WIDE_MARGIN),
    ),
    "Mac-Morpho": (TokenFeatures(), StructuredPerceptron(margin=100)),
}
REPEATS = 3


def compare_training(title: str, ours: tuple[Cost, float], peer: tuple[Cost, float]) -> None:
    rows: list[Row] = [
        ["StructuredPerceptron", *ours[0], percent(ours[1])],
        ["CRFsuite's averaged perceptron", *peer[0], percent(peer[1])],
        ["CRFsuite / StructuredPerceptron", *ratios(peer[0], ours[0]), ""],
    ]
    print_table([title, *COSTS, "F1"], rows)


def dicts() -> None:
    rivals = (StructuredPerceptron(), chunking_features), (CRFsuite(), chunking_features)
    compare_training("CoNLL-2000 from feature dicts", *fastest_by_turns(fit_chunker, *rivals))


def fit_and_tag(tagger: Any) -> tuple[tuple[Cost, float], float]:
    """Return the cost of training with the F1, and the tokens tagged a second."""
    cost, (X, y) = fit_cost(tagger, corpora.chunking("train")), corpora.chunking("test")
    labels, seconds = timed(lambda: tagger.predict(X), REPEATS)
    return (cost, chunk_f1(y, labels)), sum(map(len, X)) / seconds


def columns() -> None:
    X = corpora.chunking("train")[0][:50]
    assert list(TokenFeatures().transform(X)) == list(map(token_features, X)), "features differ"
    ours, our_speed = isolated(fit_and_tag, make_pipeline(TokenFeatures(), StructuredPerceptron()))
    peer, peer_speed = isolated(fit_and_tag, CRFsuiteOnColumns())
    compare_training("CoNLL-2000 from token columns", ours, peer)
    header = ["Tokens tagged a second", "CRFsuite", "Ratio"]
    print_table(header, [[round(our_speed), round(peer_speed), our_speed / peer_speed]])


def iobes(y: list[list[str]]) -> list[list[str]]:
    """Relabel each chunk's last token as E-, and a chunk of one token as S-."""
    offsets = offsets_of(list(map(len, y)))
    labels = Column.of(list(chain.from_iterable(y)))
    return split(recoded(labels, offsets, "IOBES").tolist(), offsets)


def accuracy() -> None:
    tasks: dict[str, Callable[[], Any]] = {
        "CoNLL-2000": lambda: (*map(corpora.chunking, ("train", "test")), chunk_f1),
        "CoNLL-2002 Spanish, testb": lambda: (*map(corpora.entities, ("train", "testb")), chunk_f1),
        "Mac-Morpho": lambda: (*corpora.mac_morpho(), token_accuracy),
    }

    def rows() -> Iterator[Row]:
        for name, steps in TAGGERS.items():
            (X, y), test, metric = tasks[name]()
            tagger = make_pipeline(*steps)
            seconds = fit_cost(tagger, (X, iobes(y) if metric is chunk_f1 else y)).seconds
            score = percent(metric(test[1], tagger.predict(test[0])))
            settings = ", ".join(f"`{' '.join(repr(step).split())}`" for step in steps)
            yield [name, settings, "F1" if metric is chunk_f1 else "accuracy", score, seconds]

    print_table(["Corpus", "Pipeline", "Measure", "Score", "Seconds"], rows())


def our_parse(language: str, parser: DependencyParser) -> tuple[float, float, float, float]:
    """Return UAS, LAS, the seconds of training, and the tokens parsed and labelled a second."""
    seconds = timed(partial(parser.fit, *corpora.trees(language, "train")))[1]
    X, *gold = corpora.trees(language, "dev")

    def parse() -> tuple[Any, Any]:
        heads = parser.predict(X)
        return heads, parser.predict_relations(X, heads)

    def arcs(heads: Any, relations: Any) -> list[list[tuple[int, str]]]:
        return [list(zip(*pair, strict=True)) for pair in zip(heads, relations, strict=True)]

    found, parsing_seconds = timed(parse, REPEATS)
    uas, las = token_accuracy(gold[0], found[0]), token_accuracy(arcs(*gold), arcs(*found))
    return uas, las, seconds, sum(map(len, X)) / parsing_seconds


def spacy_speed(exclude: list[str]) -> float:
    """Return the tokens a second on EWT's sentences, which come already split into words."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load("en_core_web_sm", exclude=exclude)
    sentences = [[token["word"] for token in each] for each in corpora.trees("en", "dev")[0]]
    _, seconds = timed(lambda: list(nlp.pipe(Doc(nlp.vocab, each) for each in sentences)), REPEATS)
    return sum(map(len, sentences)) / seconds


def parsing() -> None:
    parsers = {
        "with": DependencyParser(),
        "without": DependencyParser().set_params(features__max_templates=0),
    }
    speeds = {}

    def rows() -> Iterator[Row]:
        for language, treebank in corpora.TREEBANKS.items():
            for name, parser in parsers.items():
                uas, las, seconds, speed = isolated(our_parse, language, parser)
                speeds[language, name] = speed
                yield [treebank, name, percent(uas), percent(las), seconds, round(speed)]

    header = ["UD dev", "The tree's features", "UAS", "LAS", "Training seconds", "Tokens a second"]
    print_table(header, rows())
    excluded = {"whole": [], "parser alone": ["tagger", "attribute_ruler", "lemmatizer", "ner"]}
    peers = ((name, isolated(spacy_speed, exclude)) for name, exclude in excluded.items())
    print_table(
        ["en_core_web_sm on en_ewt", "Tokens a second", "DependencyParser / spaCy"],
        ([name, round(speed), speeds["en", "with"] / speed] for name, speed in peers),
    )


def scaling() -> None:
    report_scaling("The perceptron", make_pipeline(TokenFeatures(), StructuredPerceptron()))


if __name__ == "__main__":
    run_parts(dicts, columns, accuracy, parsing, scaling)
