"""Kernels over rows of numbered features."""

from typing import NamedTuple

import numpy as np
from numba import njit

from sklearn_quote._samples import Array


class Rows(NamedTuple):
    """A compressed sparse matrix of rows by features. `values` is empty when all are 1."""

    offsets: Array
    features: Array
    values: Array


@njit(cache=True, nogil=True)
def gather_rows(
    item_offsets: Array, item_codes: Array, item_features: Array, item_values: Array, made: Array
) -> Rows:
    """Join each row's items with its column of `made`, templates by rows, leaving out each -1."""
    n_rows = len(item_offsets) - 1
    is_weighted = False
    for code in range(len(item_features)):
        is_weighted |= item_features[code] >= 0 and item_values[code] != 1
    # One spare place lets the loops write before they test, which saves a branch.
    features = np.empty(len(item_codes) + made.size + 1, dtype=np.int32)
    values = np.ones(len(features) if is_weighted else 0, dtype=np.float32)
    offsets = np.zeros(n_rows + 1, dtype=np.int64)
    count = 0
    for row in range(n_rows):
        for place in range(item_offsets[row], item_offsets[row + 1]):
            code = item_codes[place]
            features[count] = item_features[code]
            if is_weighted and item_features[code] >= 0:
                values[count] = item_values[code]
            count += item_features[code] >= 0
        for template in range(len(made)):
            features[count] = made[template, row]
            count += made[template, row] >= 0
        offsets[row + 1] = count
    return Rows(offsets, features[:count], values[:count])


@njit(cache=True, nogil=True)
def score_rows(rows: Rows, start: int, end: int, slots: Array, weights: Array) -> Array:
    """Score each label of the rows from `start` to `end`.

    A feature's weights are in the row of `weights` that `slots` names; slot -1 has none yet.
    """
    offsets, features, values = rows
    n_labels, is_weighted = weights.shape[1], len(values) > 0
    scores = np.empty((end - start, n_labels))
    sums = np.empty(n_labels, dtype=np.float32)
    for row in range(start, end):
        sums[:] = 0
        for place in range(offsets[row], offsets[row + 1]):
            slot = slots[features[place]]
            if slot >= 0:
                value = values[place] if is_weighted else np.float32(1)
                for label in range(n_labels):
                    sums[label] += value * weights[slot, label]
        for label in range(n_labels):
            scores[row - start, label] = sums[label]
    return scores
