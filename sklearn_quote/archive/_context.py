"""Choosing among the people who share a name, by the other names in an article."""

from collections.abc import Sequence

import numpy as np

from sklearn_quote._core.samples import Array, owners, ranges
from sklearn_quote.archive._evidence import Evidence

# Where no name tells them apart, the one who is quoted in more articles is likelier.
PRIOR_WEIGHT = 0.05


class Context:
    """Each name in an article votes for those whom the other articles with that name quote.

    A rare name's vote weighs more, and that of a name in every article weighs nothing.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._offsets = np.frombuffer(evidence.context_offsets, dtype=np.int64)
        self._hashes = np.frombuffer(evidence.context, dtype=np.uint32)
        self._names, counts = np.unique(self._hashes, return_counts=True)
        n_articles = np.count_nonzero(np.diff(self._offsets))
        self._weights = np.log(n_articles / counts) / counts

    def votes(self, articles: Sequence[int], candidates: Sequence[Sequence[int]]) -> Array:
        """Score each candidate, given as the articles that quote it, in each of `articles`."""
        names, offsets = self._names_of(articles)
        weights, rows = self._weights[self._names.searchsorted(names)], owners(offsets)
        n_quoting, columns = sum(map(len, candidates)), []
        for quoting in candidates:
            known = np.sort(self._names_of(quoting)[0])
            shared = known.searchsorted(names, "right") - known.searchsorted(names)
            votes = np.bincount(rows, weights * shared, len(articles))
            columns.append(votes + PRIOR_WEIGHT * len(quoting) / n_quoting)
        return np.column_stack(columns)

    def _names_of(self, articles: Sequence[int]) -> tuple[Array, Array]:
        numbers = np.asarray(articles)
        rows, offsets = ranges(self._offsets[numbers], self._offsets[numbers + 1])
        return self._hashes[rows], offsets
