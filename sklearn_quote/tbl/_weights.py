"""Sample weights for learning rules."""

from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, as_samples, check_weights
from sklearn_quote._core.table import Table
from sklearn_quote.tbl._labels import label_column

# A multiple of 10,000 and of 1 to 16, so that the usual fractions are exact: ten tokens of
# weight 0.1, or three of weight 1/3, score exactly 1.
FRACTIONAL_SCALE = 720_720_000
# Keeps scores within 64 bits, at a scale that is still in the thousands.
MAX_TOTAL_WEIGHT = 1e15


def drop_zero_weights(X: Any, y: Any, sample_weight: Any) -> tuple[Any, list[Any], Array]:
    """Return the samples whose weight is above 0, with their labels and weights."""
    X = X if isinstance(X, Table) else as_samples(X, "X")
    y, weights = as_samples(y, "y"), check_weights(sample_weight, len(X))
    if weights.all():
        return X, y, weights
    # Check all the samples first, so that an error gives a sample's original number.
    label_column(Table.of(X), y)
    kept = np.flatnonzero(weights)
    if len(kept) == 0:
        raise ValueError("there is nothing to learn from: every sample_weight is zero")
    X = X.take(kept) if isinstance(X, Table) else [X[sample] for sample in kept]
    return X, [y[sample] for sample in kept], weights[kept]


def to_fixed_point(token_weights: Array) -> tuple[Array, int]:
    """Return positive weights as integers, and the scale: the integer that stands for 1.

    The trainer adds and subtracts each weight many times, and with floats the rounding errors
    would build up. Their sum, which no rule's score can exceed, leaves room in 64 bits.
    """
    with np.errstate(over="ignore"):
        total = float(token_weights.sum())
    if total > MAX_TOTAL_WEIGHT:
        raise ValueError(
            f"sample_weight is too large: it sums to {total:.3g} over all the tokens, and the "
            f"limit is {MAX_TOTAL_WEIGHT:.0e}; divide it and min_score by the same number"
        )
    if np.array_equal(token_weights, np.rint(token_weights)):
        scale = 1
    else:
        scale = int(min(FRACTIONAL_SCALE, 2**62 / total))
    # A tiny weight rounds up, so that it still breaks ties.
    return np.maximum(np.rint(token_weights * scale), 1).astype(np.int64), scale
