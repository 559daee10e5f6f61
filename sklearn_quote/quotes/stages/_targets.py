"""What the choosing perceptron is trained towards."""

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._readings import Reading, members
from sklearn_quote.quotes.stages._candidates import Candidates
from sklearn_quote.solvers import IntervalScheduling


def are_right(candidates: Candidates, gold: list[Reading]) -> Array:
    """Flag the candidates with a gold content, and an author that shares a word with its own."""
    sources = {reading.content: set(members(reading.source)) for reading in gold}
    is_right = np.zeros(len(candidates), dtype=bool)
    near = np.flatnonzero(np.isin(candidates.end, [content[-1][1] for content in sources]))
    for row, reading in zip(near, candidates[near].readings(), strict=True):
        if (source := sources.get(reading.content)) is not None:
            found = members(reading.source)
            is_right[row] = not source.isdisjoint(found) or not (source or found)
    return is_right


def best_reachable(candidates: Candidates, is_right: Array) -> Array:
    """Flag the largest set of right candidates that can be chosen together.

    Training towards a gold answer that is not among the candidates would never settle.
    """
    preference = np.tanh(candidates.cue_score + candidates.source_lead) + (candidates.anchor >= 0)
    layout = np.column_stack(list(candidates.intervals().values()))
    chosen = IntervalScheduling().argmax(np.where(is_right, 10 + preference, -1), layout)
    return np.isin(np.arange(len(candidates)), chosen)
