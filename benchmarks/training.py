"""What it costs to train a tagger, once its code is compiled."""

from collections.abc import Callable
from typing import Any

from benchmarks import corpora
from benchmarks.corpora import Samples, first
from benchmarks.measuring import COSTS, Cost, Row, isolated, measured, print_table
from sklearn_quote.metrics import chunk_f1

WARM_UP_SENTENCES = 100


def fit_cost(tagger: Any, train: Samples) -> Cost:
    tagger.fit(*first(WARM_UP_SENTENCES, train))
    return measured(lambda: tagger.fit(*train))[1]


def fit_chunker(tagger: Any, features: Callable[[Any], Any]) -> tuple[Cost, float]:
    """Return the cost and the F1. Building the feature dicts is not timed; loading them is."""
    X, y = corpora.chunking("train")
    cost = fit_cost(tagger, (list(map(features, X)), y))
    X, y = corpora.chunking("test")
    return cost, chunk_f1(y, tagger.predict(list(map(features, X))))


def fit_share(tagger: Any, share: float) -> Row:
    train, _ = corpora.mac_morpho()
    # Time also grows with the labels, so every share gets a sentence with each.
    with_label = {label: number for number, labels in enumerate(train[1]) for label in labels}
    numbers = sorted({*range(round(share * len(train[0]))), *with_label.values()})
    train = [train[0][n] for n in numbers], [train[1][n] for n in numbers]
    tokens, cost = sum(map(len, train[0])), fit_cost(tagger, train)
    return [f"{share:.0%}", tokens, *cost, 1e6 * cost.seconds / tokens]


def report_scaling(name: str, tagger: Any) -> None:
    """Train on a tenth of Mac-Morpho, and on more up to all of it."""
    header = [f"{name} on Mac-Morpho", "Tokens", *COSTS, "Seconds a million"]
    print_table(header, (isolated(fit_share, tagger, share) for share in (0.1, 0.25, 0.5, 1.0)))
