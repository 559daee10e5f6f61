"""The rows of CSV and TSV files."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import MAX_LINE, TOO_LONG, check_decoded
from sklearn_quote.datasets._lines import NumberedLine, bad_line, look_ahead, name_of
from sklearn_quote.datasets.articles.tables._dialect import (
    NO_DELIMITER,
    Dialect,
    allow_long_fields,
    find_dialect,
)
from sklearn_quote.datasets.articles.tables._header import Row

SAMPLE_LINES = 500
_SEP_LINE = re.compile(r'"?sep=([^\w"\n])"?[,;\t]*\n?', re.IGNORECASE)

Rows = Iterator[Row | ValueError]


def delimited_rows(path: FilePath, lines: Iterator[NumberedLine], text_column: str | None) -> Rows:
    """Stream the rows, with an error in place of each that is malformed."""
    allow_long_fields()
    first, lines = look_ahead(_checked_for_length(path, lines), SAMPLE_LINES)
    if first and (declared := _SEP_LINE.fullmatch(first[0][1])):
        return _quoted_rows(path, islice(lines, 1, None), Dialect(declared[1]))
    dialect = find_dialect([line for _, line in first], text_column)
    if dialect.is_quoted:
        return _quoted_rows(path, lines, dialect)
    return (_unquoted_row(path, line, dialect) for line in lines)


def _checked_for_length(path: FilePath, lines: Iterator[NumberedLine]) -> Iterator[NumberedLine]:
    """Raise a ValueError at a truncated line, since the start of the next row is then unknown."""
    for number, line in lines:
        if len(line) > MAX_LINE:
            raise bad_line(path, number, TOO_LONG)
        yield number, line


def _quoted_rows(path: FilePath, lines: Iterator[NumberedLine], dialect: Dialect) -> Rows:
    row_lines: list[NumberedLine] = []  # The lines that the reader used for the current row.

    def recorded_lines() -> Iterator[str]:
        for number, line in lines:
            row_lines.append((number, line))
            yield line

    delimiter, _, is_spaced = dialect
    reader = csv.reader(
        recorded_lines(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True
    )
    n_tabs = 0  # in the last row of one line
    while True:
        row_lines.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            start, end = row_lines[0][0], row_lines[-1][0]
            if sum(len(line) for _, line in row_lines) > MAX_LINE:
                raise bad_line(path, start, TOO_LONG) from None
            if delimiter in ("\t", NO_DELIMITER):
                # Such files often use no quoting, so a leading quotation mark is part of the text.
                yield from (_unquoted_row(path, line, dialect) for line in row_lines)
            else:
                problem = f"the row's quotation marks do not pair up by line {end} ({error})"
                yield bad_line(path, start, f'{problem}; within a cell, write " as ""')
            continue
        if cells is None:
            return
        if len(row_lines) == 1:
            n_tabs = len(cells) - 1 if delimiter == "\t" else 0
        elif n_tabs > 0 and all(line.count("\t") == n_tabs for _, line in row_lines):
            # Each line is a whole row, and two stray marks only seemed to join them.
            yield from (_unquoted_row(path, line, dialect) for line in row_lines)
            continue
        yield _row(path, row_lines[0][0], cells)


def _unquoted_row(path: FilePath, line: NumberedLine, dialect: Dialect) -> Row | ValueError:
    return _row(path, line[0], line[1].rstrip("\n").split(dialect.delimiter))


def _row(path: FilePath, number: int, cells: list[str]) -> Row | ValueError:
    try:
        check_decoded("".join(cells))
    except ValueError as error:
        return bad_line(path, number, error)
    return Row(f"{name_of(path)}, line {number}", number, cells)
