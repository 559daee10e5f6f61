"""The baseline tagger."""

from collections import Counter
from itertools import chain
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import as_samples, offsets_of, owners
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote.features._token_features import shape_of
from sklearn_quote.solvers._viterbi import classes_of
from sklearn_quote.tbl._labels import ColumnTagger, label_column

LONGEST_ENDING = 5
MIN_VALUES_PER_GUESS, MIN_AGREEMENT = 3, 0.8
MIN_SHARE_OF_AN_OPTION = 0.1


class MostFrequentLabel(ColumnTagger):
    """Give each token the label that its value in one column had most often.

    An unseen value gets the label of most known values that are like it in shape, and in their
    ending or the label of their lower-case form, so that a new "Lisbon" is a name and a new
    "walking" a verb. A tie goes to the label that sorts first.

    Parameters
    ----------
    column : str, default="word"

    Attributes
    ----------
    classes_ : ndarray
    labels_ : dict
        The label of each value seen, spelled as a string.
    options_ : dict
        The same, with a second label where that is common too, as in ``NOUN/VERB``.

    Examples
    --------
    >>> X, y = [[{"word": "Ana"}, {"word": "spoke"}]], [["NAME", "VERB"]]
    >>> MostFrequentLabel("word").fit(X, y).predict([[{"word": "Rui"}, {"word": "spoke"}]])[0]
    ['NAME', 'VERB']
    """

    labels_: dict[str, str]
    options_: dict[str, str]
    guesses_: dict[str, str]
    default_: str

    def __init__(self, column: str = "word") -> None:
        self.column = column

    def fit(self, X: Any, y: Any) -> Self:
        """Count the labels of each value."""
        table, y = Table.of(X), as_samples(y, "y")
        labels, column = label_column(table, y), self._column(table)
        if table.n_rows == 0:
            raise ValueError("there is nothing to learn from: every sample is empty")
        self.classes_ = classes_of(y)
        self.labels_ = _commonest(column, labels)
        others = _commonest(column, labels, min_share=MIN_SHARE_OF_AN_OPTION, rank=1)
        self.options_ = self.labels_ | {k: f"{self.labels_[k]}/{v}" for k, v in others.items()}
        # Unseen values are like the rare ones, so each value seen has one vote.
        clues = [self._clues(value) for value in self.labels_]
        votes, voters = Column.of(self.labels_.values()), owners(offsets_of(list(map(len, clues))))
        by_shape = _commonest(Column.of(each[-1] for each in clues), votes)
        shared = Column.of(chain.from_iterable(clues))
        self.guesses_ = by_shape | _commonest(
            shared, votes[voters], MIN_VALUES_PER_GUESS, MIN_AGREEMENT
        )
        self.default_ = min(Counter(votes.tolist()).items(), key=lambda vote: (-vote[1], vote[0]))[
            0
        ]
        return self

    def _label(self, table: Table, X: Any) -> Column:
        column, known = self._column(table), self.labels_
        values = column.vocabulary.strings.tolist()
        labels = Column.of([known.get(value) or self._guess(value) for value in values])
        return labels[column.codes]

    def _guess(self, value: str) -> str:
        if value in self.labels_:
            return self.labels_[value]
        return next(
            (self.guesses_[c] for c in self._clues(value) if c in self.guesses_), self.default_
        )

    def _clues(self, value: str) -> list[str]:
        """List what an unseen value may share with known ones, the most telling first."""
        shape, lower = shape_of(value), value.lower()
        clues = [f"{shape} {value[-length:]}" for length in range(LONGEST_ENDING, 0, -1)]
        if lower != value and lower in self.labels_:
            clues.insert(0, f"{shape} as {self.labels_[lower]}")
        return [*dict.fromkeys(clues), shape]

    def _column(self, table: Table) -> Column:
        column = table.column(self.column)
        if table.n_rows and not column.vocabulary.values:
            raise ValueError(f"the tokens have no column {self.column!r}")
        return column


def _commonest(
    keys: Column, labels: Column, min_count: int = 1, min_share: float = 0, rank: int = 0
) -> dict[str, str]:
    """Map each key to its commonest label, or its next at `rank` 1, if that is common enough."""
    names = sorted(labels.vocabulary.values)
    ranks = np.argsort(np.argsort(np.array(labels.vocabulary.values, dtype=object)))
    codes = keys.codes.astype(np.int64) % len(keys.vocabulary.strings)
    pairs, counts = np.unique(codes * len(names) + ranks[labels.codes], return_counts=True)
    order = np.lexsort((-counts, pairs // len(names)))
    key, label = np.divmod(pairs[order], len(names))
    counts, place = counts[order], np.arange(len(key)) - np.searchsorted(key, key)
    is_best = (place == rank) & (
        counts >= np.maximum(min_count, min_share * np.bincount(codes)[key])
    )
    best = Column(label[is_best], Vocabulary(names))
    return dict(zip(keys.vocabulary.strings[key[is_best]].tolist(), best.tolist(), strict=True))
