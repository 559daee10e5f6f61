"""Samples and templates, encoded for the kernels."""

from collections.abc import Iterable, Sequence

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners
from sklearn_quote._core.table import Column, Table
from sklearn_quote.tbl._matching import LABEL, UNKNOWN, Grid, Patterns, apply_rules, index_column
from sklearn_quote.tbl._notation import Rule, Template


class Workspace:
    """A table with its current labels, which rules change.

    Within a column, codes rise with the values' alphabetical order, after one for None.
    """

    def __init__(
        self,
        table: Table,
        labels: Column,
        target: str,
        templates: Sequence[Template],
        more_labels: Iterable[str],
    ) -> None:
        self.target, self.templates = target, templates
        tests = [test for template in templates for test in template.tests]
        self.names = list(dict.fromkeys([target, *(name for name, _ in tests)]))
        self.patterns = Patterns(
            tests=offsets_of([len(template.tests) for template in templates]),
            columns=np.array([self.names.index(name) for name, _ in tests], dtype=np.int64),
            spans=offsets_of([len(offsets) for _, offsets in tests]),
            offsets=np.array([o for _, offsets in tests for o in offsets], dtype=np.int64),
        )
        gap = int(np.abs(self.patterns.offsets).max(initial=0))
        self.rows = np.arange(table.n_rows) + (owners(table.offsets) + 1) * gap
        cells = np.empty((table.n_rows + (len(table) + 1) * gap, len(self.names)), dtype=np.int32)
        self.values: list[str | None] = []
        self.codes: dict[str, dict[str | None, int]] = {}
        bounds = [0]
        for place, name in enumerate(self.names):
            column, more = (labels, more_labels) if place == LABEL else (table.column(name), ())
            values = [None, *sorted({*column.vocabulary.values, *more})]
            self.codes[name] = dict(zip(values, range(bounds[-1], 2**31), strict=False))
            cells[:, place] = bounds[-1]
            cells[self.rows, place] = self.encode(name, column)
            self.values += values
            bounds.append(len(self.values))
        self.n_labels = bounds[1]

        is_token = np.zeros(len(cells), dtype=bool)
        is_token[self.rows] = True
        self.grid = Grid(
            cells,
            is_token,
            starts=np.empty(len(self.values) + 1, dtype=np.int64),
            postings=np.empty(cells.size, dtype=np.int32),
            moved=np.empty(len(cells) // 100, dtype=np.int32),
            stamps=np.zeros(len(cells), dtype=np.int64),
            counts=np.zeros(2, dtype=np.int64),
        )
        for place in range(len(self.names)):
            index_column(self.grid, place, bounds[place], bounds[place + 1])

    def encode(self, name: str, column: Column) -> Array:
        codes = map(self.codes[name].__getitem__, [*column.vocabulary.values, None])
        return np.fromiter(codes, dtype=np.int32)[column.codes]

    def labels(self) -> Array:
        """The code of each token's current label."""
        return self.grid.cells[self.rows, LABEL]

    def apply(self, rules: Sequence[Rule]) -> tuple[Array, Array]:
        """Apply rules; return the tokens that changed, rule after rule, and the rules' offsets."""
        numbers = {template: number for number, template in enumerate(self.templates)}
        width = int(np.diff(self.patterns.tests).max(initial=0))
        values = np.zeros((len(rules), width), dtype=np.int32)
        for row, rule in zip(values, rules, strict=True):
            pairs = zip(rule.template.tests, rule.values, strict=True)
            row[: len(rule.values)] = [self.codes[t[0]].get(value, UNKNOWN) for t, value in pairs]
        templates = np.array([numbers[rule.template] for rule in rules], dtype=np.int64)
        labels = np.array([self.codes[self.target][rule.label] for rule in rules], dtype=np.int32)
        rows, offsets = apply_rules(
            self.grid, self.patterns, templates, values, labels, self.n_labels
        )
        return np.searchsorted(self.rows, rows), offsets
