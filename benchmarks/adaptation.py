"""What `partial_fit` does to the bundled models: python -m benchmarks.adaptation"""

import warnings
from collections.abc import Iterator
from copy import copy
from functools import partial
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
# The model, the corpus, the split that the articles are drawn from, and how many.
TRIALS = (
    ("en", "news-quotes", "train", 20),
    ("en", "news-quotes", "dev", 20),
    ("pt", "news-quotes", "train", 20),
    ("pt", "news-quotes", "dev", 20),
    ("en-attributions", "PolNeAR", "dev", 20),
    ("en-attributions", "news-quotes", "train", 50),
    ("pt of bosque-quotes alone", "news-quotes", "train", 50),
)


def measures(extractor: Any, X: Any, y: Any) -> tuple[float, float]:
    predicted = extractor.predict(X)
    return 100 * quotation_f1(X, y, predicted), 100 * calibration_error(X, y, predicted)


def draws(language: str, corpus: str, part: str, count: int) -> Iterator[tuple[Samples, Samples]]:
    """Yield articles to learn from, and the development articles that are not among them."""
    read = partial(corpora.news if corpus == "news-quotes" else corpora.quotations, language)
    pool, dev = read(part), read("dev")
    for seed in range(DRAWS):
        X, other_X, y, other_y = train_test_split(*pool, train_size=count, random_state=seed)
        yield (X, y), (other_X, other_y) if part == "dev" else dev


def model_of(name: str) -> Any:
    if name in NAMES:
        return load_extractor(name)
    return PerceptronQuoteExtractor("pt").fit(*corpora.quotations("pt", "train"))


def trial(name: str, corpus: str, part: str, count: int) -> Row:
    bundled, results = model_of(name), []
    for samples, dev in draws(bundled.language, corpus, part, count):
        before = measures(bundled, *dev)
        adapted, seconds = timed(partial(copy(bundled).partial_fit, *samples))
        results.append([*before, *measures(adapted, *dev), seconds])
    f1, error, new_f1, new_error, seconds = np.transpose(results)
    gains = new_f1 - f1
    return [
        f"{name}, {count} of {corpus} {part}",
        f1.mean(),
        f"{gains.mean():+.1f} ({gains.min():+.1f} to {gains.max():+.1f})",
        f"{error.mean():.1f}, {new_error.mean():.1f}",
        float(np.median(seconds)),
    ]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    header = [
        "Model and articles",
        "F1 before",
        "Gain",
        "Calibration error before, after",
        "Seconds",
    ]
    print_table(header, (trial(*each) for each in TRIALS))
