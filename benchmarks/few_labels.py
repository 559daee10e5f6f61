"""Learning from few labels or none: python -m benchmarks.few_labels [names] [quotations]"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from benchmarks import corpora
from benchmarks.extraction import LANGUAGES, MEASURES, f1_on
from benchmarks.measuring import Row, print_table, run_parts
from sklearn_quote import (
    ChainCRF,
    PerceptronQuoteExtractor,
    RuleQuoteExtractor,
    SelfTrainingTagger,
    TokenFeatures,
)
from sklearn_quote.metrics import chunk_f1
from sklearn_quote.tbl import weak_labels

SEEDS, LABELLED_SHARE, POOL = range(5), 0.05, 3000
UNLABELLED_ARTICLES = 200
# Chosen on testa.
CRF = ChainCRF(c2=0.03, allowed="bio")
SELF_TRAINING = SelfTrainingTagger(CRF, threshold=0.8, max_iter=1, background="O")

TITLES = """señor señora don doña doctor doctora presidente presidenta ministro ministra alcalde
alcaldesa juez general diputado senador portavoz secretario entrenador técnico delantero"""
NATIONALITIES = """español española francés alemán italiano británico brasileño argentino
estadounidense ruso portugués holandés colombiano mexicano chileno peruano"""
GIVEN_NAMES = """José Juan Antonio Manuel Francisco Luis Carlos Miguel Javier Pedro Jesús Ángel
Rafael Fernando Pablo Jorge Alberto Enrique Ramón Joaquín Eduardo Andrés Ricardo Roberto Jaime
María Carmen Ana Isabel Pilar Teresa Cristina John David Michael Paul"""
RULES = [
    *(
        f"lower[-1]={word} shape[0]=Xx label[0]=O -> label[0]=B-PER"
        for word in TITLES.split() + NATIONALITIES.split()
    ),
    *(f"word[0]={name} label[0]=O shape[1]=Xx -> label[0]=B-PER" for name in GIVEN_NAMES.split()),
    # A name runs on over the capitalized words after it.
    "label[-1]=B-PER shape[0]=Xx -> label[0]=I-PER",
    *["label[-1]=I-PER shape[0]=Xx -> label[0]=I-PER"] * 2,
]


def persons(part: str) -> tuple[Any, list[Any]]:
    X, y = corpora.entities(part)
    words = [[token["word"] for token in sample] for sample in X]
    labels = [[label if label.endswith("PER") else "O" for label in sample] for sample in y]
    return TokenFeatures().transform(words), labels


def taggers(X: Any, y: list[Any], seed: int) -> Iterator[tuple[str, Any]]:
    order, n_labelled = (
        np.random.default_rng(seed).permutation(len(y)),
        int(LABELLED_SHARE * len(y)),
    )
    X, gold = X[order[: n_labelled + POOL]], [y[sample] for sample in order[:n_labelled]]

    def fitted(pool_labels: Any, **settings: Any) -> Any:
        return clone(SELF_TRAINING).set_params(**settings).fit(X, [*gold, *pool_labels])

    alone = fitted([None] * POOL, max_iter=0)
    weak = weak_labels(X[n_labelled:], RULES, start=alone, abstain=True)
    yield "labels alone", alone
    yield "self-training", fitted([None] * POOL)
    yield "weak rules", fitted(weak, max_iter=0)
    yield "both", fitted(weak)


def names() -> None:
    train, tests = persons("train"), [persons("testa"), persons("testb")]
    scores: dict[str, list[list[float]]] = {}
    for seed in SEEDS:
        for name, tagger in taggers(*train, seed):
            f1 = [100 * chunk_f1(y, tagger.predict(X)) for X, y in tests]
            scores.setdefault(name, []).append(f1)

    def row(name: str) -> Row:
        testa, testb = np.transpose(scores[name])
        gains = testb - np.transpose(scores["labels alone"])[1]
        cells = [f"{f1.mean():.1f} ± {f1.std(ddof=1):.1f}" for f1 in (testa, testb, gains)]
        return [name, *cells[:2], cells[2] if gains.any() else ""]

    print_table(["Person names", "testa", "testb", "Gain on testb"], map(row, scores))


def quotations() -> None:
    def rows() -> Iterator[Row]:
        for language in LANGUAGES:
            X, dev = corpora.news(language, "train")[0], corpora.news(language, "dev")
            X, rules = X[:UNLABELLED_ARTICLES], RuleQuoteExtractor(language)
            model = PerceptronQuoteExtractor(language).fit(X, rules.predict(X))
            yield [language, *f1_on(dev, model)]

    print_table(["Taught by the rules", *MEASURES], rows())


if __name__ == "__main__":
    run_parts(names, quotations)
