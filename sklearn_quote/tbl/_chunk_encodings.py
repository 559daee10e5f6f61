"""The ways to write chunks as labels (Tjong Kim Sang and Veenstra, 1999)."""

import re
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import Array, split
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote.metrics import token_accuracy
from sklearn_quote.solvers._viterbi import classes_of
from sklearn_quote.tbl._etl_tagger import ETLTagger
from sklearn_quote.tbl._labels import label_column

# The "1" encodings mark a chunk's edge only where it touches another of its kind.
ENCODINGS = ("IOB2", "IOE2", "IOB1", "IOBES", "IOE1")
_LABEL = re.compile(r"O|[BIES]-.+")
_PREFIXES = "IEBS"  # by whether the start is marked, and the end


def encoding_of(labels: Column, offsets: Array) -> str | None:
    """Name the encoding that some labels follow, or None if they are no chunks."""
    if not labels.test(_LABEL.fullmatch).all() or labels.test("O".__eq__).all():
        return None
    written = labels.tolist()
    return next((e for e in ENCODINGS if recoded(labels, offsets, e).tolist() == written), None)


def recoded(labels: Column, offsets: Array, encoding: str) -> Column:
    """Write the same chunks in another encoding. The given labels may follow any, or mix them."""
    kinds = labels.map(lambda label: label[1:])
    # These two have an entry before each token, and one after the last.
    touches = np.zeros(len(labels.codes) + 1, dtype=bool)
    touches[1:-1] = kinds.codes[1:] == kinds.codes[:-1]
    touches[offsets] = False
    is_edge = ~touches
    is_edge[:-1] |= labels.test(lambda label: label[0] in "BS")
    is_edge[1:] |= labels.test(lambda label: label[0] in "ES")

    is_marked = is_edge & touches if encoding.endswith("1") else is_edge
    prefixes = 2 * (is_marked[:-1] & ("B" in encoding)) + (is_marked[1:] & ("E" in encoding))
    values = [
        prefix + kind if kind else "O" for kind in kinds.vocabulary.values for prefix in _PREFIXES
    ]
    return Column.of(Column(kinds.codes * len(_PREFIXES) + prefixes, Vocabulary(values)).tolist())


class RecodedTagger(ETLTagger):
    """A committee's member whose rules use another encoding of chunks than its predictions do.

    `output_encoding_` is that of its predictions, and `rule_classes_` are the labels in its rules.
    """

    output_encoding_: str | None = None
    rule_classes_: Array

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit as any `ETLTagger` does."""
        super().fit(X, y, sample_weight)
        self.output_encoding_, self.rule_classes_ = None, self.classes_
        return self

    def staged_score(self, X: Any, y: Any) -> Array:
        """Return the accuracy of `staged_predict` by number of rules, from 0 up."""
        return np.array([token_accuracy(y, labels) for labels in self.staged_predict(X)])

    def _fit_recoded(self, table: Table, y: list[Any], given: str, learned: str) -> Self:
        labels = recoded(label_column(table, y), table.offsets, learned)
        self.fit(table, split(labels.tolist(), table.offsets))
        self.output_encoding_, self.classes_ = given, classes_of(y)
        return self

    def _as_output(self, labels: Column, table: Table) -> Column:
        if self.output_encoding_ is None:
            return labels
        # A kind of chunk that was always one token long may now be longer, and so need a new label.
        known, of_kind = set(self.classes_), {label[1:]: label for label in self.classes_}
        labels = recoded(labels, table.offsets, self.output_encoding_)
        return labels.map(lambda label: label if label in known else of_kind.get(label[1:], label))
