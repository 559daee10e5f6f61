"""What a solver does, and how the learners talk to one."""

from collections.abc import Sequence
from operator import index
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator

from sklearn_quote._core.samples import Array, ragged
from sklearn_quote.solvers._kernels import OFF, solve_all

NO_TRANSITIONS = np.zeros((0, 0))


class Solver(BaseEstimator):
    """The base of solvers. Subclass it in plain Python and write `argmax`.

    A sample is a list of *parts*, each a dict of features, and an output is a set of parts.
    The other three methods default to samples that already are lists of parts, and to a y that
    lists the indices chosen.

    Attributes
    ----------
    layout_keys : tuple of str
        Keys of a part that hold numbers for the solver and are not features. The methods get
        them as `layout`, an array with a row per part and a column per key.
    """

    layout_keys: ClassVar[tuple[str, ...]] = ()

    def parts(self, x: Any) -> Any:
        """List the parts of one sample, as dicts."""
        return x

    def encode(self, y: Any, layout: Array) -> Sequence[int] | Array:
        """Turn one sample's y into the indices of its parts."""
        return y

    def argmax(self, scores: Array, layout: Array) -> Sequence[int] | Array:
        """Return the indices of the legal set of parts with the highest total score."""
        raise NotImplementedError(f"{type(self).__name__} must define argmax(scores, layout)")

    def decode(self, chosen: Array, layout: Array) -> Any:
        """Turn the indices of parts, in rising order, into one sample's y."""
        return chosen.tolist()

    # The learners see an output as a state per row: a label's number, or OFF.
    # A solver that only chooses parts has one label.

    def _classes(self, y: list[Any]) -> Array:
        return ragged([True])

    def _allowed(self, classes: Array) -> Array:
        """What to add to the transitions: 0 or -inf. Empty if the solver has none."""
        return NO_TRANSITIONS

    def _kernel(self) -> int | None:
        """The number of the kernel that does what `argmax` does, if there is one."""
        return None

    def _check_layout(self, layout: Array, offsets: Array) -> None:
        """Raise a ValueError, naming the sample, for a layout that the kernel cannot take."""

    def _gold_states(self, y: Any, layout: Array, numbers: dict[Any, int]) -> Any:
        return _states_of(self.encode(y, layout), len(layout))

    def _best_states(self, scores: Array, transitions: Array, layout: Array) -> Any:
        return _states_of(self.argmax(scores[:, 0], layout), len(layout))

    def _outputs(self, states: list[Array], layouts: list[Array], classes: Array) -> Array:
        return ragged(map(self.decode, (np.flatnonzero(each != OFF) for each in states), layouts))


class CompiledSolver(Solver):
    """A solver whose `argmax` is a kernel, so that whole epochs run without Python."""

    def argmax(self, scores: Array, layout: Array | None = None) -> Array:
        """Return the indices of the legal set of parts with the highest total score."""
        scores = checked_scores(scores, ndim=1)
        shape = (len(scores), len(self.layout_keys))
        layout = np.array([] if layout is None else layout, dtype=np.float64)
        if layout.shape != shape and (layout.size or all(shape)):
            raise ValueError(f"layout must have the shape {shape}, not {layout.shape}")
        layout = np.ascontiguousarray(layout.reshape(shape))
        offsets = np.array([0, len(scores)])
        self._check_layout(layout, offsets)
        states = solve_all(self._number(), scores.reshape(-1, 1), NO_TRANSITIONS, layout, offsets)
        return np.flatnonzero(states != OFF)

    def _number(self) -> int:
        raise NotImplementedError

    def _kernel(self) -> int | None:
        # A subclass with an argmax of its own must have that one called.
        return self._number() if type(self).argmax is CompiledSolver.argmax else None


def checked_scores(scores: Any, ndim: int) -> Array:
    """Return scores as a kernel takes them: finite, or -inf for what is ruled out."""
    array = np.array(scores, dtype=np.float64, order="C")
    if array.ndim != ndim:
        raise ValueError(f"scores must have {ndim} dimensions, not the shape {array.shape}")
    if not (array < np.inf).all():
        raise ValueError("scores must not be NaN or +inf")
    return array


def _states_of(chosen: Any, n_parts: int) -> Array:
    states = np.full(n_parts, OFF, dtype=np.int32)
    for part in map(index, chosen):
        if not 0 <= part < n_parts:
            raise ValueError(f"there is no part {part} among {n_parts}")
        states[part] = 0
    return states
