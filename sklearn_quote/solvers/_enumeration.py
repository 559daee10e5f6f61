"""Choosing one candidate."""

from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.solvers._kernels import ENUMERATION
from sklearn_quote.solvers._solver import CompiledSolver


class Enumeration(CompiledSolver):
    """Choose the one candidate with the highest score; a tie goes to the earliest.

    A sample is a list of candidate dicts, and y is the index of the right one, or -1 for a
    sample with no candidates.

    Examples
    --------
    >>> Enumeration().argmax([-2.0, -1.0, -1.0]).tolist()
    [1]
    """

    def encode(self, y: Any, layout: Array) -> list[int]:
        return [] if len(layout) == 0 and y in (-1, None) else [y]

    def decode(self, chosen: Array, layout: Array) -> int:
        return int(chosen[0]) if len(chosen) else -1

    def _number(self) -> int:
        return ENUMERATION

    def _outputs(self, states: list[Array], layouts: list[Array], classes: Array) -> Array:
        # Plain integers, unlike objects, suit scikit-learn's own metrics.
        return np.array(super()._outputs(states, layouts, classes).tolist())
