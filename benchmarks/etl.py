"""TBL and ETL: python -m benchmarks.etl [chunking] [committee] [tagging] [entities] [nltk]
[crfsuite] [scaling]"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from benchmarks import corpora
from benchmarks.corpora import Samples, first
from benchmarks.crfsuite_peer import CRFsuite, chunking_features
from benchmarks.measuring import (
    COSTS,
    Cost,
    Row,
    fastest_by_turns,
    isolated,
    measured,
    percent,
    print_table,
    ratios,
    run_parts,
    timed,
)
from benchmarks.training import WARM_UP_SENTENCES, fit_chunker, report_scaling
from sklearn_quote import ETLCommittee, ETLTagger, MostFrequentLabel, TBLTagger
from sklearn_quote._core.samples import split
from sklearn_quote._core.table import Table
from sklearn_quote.features._induction import rank_values
from sklearn_quote.metrics import chunk_f1, token_accuracy
from sklearn_quote.tbl import brill_templates, chunking_templates

BY_POS = MostFrequentLabel("pos")
# ETL's defaults. TBL gets the same, so that the two differ only in their templates.
RULE_SETTINGS: dict[str, Any] = {
    "baseline": BY_POS,
    "cv": "auto",
    "min_score": 2,
    "max_rules": None,
}
# Enough for NLTK to take about two minutes.
NLTK_SENTENCES, NLTK_RULES = 8000, 500


def report(
    header: list[str],
    taggers: dict[str, Any],
    train: Samples,
    test: Samples,
    metric: Callable[..., float],
) -> None:
    def rows() -> Iterator[Row]:
        for name, tagger in taggers.items():
            seconds = timed(partial(tagger.fit, *train))[1]
            rules = len(tagger.rules_) if hasattr(tagger, "rules_") else ""
            yield [name, percent(metric(test[1], tagger.predict(test[0]))), rules, seconds]

    ETLTagger().fit(*first(WARM_UP_SENTENCES, train))
    print_table([*header, "Rules", "Seconds"], rows())


class TreeAlone:
    """A decision tree on ETL's window of words and tags, their values ordered by class rate."""

    def fit(self, X: list[Any], y: list[Any]) -> None:
        labels = np.concatenate(y)
        targets = np.unique(labels, return_inverse=True)[1]
        self.ranks = []
        for column in self._window(Table.of(X)):
            ranks = rank_values(column.codes, targets).tolist()
            # An unseen value is ranked with the rarest.
            rarest = ranks[np.bincount(column.codes + 1)[column.codes + 1].argmin()]
            self.ranks.append((dict(zip(column.tolist(), ranks, strict=True)), rarest))
        self.tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=10, random_state=0)
        self.tree.fit(self._encode(Table.of(X)), labels)

    def predict(self, X: list[Any]) -> list[Any]:
        table = Table.of(X)
        return split(self.tree.predict(self._encode(table)).tolist(), table.offsets)

    def _window(self, table: Table) -> list[Any]:
        offsets = range(-ETLTagger().window, ETLTagger().window + 1)
        return [
            table.column(name).at(table.neighbours(o)) for name in ("word", "pos") for o in offsets
        ]

    def _encode(self, table: Table) -> Any:
        pairs = zip(self._window(table), self.ranks, strict=True)
        return np.transpose(
            [[ranks.get(v, rarest) for v in column.tolist()] for column, (ranks, rarest) in pairs]
        )


def report_chunking(taggers: dict[str, Any]) -> None:
    report(
        ["CoNLL-2000", "F1"], taggers, corpora.chunking("train"), corpora.chunking("test"), chunk_f1
    )


def chunking() -> None:
    taggers = {
        "baseline": clone(BY_POS),
        "the tree alone": TreeAlone(),
        "TBL, 100 hand-made templates": TBLTagger(chunking_templates(), **RULE_SETTINGS),
        "ETL": ETLTagger(**RULE_SETTINGS),
    }
    report_chunking(taggers)


def committee() -> None:
    report_chunking({"ETL committee, two cores": ETLCommittee(baseline=BY_POS, n_jobs=2)})


def tagging() -> None:
    taggers = {"baseline": MostFrequentLabel(), "ETL": ETLTagger()}
    report(["Mac-Morpho", "Accuracy"], taggers, *corpora.mac_morpho(), token_accuracy)


def entities() -> None:
    taggers = {"baseline": MostFrequentLabel(), "ETL": ETLTagger()}
    train, test = corpora.entities("train"), corpora.entities("testb")
    report(["CoNLL-2002 Spanish, testb", "F1"], taggers, train, test, chunk_f1)


def our_brill() -> tuple[Cost, float, int, float]:
    """Return the cost of training, the tokens tagged a second, the rules and the accuracy."""
    train, test = corpora.mac_morpho()
    (X, y), tagger = (
        first(NLTK_SENTENCES, train),
        TBLTagger(brill_templates(), max_rules=NLTK_RULES),
    )
    clone(tagger).fit(*first(WARM_UP_SENTENCES, train)).predict(X[:1])
    cost = measured(lambda: tagger.fit(X, y))[1]
    labels, seconds = timed(lambda: tagger.predict(test[0]), 3)
    return (
        cost,
        sum(map(len, labels)) / seconds,
        len(tagger.rules_),
        token_accuracy(test[1], labels),
    )


def nltk_brill() -> tuple[Cost, float, int, float]:
    """Do as `our_brill` does. NLTK is handed the baseline ready made, as a table of words."""
    from nltk.tag import BrillTaggerTrainer, UnigramTagger
    from nltk.tag.brill import Pos, Word
    from nltk.tbl import Template

    train, test = corpora.mac_morpho()
    X, y = first(NLTK_SENTENCES, train)
    seen, unseen = ([[token["word"] for token in each] for each in part] for part in (X, test[0]))
    tagged = [list(zip(*pair, strict=True)) for pair in zip(seen, y, strict=True)]
    words = sorted({word for sentence in seen + unseen for word in sentence})
    [tags] = MostFrequentLabel().fit(X, y).predict([[{"word": word} for word in words]])
    # Every rule of NLTK's tests the token's own label, which is our templates' first test.
    features = {"label": Pos, "word": Word}
    templates = [
        Template(*(features[column](list(offsets)) for column, offsets in template.tests[1:]))
        for template in brill_templates()
    ]
    baseline = UnigramTagger(model=dict(zip(words, tags, strict=True)))
    trainer = BrillTaggerTrainer(baseline, templates, deterministic=True)
    trainer.train(tagged[:WARM_UP_SENTENCES], NLTK_RULES)
    tagger, cost = measured(lambda: trainer.train(tagged, NLTK_RULES, TBLTagger().min_score))
    pairs, seconds = timed(lambda: tagger.tag_sents(unseen), 3)
    labels = [[tag for _, tag in sentence] for sentence in pairs]
    return (
        cost,
        sum(map(len, labels)) / seconds,
        len(tagger.rules()),
        token_accuracy(test[1], labels),
    )


def nltk() -> None:
    ours, peer = isolated(our_brill), isolated(nltk_brill)
    rows: list[Row] = [
        [name, *cost, rules, percent(accuracy)]
        for name, (cost, _, rules, accuracy) in (("TBLTagger", ours), ("NLTK", peer))
    ]
    rows.append(["NLTK / TBLTagger", *ratios(peer[0], ours[0]), "", ""])
    print_table([f"Training on {NLTK_SENTENCES} sentences", *COSTS, "Rules", "Accuracy"], rows)
    header = ["Tokens tagged a second", "NLTK", "Ratio"]
    print_table(header, [[round(ours[1]), round(peer[1]), ours[1] / peer[1]]])


def crfsuite() -> None:
    (ours, _), (peer, _) = fastest_by_turns(
        fit_chunker, (ETLTagger(baseline=BY_POS), list), (CRFsuite(), chunking_features)
    )
    rows: list[Row] = [
        ["ETL, tree included", *ours],
        ["CRFsuite's averaged perceptron", *peer],
        ["ETL / CRFsuite", *ratios(ours, peer)],
    ]
    print_table(["Training on CoNLL-2000", *COSTS], rows)


def scaling() -> None:
    report_scaling("ETL", ETLTagger())


if __name__ == "__main__":
    run_parts(chunking, committee, tagging, entities, nltk, crfsuite, scaling)
