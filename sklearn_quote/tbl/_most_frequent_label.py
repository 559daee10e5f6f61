"""The default baseline tagger."""

from collections import Counter
from itertools import chain
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import as_samples, offsets_of, owners
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote.features._token_features import shape_of
from sklearn_quote.solvers._viterbi import classes_of
from sklearn_quote.tbl._labels import ColumnTagger, label_column

MAX_SUFFIX_LENGTH = 5
# A signature predicts a label if this many known values, and this share of them, have the label.
MIN_VALUES_PER_GUESS, MIN_AGREEMENT = 3, 0.8
# A value's second label is listed in `options_` if it has this share of the value's tokens.
MIN_SHARE_OF_SECOND_LABEL = 0.1


class MostFrequentLabel(ColumnTagger):
    """Give each token the label that its value in one column had most often.

    An unseen value gets the commonest label among similar known values: those with its shape, and
    with its suffix or the same label for their lower-case form. So a new "Lisbon" is a name and a
    new "walking" a verb. A tie goes to the label that sorts first.

    Parameters
    ----------
    column : str, default="word"

    Attributes
    ----------
    classes_ : ndarray
    labels_ : dict
        The label of each value seen, as a string.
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
        labels = label_column(table, y)
        self._count(self._column(table), labels)
        self.classes_ = classes_of(y)
        return self

    def _count(self, column: Column, labels: Column) -> Self:
        if len(labels.codes) == 0:
            raise ValueError("there is nothing to learn from: every sample is empty")
        self.labels_ = _commonest(column, labels)
        second_labels = _commonest(column, labels, min_share=MIN_SHARE_OF_SECOND_LABEL, rank=1)
        self.options_ = self.labels_ | {
            value: f"{self.labels_[value]}/{second}" for value, second in second_labels.items()
        }
        self.guesses_ = self._labels_by_signature()
        n_values = Counter(self.labels_.values())
        self.default_ = min(n_values, key=lambda label: (-n_values[label], label))
        return self

    def _labels_by_signature(self) -> dict[str, str]:
        # Unseen values resemble rare ones, so each known value counts once, however frequent.
        labels = Column.of(self.labels_.values())
        signatures = [self._signatures(value) for value in self.labels_]
        shapes = Column.of(each[-1] for each in signatures)
        all_signatures = Column.of(chain.from_iterable(signatures))
        their_labels = labels[owners(offsets_of([len(each) for each in signatures]))]
        reliable = _commonest(all_signatures, their_labels, MIN_VALUES_PER_GUESS, MIN_AGREEMENT)
        return _commonest(shapes, labels) | reliable

    def _predict_column(self, table: Table, X: Any) -> Column:
        column, known = self._column(table), self.labels_
        values = column.vocabulary.strings.tolist()
        labels = Column.of([known.get(value) or self._guess(value) for value in values])
        return labels[column.codes]

    def _guess(self, value: str) -> str:
        if value in self.labels_:
            return self.labels_[value]
        for signature in self._signatures(value):
            if signature in self.guesses_:
                return self.guesses_[signature]
        return self.default_

    def _signatures(self, value: str) -> list[str]:
        """List the classes of similar words that a value is in, from most specific to its shape."""
        shape, lower = shape_of(value), value.lower()
        signatures = [f"{shape} {value[-length:]}" for length in range(MAX_SUFFIX_LENGTH, 0, -1)]
        if lower != value and lower in self.labels_:
            signatures.insert(0, f"{shape} as {self.labels_[lower]}")
        return [*dict.fromkeys(signatures), shape]

    def _column(self, table: Table) -> Column:
        column = table.column(self.column)
        if table.n_rows and not column.vocabulary.values:
            raise ValueError(f"the tokens have no column {self.column!r}")
        return column


def _commonest(
    keys: Column, labels: Column, min_count: int = 1, min_share: float = 0, rank: int = 0
) -> dict[str, str]:
    """Map each key to its commonest label, or to its second commonest if `rank` is 1.

    A key is left out unless that label has `min_count` rows, and `min_share` of the key's rows.
    """
    names = sorted(labels.vocabulary.values)
    # Number the labels alphabetically, so that a tie goes to the one that sorts first.
    alphabetical = np.argsort(np.argsort(np.array(labels.vocabulary.values, dtype=object)))
    label_codes = alphabetical[labels.codes]
    # The modulo turns -1, for a missing value, into the last code.
    key_codes = keys.codes.astype(np.int64) % len(keys.vocabulary.strings)

    # Count each (key, label) pair, and sort the pairs by key and then by falling count.
    pairs, counts = np.unique(key_codes * len(names) + label_codes, return_counts=True)
    order = np.lexsort((-counts, pairs // len(names)))
    key, label = np.divmod(pairs[order], len(names))
    counts = counts[order]

    rank_within_key = np.arange(len(key)) - np.searchsorted(key, key)
    needed = np.maximum(min_count, min_share * np.bincount(key_codes)[key])
    is_chosen = (rank_within_key == rank) & (counts >= needed)
    chosen_keys = keys.vocabulary.strings[key[is_chosen]].tolist()
    chosen_labels = Column(label[is_chosen], Vocabulary(names)).tolist()
    return dict(zip(chosen_keys, chosen_labels, strict=True))
