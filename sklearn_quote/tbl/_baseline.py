"""Fitting and applying the baseline tagger, whose labels the rules correct."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import KFold

from sklearn_quote._core.samples import Array, ranges
from sklearn_quote._core.table import Column, Table
from sklearn_quote.features._token_features import shape_of
from sklearn_quote.tbl._labels import label_column, predicted_column, samples_for
from sklearn_quote.tbl._most_frequent_label import MostFrequentLabel


class BaselineOutput(NamedTuple):
    """The baseline's labels, and any columns derived from the word for rules to test."""

    labels: Column
    word_columns: dict[str, Column]


def fit_baseline(baseline: Any, table: Table, X: Any, y: list[Any]) -> Any:
    """Return a fitted clone of `baseline`."""
    return clone(baseline).fit(samples_for(baseline, table, X), y)


def apply_baseline(baseline: Any, table: Table, X: Any, with_word_columns: bool) -> BaselineOutput:
    """Label the samples with a fitted baseline."""
    columns = {}
    if with_word_columns and isinstance(baseline, MostFrequentLabel) and baseline.column == "word":
        word = table.column("word")
        columns["shape"] = word.map(shape_of)
        columns["suffix"] = word.map(lambda value: value[-3:].lower())
        columns["seen_as"] = word.map(lambda value: baseline.options_.get(value, "?"))
    return BaselineOutput(predicted_column(baseline, table, X), columns)


def cross_val_baseline(
    baseline: Any, table: Table, X: Any, y: list[Any], with_word_columns: bool, n_folds: int
) -> BaselineOutput:
    """Label each fold with a baseline fitted on the others, to get the errors of new text."""

    def subset(samples: Array) -> tuple[Table, Any]:
        part = table.take(samples)
        return part, part if X is table else [X[sample] for sample in samples]

    fit_on = _fold_fitter(baseline, table, y, subset)
    non_empty = np.flatnonzero(np.diff(table.offsets))
    if not 2 <= n_folds <= len(non_empty):
        raise ValueError(f"cv={n_folds} needs at least as many samples that are not empty")
    outputs = []
    # The folds are not shuffled, so their outputs join up in the order of the samples.
    for train_positions, test_positions in KFold(n_folds).split(non_empty):
        train, test = non_empty[train_positions], non_empty[test_positions]
        outputs.append(apply_baseline(fit_on(train), *subset(test), with_word_columns))
    word_columns = {
        name: _concatenate([output.word_columns[name] for output in outputs])
        for name in outputs[0].word_columns
    }
    return BaselineOutput(_concatenate([output.labels for output in outputs]), word_columns)


def _fold_fitter(
    baseline: Any, table: Table, y: list[Any], subset: Callable[[Array], tuple[Table, Any]]
) -> Callable[[Array], Any]:
    """Return a function that fits a clone of the baseline on some samples."""
    if type(baseline) is not MostFrequentLabel:
        return lambda samples: fit_baseline(baseline, *subset(samples), [y[n] for n in samples])
    # Most of this baseline's time would go to reading the same labels again for each fold.
    column, labels = table.column(baseline.column), label_column(table, y)

    def fit_on(samples: Array) -> Any:
        rows, _ = ranges(table.offsets[samples], table.offsets[samples + 1])
        return clone(baseline)._count(column[rows], labels[rows])

    return fit_on


def add_missing_columns(table: Table, columns: dict[str, Column]) -> Table:
    """Add `columns` to a table, except where it already has a column of that name."""
    present = table.column_names()
    missing = {name: column for name, column in columns.items() if name not in present}
    return table.extend(missing, [(name,) for name in missing])


def _concatenate(columns: list[Column]) -> Column:
    return Column.of(chain.from_iterable(column.tolist() for column in columns))
