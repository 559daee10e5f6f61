"""Samples and templates, encoded as integer arrays for the kernels."""

from collections.abc import Iterable, Sequence

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote.tbl._matching import (
    LABEL,
    UNKNOWN,
    TemplateArrays,
    TokenIndex,
    apply_rules,
    index_column,
)
from sklearn_quote.tbl._notation import Rule, Template


class EncodedCorpus:
    """The columns that some templates test, and the current labels, which rules change.

    Each column has its own range of codes: one for None, then its values in alphabetical order.
    The label column comes first, and also has codes for `extra_labels`, which no token has yet.

    Attributes
    ----------
    index : TokenIndex
    template_arrays : TemplateArrays
    rows : ndarray
        Each token's row in `index`, which has padding between samples.
    values : list
        The value of each code.
    codes : dict
        For each column's name, the code of each value.
    """

    def __init__(
        self,
        table: Table,
        labels: Column,
        target: str,
        templates: Sequence[Template],
        extra_labels: Iterable[str],
    ) -> None:
        self.target, self.templates = target, templates
        tests = [test for template in templates for test in template.tests]
        names = list(dict.fromkeys([target, *(name for name, _ in tests)]))
        self.template_arrays = TemplateArrays(
            test_starts=offsets_of([len(template.tests) for template in templates]),
            columns=np.array([names.index(name) for name, _ in tests], dtype=np.int64),
            offset_starts=offsets_of([len(offsets) for _, offsets in tests]),
            offsets=np.array([o for _, offsets in tests for o in offsets], dtype=np.int64),
            tests_own_label=np.array([(target, (0,)) in each.tests for each in templates], bool),
        )
        padding = int(np.abs(self.template_arrays.offsets).max(initial=0))
        self.rows = np.arange(table.n_rows) + (owners(table.offsets) + 1) * padding
        n_rows = table.n_rows + (len(table) + 1) * padding

        matrix = np.empty((n_rows, len(names)), dtype=np.int32)
        self.values: list[str | None] = []
        self.codes: dict[str, dict[str | None, int]] = {}
        code_starts = [0]
        for position, name in enumerate(names):
            column = labels if position == LABEL else table.column(name)
            extra_values = extra_labels if position == LABEL else ()
            values = [None, *sorted({*column.vocabulary.values, *extra_values})]
            new_codes = range(len(self.values), len(self.values) + len(values))
            self.codes[name] = dict(zip(values, new_codes, strict=True))
            matrix[:, position] = self.codes[name][None]
            matrix[self.rows, position] = self.encode(name, column)
            self.values += values
            code_starts.append(len(self.values))
        self.n_label_codes = code_starts[1]

        is_token = np.zeros(n_rows, dtype=bool)
        is_token[self.rows] = True
        self.index = TokenIndex(
            matrix,
            is_token,
            starts=np.empty(len(self.values) + 1, dtype=np.int64),
            postings=np.empty(matrix.size, dtype=np.int32),
            relabelled=np.empty(n_rows // 100, dtype=np.int32),
            last_found_in=np.zeros(n_rows, dtype=np.int64),
            counters=np.zeros(2, dtype=np.int64),
        )
        for position in range(len(names)):
            index_column(self.index, position, code_starts[position], code_starts[position + 1])

    def encode(self, name: str, column: Column) -> Array:
        """Give each row of `column` the code that its value has in the column called `name`."""
        codes = map(self.codes[name].__getitem__, [*column.vocabulary.values, None])
        return np.fromiter(codes, dtype=np.int32)[column.codes]

    def label_codes(self) -> Array:
        """Return the code of each token's current label."""
        return self.index.codes[self.rows, LABEL]

    def labels(self) -> Column:
        """Return each token's current label."""
        # Code 0 is None, which only the padding has.
        names = list(map(str, self.values[1 : self.n_label_codes]))
        return Column(self.label_codes() - 1, Vocabulary(names))

    def apply(self, rules: Sequence[Rule]) -> tuple[Array, Array]:
        """Apply rules in order. Return the tokens that changed, and where each rule's start."""
        max_tests = int(np.diff(self.template_arrays.test_starts).max(initial=0))
        values = np.zeros((len(rules), max_tests), dtype=np.int32)
        for row, rule in zip(values, rules, strict=True):
            row[: len(rule.values)] = [
                self.codes[name].get(value, UNKNOWN)
                for (name, _), value in zip(rule.template.tests, rule.values, strict=True)
            ]
        numbers = {template: number for number, template in enumerate(self.templates)}
        templates = np.array([numbers[rule.template] for rule in rules], dtype=np.int64)
        labels = np.array([self.codes[self.target][rule.label] for rule in rules], dtype=np.int32)
        changed_rows, offsets = apply_rules(
            self.index, self.template_arrays, templates, values, labels, self.n_label_codes
        )
        return np.searchsorted(self.rows, changed_rows), offsets
