"""What `partial_fit` does to the bundled models: python -m benchmarks.adaptation"""

import warnings
from collections.abc import Iterator
from copy import copy
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from benchmarks import corpora
from benchmarks.corpora import Samples
from benchmarks.measuring import Row, print_table, timed
from sklearn_quote import PerceptronQuoteExtractor, load_extractor
from sklearn_quote.metrics import calibration_error, quotation_f1
from sklearn_quote.quotes._bundled import NAMES

DRAWS = 5
# The model, the corpus, how many articles are drawn, from which split, and which is scored.
TRIALS = (
    ("en", "news-quotes", 20, "train", "dev"),
    ("en", "news-quotes", 20, "dev", "dev"),
    ("pt", "news-quotes", 20, "train", "dev"),
    ("pt", "news-quotes", 20, "dev", "dev"),
    ("en-attributions", "PolNeAR", 20, "dev", "dev"),
    ("en-attributions", "news-quotes", 50, "train", "dev"),
    ("pt of bosque-quotes alone", "news-quotes", 50, "train", "dev"),
    ("pt of bosque-quotes alone", "news-quotes", 50, "train", "train"),
)


def measures(extractor: Any, X: Any, y: Any) -> tuple[float, float]:
    predicted = extractor.predict(X)
    return 100 * quotation_f1(X, y, predicted), 100 * calibration_error(X, y, predicted)


def draws(
    language: str, corpus: str, count: int, drawn_from: str, scored_on: str
) -> Iterator[tuple[Samples, Samples]]:
    """Yield articles to learn from, and articles to score on that are not among them."""
    read = partial(corpora.news if corpus == "news-quotes" else corpora.quotations, language)
    pool, scored = read(drawn_from), read(scored_on)
    for seed in range(DRAWS):
        X, other_X, y, other_y = train_test_split(*pool, train_size=count, random_state=seed)
        yield (X, y), (other_X, other_y) if drawn_from == scored_on else scored


@cache
def model_of(name: str) -> Any:
    if name in NAMES:
        return load_extractor(name)
    return PerceptronQuoteExtractor("pt").fit(*corpora.quotations("pt", "train"))


def trial(name: str, corpus: str, count: int, drawn_from: str, scored_on: str) -> Row:
    bundled, results = model_of(name), []
    for samples, dev in draws(bundled.language, corpus, count, drawn_from, scored_on):
        before = measures(bundled, *dev)
        adapted, seconds = timed(partial(copy(bundled).partial_fit, *samples))
        results.append([*before, *measures(adapted, *dev), seconds])
    f1, error, new_f1, new_error, seconds = np.transpose(results)
    gains = new_f1 - f1
    return [
        f"{name}, {count} of {corpus} {drawn_from}",
        scored_on,
        f1.mean(),
        f"{gains.mean():+.1f} ({gains.min():+.1f} to {gains.max():+.1f})",
        f"{error.mean():.1f}, {new_error.mean():.1f}",
        float(np.median(seconds)),
    ]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    header = [
        "Model and articles",
        "Scored on",
        "F1 before",
        "Gain",
        "Calibration error before, after",
        "Seconds",
    ]
    print_table(header, (trial(*each) for each in TRIALS))
