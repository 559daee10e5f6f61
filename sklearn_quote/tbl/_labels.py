"""Converting between a list of labels for each sample and one column of all the labels."""

from itertools import chain
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.samples import (
    Array,
    as_samples,
    check_labels,
    check_same_length,
    is_missing,
    ragged,
    split,
)
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote._core.table.columns import intern
from sklearn_quote.metrics import token_accuracy


def label_column(table: Table, y: Any) -> Column:
    """Check that y has a label per token, and return them as one column of strings."""
    y = as_samples(y, "y")
    check_same_length(table, y)
    for number, length in enumerate(np.diff(table.offsets).tolist()):
        if type(y[number]) is not list:
            y[number] = as_samples(y[number], f"sample {number}: its y")
        if len(y[number]) != length:
            raise ValueError(f"sample {number}: it has {length} tokens and {len(y[number])} labels")
    try:
        codes, labels = intern(chain.from_iterable(y))
    except TypeError as error:
        raise ValueError(f"labels must be strings or numbers: {error}") from None
    if any(map(is_missing, labels)):
        check_labels(y)
    return Column(codes, Vocabulary([str(label) for label in labels]))


class ColumnTagger(RaggedEstimator):
    """A tagger that predicts one column of labels, which other taggers use without conversion."""

    classes_: Array

    def predict(self, X: Any) -> Array:
        """Return the list of labels of each sample."""
        check_is_fitted(self)
        table = Table.of(X)
        return self._as_label_lists(self._predict_column(table, X), table)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of tokens that get the right label."""
        return token_accuracy(y, self.predict(X), sample_weight)

    def _predict_column(self, table: Table, X: Any) -> Column:
        raise NotImplementedError

    def _as_label_lists(self, labels: Column, table: Table) -> Array:
        """Split a column by sample, and turn its strings back into the original labels."""
        originals = {str(label): label for label in self.classes_}
        values = ragged(originals.get(label, label) for label in labels.vocabulary.values)
        return ragged(split(values[labels.codes].tolist(), table.offsets))


def predicted_column(tagger: Any, table: Table, X: Any) -> Column:
    """Return the labels that any fitted tagger predicts, as one column."""
    if isinstance(tagger, ColumnTagger):
        return tagger._predict_column(table, X)
    return label_column(table, tagger.predict(samples_for(tagger, table, X)))


def samples_for(tagger: Any, table: Table, X: Any) -> Any:
    """Choose a tagger's input: the encoded table for this package's estimators, else `X`."""
    return table if isinstance(tagger, RaggedEstimator) else X
