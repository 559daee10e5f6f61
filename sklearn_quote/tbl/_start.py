"""Where rules start from: the baseline's labels, and what it knows of each word."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column, Table
from sklearn_quote.features._token_features import shape_of
from sklearn_quote.tbl._labels import predicted_column, samples_for
from sklearn_quote.tbl._most_frequent_label import MostFrequentLabel


class Start(NamedTuple):
    """The baseline's labels, and any columns that are added for the rules to test."""

    labels: Column
    clues: dict[str, Column]

    def added_to(self, table: Table) -> Table:
        """Add the clues to a table, except where it has a column of that name."""
        given = table.column_names()
        clues = {name: column for name, column in self.clues.items() if name not in given}
        return table.extend(clues, [(name,) for name in clues])


def fit_baseline(baseline: Any, table: Table, X: Any, y: list[Any]) -> Any:
    return clone(baseline).fit(samples_for(baseline, table, X), y)


def start_from(baseline: Any, table: Table, X: Any, with_clues: bool) -> Start:
    """Apply a fitted baseline."""
    clues = {}
    if with_clues and isinstance(baseline, MostFrequentLabel) and baseline.column == "word":
        word = table.column("word")
        clues["shape"] = word.map(shape_of)
        clues["suffix"] = word.map(lambda value: value[-3:].lower())
        clues["seen_as"] = word.map(lambda value: baseline.options_.get(value, "?"))
    return Start(predicted_column(baseline, table, X), clues)


def cross_fitted_start(
    baseline: Any, table: Table, X: Any, y: list[Any], with_clues: bool, folds: int
) -> Start:
    """Label each fold with a baseline fitted on the others, so that it errs as on new text."""

    def subset(samples: Array) -> tuple[Table, Any]:
        part = table.take(samples)
        return part, part if X is table else [X[sample] for sample in samples]

    filled = np.flatnonzero(np.diff(table.offsets))
    if not 2 <= folds <= len(filled):
        raise ValueError(f"cv={folds} needs at least as many samples that are not empty")
    parts = []
    for held in np.array_split(filled, folds):
        used = np.setdiff1d(filled, held)
        fitted = fit_baseline(baseline, *subset(used), [y[sample] for sample in used])
        parts.append(start_from(fitted, *subset(held), with_clues))
    clues = {name: _joined([part.clues[name] for part in parts]) for name in parts[0].clues}
    return Start(_joined([part.labels for part in parts]), clues)


def _joined(columns: list[Column]) -> Column:
    return Column.of(chain.from_iterable(column.tolist() for column in columns))
