"""Weighted interval scheduling."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array


@jit
def schedule_intervals(scores: Array, layout: Array, order: Array, states: Array) -> None:
    """Choose the disjoint intervals with the highest total score, by setting their states to 0.

    `scores` is a column, `layout` has the starts and the ends, and `order` sorts by the ends.
    """
    starts, ends = layout[:, 0], layout[:, 1]
    best = np.empty(len(order) + 1)  # best[n] uses only the n intervals that end first
    best[0] = 0
    n_compatible = np.empty(len(order), dtype=np.int64)
    for position, interval in enumerate(order):
        # Binary search for the number of intervals that end by the time this one starts.
        low, high = 0, position
        while low < high:
            middle = (low + high) // 2
            if ends[order[middle]] <= starts[interval]:
                low = middle + 1
            else:
                high = middle
        n_compatible[position] = low
        best[position + 1] = max(best[position], best[low] + scores[interval, 0])
    position = len(order)
    while position > 0:
        if best[position] > best[position - 1]:
            states[order[position - 1]] = 0
            position = n_compatible[position - 1]
        else:
            position -= 1
