"""Choosing candidates that do not overlap."""

from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, refuse_rows
from sklearn_quote.solvers._kernels import INTERVALS, OFF
from sklearn_quote.solvers._solver import CompiledSolver


class IntervalScheduling(CompiledSolver):
    """Choose the intervals of highest total score among which no two overlap.

    A sample is a list of candidate dicts, whose ``start`` and ``end`` (excluded) are not
    features, and y lists the indices chosen. An interval that adds nothing is left out.

    Examples
    --------
    >>> IntervalScheduling().argmax([2.0, 3.0, 2.0], [(0, 4), (3, 6), (4, 9)]).tolist()
    [0, 2]
    """

    layout_keys = ("start", "end")

    def _number(self) -> int:
        return INTERVALS

    def _check_layout(self, layout: Array, offsets: Array) -> None:
        refuse_rows(~(layout[:, 0] < layout[:, 1]), offsets, "must start before it ends")

    def _gold_states(self, y: Any, layout: Array, numbers: dict[Any, int]) -> Array:
        states = super()._gold_states(y, layout, numbers)
        starts, ends = np.sort(layout[states != OFF], axis=0).T
        if (starts[1:] < ends[:-1]).any():
            raise ValueError("the intervals that y chooses overlap")
        return states
