"""Kernels over rows of numbered features."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import LANES, add, load, multiply, spread, store
from sklearn_quote._core.samples import Array

# Labels are scored this many at a time, which reads a little past a feature's own weights.
BLOCK = 3 * LANES


class Rows(NamedTuple):
    """A compressed sparse matrix of rows by features. `values` is empty when all are 1."""

    offsets: Array
    features: Array
    values: Array


@jit
def gather_rows(
    item_offsets: Array,
    item_codes: Array,
    item_features: Array,
    item_values: Array,
    by_template: Array,
) -> Rows:
    """Join each row's items with its column of `by_template`, leaving out each -1."""
    n_rows = len(item_offsets) - 1
    is_weighted = False
    for code in range(len(item_features)):
        is_weighted |= item_features[code] >= 0 and item_values[code] != 1
    # One spare place lets the loops write before they test, which saves a branch.
    features = np.empty(len(item_codes) + by_template.size + 1, dtype=np.int32)
    values = np.empty(len(features) if is_weighted else 0, dtype=np.float32)
    for place in range(len(values)):
        values[place] = 1
    offsets = np.empty(n_rows + 1, dtype=np.int64)
    count = offsets[0] = 0
    for row in range(n_rows):
        for place in range(item_offsets[row], item_offsets[row + 1]):
            code = item_codes[place]
            features[count] = item_features[code]
            if is_weighted and item_features[code] >= 0:
                values[count] = item_values[code]
            count += item_features[code] >= 0
        for template in range(len(by_template)):
            features[count] = by_template[template, row]
            count += by_template[template, row] >= 0
        offsets[row + 1] = count
    return Rows(offsets, features[:count], values[:count])


def blank_weights(n_features: int, n_labels: int) -> Array:
    """Make room for a row of weights a feature, after row 0, which stays zero."""
    return np.zeros((1 + n_features + BLOCK, n_labels), dtype=np.float32)


@jit
def score_rows(rows: Rows, start: int, end: int, slots: Array, weights: Array) -> Array:
    """Score each label of the rows from `start` to `end`.

    `weights` comes from `blank_weights`, and `slots` names each feature's row in it.
    """
    offsets, features, values = rows
    n_labels, is_weighted = weights.shape[1], len(values) > 0
    scores = np.empty((end - start) * n_labels + BLOCK)
    for row in range(start, end):
        for label in range(0, n_labels, BLOCK):
            first = second = third = spread(np.float32(0))
            # Unsigned indices spare Numba its test for negative ones.
            for place in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
                at = slots[np.uint64(features[place])] * n_labels + label
                value = spread(values[place] if is_weighted else np.float32(1))
                first = add(first, multiply(value, load(weights, at)))
                if n_labels - label > LANES:
                    second = add(second, multiply(value, load(weights, at + LANES)))
                    third = add(third, multiply(value, load(weights, at + 2 * LANES)))
            at = (row - start) * n_labels + label
            store(scores, at, first)
            store(scores, at + LANES, second)
            store(scores, at + 2 * LANES, third)
    return scores[:-BLOCK].reshape(end - start, n_labels)


@jit
def add_template_scores(by_template: Array, weights: Array, scores: Array) -> None:
    """Add the weights of one class, from `blank_weights`, where feature -1 has the zero row."""
    for template in range(len(by_template)):
        for row in range(len(scores)):
            scores[row] += weights[np.uint32(by_template[template, row] + 1)]
