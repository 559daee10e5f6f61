"""What the selector learns from."""

import numpy as np

from sklearn_quote._core.samples import Array, owners, ragged, split
from sklearn_quote._core.table import Table
from sklearn_quote.linear._adaptation import Task
from sklearn_quote.quotes._attributions import Attribution, word_indices
from sklearn_quote.quotes.stages._candidate_features import candidate_table
from sklearn_quote.quotes.stages._candidates import Candidates
from sklearn_quote.quotes.stages._corpus import Corpus, folds
from sklearn_quote.solvers import IntervalScheduling


class SelectorTrainingSet:
    """The candidates' table, which of them are right, and which are to be chosen."""

    def __init__(self, corpus: Corpus, candidates: Candidates) -> None:
        self.corpus, self.candidates = corpus, candidates
        self.is_right = are_right(candidates, corpus.gold)
        self.is_target = best_reachable(candidates, self.is_right)
        self.table = candidate_table(corpus.words, candidates)

    def labels(self) -> Array:
        """For each sample of `table`, list the candidates to choose."""
        return _chosen_rows(self.is_target, self.table)

    def task(self, is_used: Array) -> Task:
        """Take the flagged candidates."""
        # A right candidate that lost to its equal must not be taught as wrong.
        rows = np.flatnonzero(is_used & (self.is_target | ~self.is_right))
        table = self.table.take_rows(rows, np.searchsorted(rows, self.table.offsets))
        weights = self.corpus.weights_at(self.candidates.start[self.table.offsets[:-1]])
        return Task(IntervalScheduling(), table, _chosen_rows(self.is_target[rows], table), weights)

    def folds(self, n_folds: int) -> list[Array]:
        """Flag the held-out candidates of each fold."""
        articles = self.corpus.words.articles.of[self.candidates.start]
        return folds(articles, owners(self.table.offsets), n_folds)


def _chosen_rows(is_chosen: Array, table: Table) -> Array:
    return ragged(map(np.flatnonzero, split(is_chosen, table.offsets)))


def are_right(candidates: Candidates, gold: list[Attribution]) -> Array:
    """Flag the candidates with a gold content, and a source that shares a word with its own."""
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
