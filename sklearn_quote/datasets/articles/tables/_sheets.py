"""Telling a workbook's sheets of articles from its notes and its codebook."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import name_of
from sklearn_quote.datasets.articles._columns import (
    SAMPLE_ROWS,
    TEXT_NAMES,
    WORDS_IN_LONG_TEXT,
    Record,
    Records,
    find_column,
    find_text_column,
    mean_words,
    normalized,
)
from sklearn_quote.datasets.articles.tables._excel import Workbook, open_workbook
from sklearn_quote.datasets.articles.tables._header import table_records, width_of


class _Sample(NamedTuple):
    """A sheet's columns, the one that would be its text, and that one's words in the first rows."""

    columns: frozenset[str] = frozenset()
    text_column: str = ""
    mean_words: float = 0
    n_rows: int = 0

    @property
    def has_usual_name(self) -> bool:
        return find_column([self.text_column], *TEXT_NAMES) is not None


def workbook_tables(
    path: FilePath, sheet: str | None, text_column: str | None, header_row: int | None
) -> Iterator[Records]:
    """Yield the records of the sheet that was named, or else of each that holds articles."""
    with open_workbook(path) as workbook:
        if sheet is None:
            names = _sheets_of_articles(path, workbook, text_column, header_row)
        elif found := find_column(workbook.is_visible, sheet):
            names = [found]
        else:
            sheets = list(workbook.is_visible)
            raise ValueError(f"{name_of(path)}: there is no sheet {sheet!r}; it has {sheets}")
        for name in names:
            yield table_records(workbook.rows(name), text_column, header_row)


def _sheets_of_articles(
    path: FilePath, workbook: Workbook, text_column: str | None, header_row: int | None
) -> list[str]:
    if len(workbook.is_visible) == 1:
        return list(workbook.is_visible)
    with warnings.catch_warnings(action="ignore"):  # the sheets that are read will give theirs
        filled = [name for name in workbook.is_visible if _has_cells(workbook, name)]
        visible = [name for name in filled if workbook.is_visible[name]]
        samples = {name: _sample(workbook, name, text_column, header_row) for name in visible}
    best = max(samples.values(), key=_merit, default=_Sample())
    names = [name for name in visible if _is_like(samples[name], best)]
    if others := [name for name in filled if name not in names]:
        warnings.warn(
            f"{name_of(path)}: the sheets {others} are hidden or seem to hold no articles, and are "
            "not read; --sheet NAME reads one",
            stacklevel=2,
        )
    return names


def _has_cells(workbook: Workbook, name: str) -> bool:
    return any(width_of(row.cells) for row in workbook.rows(name))


def _sample(workbook: Workbook, name: str, wanted: str | None, header_row: int | None) -> _Sample:
    try:
        found = islice(table_records(workbook.rows(name), wanted, header_row), SAMPLE_ROWS)
        records = [record for record in found if isinstance(record, Record)]
        column = find_text_column(records, wanted) if records else ""
    except ValueError:
        return _Sample()
    columns = frozenset(normalized(name) for record in records for name in record.fields)
    words = mean_words(record.fields.get(column) for record in records)
    return _Sample(columns, column, words, len(records))


def _merit(sample: _Sample) -> tuple[bool, bool, float]:
    is_long = sample.mean_words >= WORDS_IN_LONG_TEXT
    return (
        is_long and sample.has_usual_name,
        sample.has_usual_name,
        sample.mean_words * sample.n_rows,
    )


def _is_like(sample: _Sample, best: _Sample) -> bool:
    """It has much the same columns, or long texts under a usual name."""
    has_same_text = normalized(sample.text_column) == normalized(best.text_column)
    if has_same_text and 2 * len(sample.columns & best.columns) >= len(best.columns):
        return True
    return sample.has_usual_name and sample.mean_words >= WORDS_IN_LONG_TEXT
