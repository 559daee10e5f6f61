"""What the choosing perceptron is trained towards."""

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._attributions import Attribution, word_indices
from sklearn_quote.quotes.stages._candidates import Candidates
from sklearn_quote.solvers import IntervalScheduling


def are_right(candidates: Candidates, gold: list[Attribution]) -> Array:
    """Flag the candidates with a gold content, and an author that shares a word with its own."""
    sources = {attribution.content: set(word_indices(attribution.source)) for attribution in gold}
    is_right = np.zeros(len(candidates), dtype=bool)
    near = np.flatnonzero(np.isin(candidates.end, [content[-1][1] for content in sources]))
    for row, attribution in zip(near, candidates[near].attributions(), strict=True):
        if (source := sources.get(attribution.content)) is not None:
            found = word_indices(attribution.source)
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
