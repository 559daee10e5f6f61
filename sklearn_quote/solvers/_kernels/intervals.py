"""Weighted interval scheduling."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array


@jit
def schedule(scores: Array, starts: Array, ends: Array, states: Array) -> None:
    """Set to 0 the states of the disjoint intervals with the highest total score."""
    order = np.argsort(ends, kind="mergesort")
    best = np.zeros(len(order) + 1)  # best[n] uses only the n intervals that end first
    compatible = np.empty(len(order), dtype=np.int64)
    for place, interval in enumerate(order):
        low, high = 0, place
        while low < high:
            middle = (low + high) // 2
            if ends[order[middle]] <= starts[interval]:
                low = middle + 1
            else:
                high = middle
        compatible[place] = low
        best[place + 1] = max(best[place], best[low] + scores[interval])
    place = len(order)
    while place > 0:
        if best[place] > best[place - 1]:
            states[order[place - 1]] = 0
            place = compatible[place - 1]
        else:
            place -= 1
