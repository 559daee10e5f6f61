"""Features of the linear models: python -m benchmarks.features [conjunctions] [vectors]"""

from collections.abc import Callable, Iterator
from statistics import mean
from typing import Any

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction import DictVectorizer
from sklearn.pipeline import make_pipeline

from benchmarks import corpora
from benchmarks.corpora import Samples
from benchmarks.measuring import (
    COSTS,
    Cost,
    Row,
    fastest_by_turns,
    percent,
    print_table,
    ratios,
    run_parts,
)
from benchmarks.training import fit_cost
from sklearn_quote import EntropyGuidedFeatures, StructuredPerceptron, TokenFeatures
from sklearn_quote.metrics import chunk_f1, token_accuracy

SEEDS = (0, 1, 2)
DIMENSIONS = 384


def window(tokens: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give each token its own columns and those of two neighbours a side, and nothing else."""
    return [
        {
            f"{key}[{offset}]": value
            for offset in range(-2, 3)
            if 0 <= place + offset < len(tokens)
            for key, value in tokens[place + offset].items()
        }
        for place in range(len(tokens))
    ]


def mean_score(features: Any, train: Samples, test: Samples, metric: Callable[..., float]) -> str:
    """Score a default perceptron after the transformer `features`, if any."""
    (X, y), (new_X, new_y) = train, test
    if features is not None:
        X, new_X = features.fit_transform(X, y), features.transform(new_X)
    taggers = (StructuredPerceptron(random_state=seed).fit(X, y) for seed in SEEDS)
    return percent(mean(metric(new_y, tagger.predict(new_X)) for tagger in taggers))


def tagging_tasks() -> Iterator[tuple[str, Samples, Samples, Callable[..., float]]]:
    X, y = corpora.chunking("train")
    cut = len(X) * 9 // 10
    yield "CoNLL-2000, last tenth of train, F1", (X[:cut], y[:cut]), (X[cut:], y[cut:]), chunk_f1
    yield "CoNLL-2000, test, F1", (X, y), corpora.chunking("test"), chunk_f1
    for language, treebank in corpora.TREEBANKS.items():
        train, dev = (corpora.tags(language, part) for part in ("train", "dev"))
        yield f"UD {treebank} dev, tag accuracy", train, dev, token_accuracy


def conjunctions() -> None:
    def rows() -> Iterator[Row]:
        for name, train, test, metric in tagging_tasks():
            windowed = [(list(map(window, X)), y) for X, y in (train, test)]
            trees = None, EntropyGuidedFeatures(), EntropyGuidedFeatures(backoff=False)
            scores = [mean_score(features, *windowed, metric) for features in trees]
            induced = make_pipeline(TokenFeatures(ngrams=False), EntropyGuidedFeatures())
            scores += [mean_score(each, train, test, metric) for each in (TokenFeatures(), induced)]
            yield [name, *scores]

    header = ["Perceptron on", "A window", "then the tree", "with no backoff", "`TokenFeatures`"]
    print_table([*header, "the tree for its n-grams"], rows())


def word_vectors(sentences: list[list[dict[str, Any]]]) -> dict[str, Any]:
    """Reduce each word's neighbouring words and its ending to a vector, using no labels."""
    counts: dict[str, dict[str, float]] = {}
    for tokens in sentences:
        words = ["", *(token["word"].lower() for token in tokens), ""]
        for before, word, after in zip(words, words[1:], words[2:], strict=False):
            own = counts.setdefault(word, {f"ending {word[-3:]}": 1})
            for context in (f"before {before}", f"after {after}"):
                own[context] = own.get(context, 0) + 1
    matrix = DictVectorizer().fit_transform(counts.values()).log1p()
    vectors = TruncatedSVD(DIMENSIONS, random_state=0).fit_transform(matrix)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return dict(zip(counts, vectors.astype(np.float32), strict=True))


def fit_with_vectors(vectors: dict[str, Any] | None) -> tuple[Cost, float, float]:
    """Return the cost of training, the F1, and the megabytes of the training vectors."""

    def samples(part: str) -> Samples:
        X, y = corpora.chunking(part)
        windows = list(map(window, X))
        for tokens, described in zip(X, windows, strict=True) if vectors else ():
            for token, features in zip(tokens, described, strict=True):
                # A copy each, as an encoder would give: a shared array is stored only once.
                features["vector"] = vectors[token["word"].lower()].copy()
        return windows, y

    train, tagger = samples("train"), StructuredPerceptron()
    cost, (X, y) = fit_cost(tagger, train), samples("test")
    megabytes = sum(map(len, train[0])) * DIMENSIONS * 4 / 2**20
    return cost, chunk_f1(y, tagger.predict(X)), megabytes


def vectors() -> None:
    known = word_vectors(corpora.chunking("train")[0] + corpora.chunking("test")[0])
    plain, dense = fastest_by_turns(fit_with_vectors, [None], [known])
    rows: list[Row] = [
        ["a window", *plain[0], percent(plain[1])],
        [f"and {DIMENSIONS} dimensions, {dense[2]:.0f} MB in all", *dense[0], percent(dense[1])],
        ["with / without", *ratios(dense[0], plain[0]), ""],
    ]
    print_table(["Perceptron on CoNLL-2000", *COSTS, "F1"], rows)


if __name__ == "__main__":
    run_parts(conjunctions, vectors)
