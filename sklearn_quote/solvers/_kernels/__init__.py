"""The compiled solvers, behind one entry point that compiled training loops can call.

An output is a *state* per row: the number of its label, or OFF for a row that is not chosen.
"""

from itertools import pairwise

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote.solvers._kernels.branching import maximum_branching
from sklearn_quote.solvers._kernels.intervals import schedule_intervals
from sklearn_quote.solvers._kernels.paths import best_path

OFF = -1
ENUMERATION, VITERBI, INTERVALS, BRANCHING, ROOTED_BRANCHING = range(5)


def _solve(kernel: int, scores: Array, transitions: Array, layout: Array, states: Array) -> None:
    """Fill `states` with the best output of one sample.

    `kernel` is a number because Numba cannot cache a function that takes a function.
    """
    if len(states) == 0:
        return
    states[:] = OFF
    if kernel == VITERBI:
        best_path(scores, transitions, states)
    elif kernel == INTERVALS:
        schedule_intervals(scores, layout, np.argsort(layout[:, 1], kind="mergesort"), states)
    elif kernel == ENUMERATION:
        states[scores.argmax()] = 0
    else:
        is_rooted = kernel == ROOTED_BRANCHING
        maximum_branching(scores[:, 0], layout[:, 0], layout[:, 1], is_rooted, states)


solve = jit(_solve)


def solve_all(
    kernel: int, scores: Array, transitions: Array, layout: Array, offsets: Array
) -> Array:
    """Return the states of the best output of every sample.

    The loop stays in Python, so that predicting compiles only the solver that it uses.
    """
    states = np.empty(len(scores), dtype=np.int32)
    for start, end in pairwise(offsets.tolist()):
        _solve(kernel, scores[start:end], transitions, layout[start:end], states[start:end])
    return states
