"""The compiled solvers, behind one entry point that compiled training loops can call.

An output is a *state* per row: the number of its label, or OFF for a row that is not chosen.
"""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote.solvers._kernels.branching import maximum_branching
from sklearn_quote.solvers._kernels.intervals import schedule_intervals
from sklearn_quote.solvers._kernels.paths import best_path

OFF = -1
ENUMERATION, VITERBI, INTERVALS, BRANCHING, ROOTED_BRANCHING = range(5)


@jit
def solve(kernel: int, scores: Array, transitions: Array, layout: Array, states: Array) -> None:
    """Fill `states` with the best output of one sample.

    `kernel` is a number because Numba cannot cache a function that takes a function.
    """
    if kernel in (BRANCHING, ROOTED_BRANCHING):
        states[:] = OFF
        maximum_branching(
            scores[:, 0], layout[:, 0], layout[:, 1], kernel == ROOTED_BRANCHING, states
        )
    else:
        _solve_non_tree(kernel, scores, transitions, layout, states)


def solve_all(
    kernel: int, scores: Array, transitions: Array, layout: Array, offsets: Array
) -> Array:
    """Return the states of the best output of every sample."""
    states = np.empty(len(scores), dtype=np.int32)
    # Trees have their own loop, so that extracting quotations does not compile their solver.
    loop = _solve_all_trees if kernel in (BRANCHING, ROOTED_BRANCHING) else _solve_all_non_trees
    loop(kernel, scores, transitions, layout, offsets, states)
    return states


@jit
def _solve_non_tree(
    kernel: int, scores: Array, transitions: Array, layout: Array, states: Array
) -> None:
    if len(states) == 0:
        return
    states[:] = OFF
    if kernel == VITERBI:
        best_path(scores, transitions, states)
    elif kernel == INTERVALS:
        schedule_intervals(scores[:, 0], layout[:, 0], layout[:, 1], states)
    else:
        states[np.argmax(scores[:, 0])] = 0


@jit
def _solve_all_non_trees(
    kernel: int, scores: Array, transitions: Array, layout: Array, offsets: Array, states: Array
) -> None:
    for sample in range(len(offsets) - 1):
        start, end = offsets[sample], offsets[sample + 1]
        _solve_non_tree(
            kernel, scores[start:end], transitions, layout[start:end], states[start:end]
        )


@jit
def _solve_all_trees(
    kernel: int, scores: Array, transitions: Array, layout: Array, offsets: Array, states: Array
) -> None:
    for sample in range(len(offsets) - 1):
        start, end = offsets[sample], offsets[sample + 1]
        solve(kernel, scores[start:end], transitions, layout[start:end], states[start:end])
