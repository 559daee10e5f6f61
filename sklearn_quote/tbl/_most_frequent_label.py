"""The baseline tagger."""

from typing import Any, Self

import numpy as np

from sklearn_quote._samples import Array, as_samples
from sklearn_quote._storage import storable
from sklearn_quote._table import Column, Table, Vocabulary
from sklearn_quote.features._token_features import shape_of
from sklearn_quote.solvers._viterbi import classes_of
from sklearn_quote.tbl._labels import ColumnTagger, label_column

LONGEST_ENDING = 5
MIN_VALUES_PER_GUESS = 3


@storable
class MostFrequentLabel(ColumnTagger):
    """Give each token the label that its value in one column had most often.

    An unseen value gets the label of most values with the same shape and the longest same
    ending, so that a new "Lisbon" is a name and a new "walking" a verb. A tie goes to the label
    that sorts first.

    Parameters
    ----------
    column : str, default="word"

    Attributes
    ----------
    classes_ : ndarray
    labels_ : dict
        The label of each value seen, spelled as a string.

    Examples
    --------
    >>> X, y = [[{"word": "Ana"}, {"word": "spoke"}]], [["NAME", "VERB"]]
    >>> MostFrequentLabel("word").fit(X, y).predict([[{"word": "Rui"}, {"word": "spoke"}]])[0]
    ['NAME', 'VERB']
    """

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
        # Unseen values are like the rare ones, so each value seen has one vote.
        values, votes = Column.of(self.labels_), Column.of(self.labels_.values())
        self.guesses_ = _commonest(values.map(lambda _: ""), votes)
        self.guesses_ |= _commonest(values.map(shape_of), votes)
        shapes = dict(zip(self.labels_, map(shape_of, self.labels_), strict=True))
        for length in range(1, LONGEST_ENDING + 1):
            endings = Column.of(f"{shape} {value[-length:]}" for value, shape in shapes.items())
            self.guesses_ |= _commonest(endings, votes, MIN_VALUES_PER_GUESS)
        return self

    def _label(self, table: Table, X: Any) -> Column:
        column, known = self._column(table), self.labels_
        values = column.vocabulary.strings.tolist()
        labels = Column.of([known.get(value) or self._guess(value) for value in values])
        return labels[column.codes]

    def _guess(self, value: str) -> str:
        if value in self.labels_:
            return self.labels_[value]
        shape = shape_of(value)
        endings = (f"{shape} {value[-length:]}" for length in range(LONGEST_ENDING, 0, -1))
        return next(self.guesses_[key] for key in (*endings, shape, "") if key in self.guesses_)

    def _column(self, table: Table) -> Column:
        column = table.column(self.column)
        if table.n_rows and not column.vocabulary.values:
            raise ValueError(f"the tokens have no column {self.column!r}")
        return column


def _commonest(keys: Column, labels: Column, min_count: int = 1) -> dict[str, str]:
    """Map each key that occurs often enough to its commonest label."""
    names = sorted(labels.vocabulary.values)
    ranks: Array = np.argsort(np.argsort(np.array(labels.vocabulary.values, dtype=object)))
    codes = keys.codes.astype(np.int64) % len(keys.vocabulary.strings)
    pairs, counts = np.unique(codes * len(names) + ranks[labels.codes], return_counts=True)
    order = np.lexsort((-counts, pairs // len(names)))
    key, label = np.divmod(pairs[order], len(names))
    is_best = np.append(True, key[1:] != key[:-1]) & (np.bincount(codes)[key] >= min_count)
    best = Column(label[is_best], Vocabulary(names))
    return dict(zip(keys.vocabulary.strings[key[is_best]].tolist(), best.tolist(), strict=True))
