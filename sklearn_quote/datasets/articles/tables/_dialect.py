"""The separator and the quoting of a CSV or TSV file, by how well each explains its first rows."""

import csv
import re
import warnings
from itertools import islice
from statistics import mean, mode
from typing import Any, NamedTuple

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import MAX_LINE
from sklearn_quote.datasets._lines import name_of
from sklearn_quote.datasets.articles._columns import SAMPLE_ROWS
from sklearn_quote.datasets.articles.tables._header import find_header, has_long_cell, width_of

# For a table of one column, in which commas are part of the text.
NO_DELIMITER = "\x1f"
# On a tie the first wins: a comma is the likeliest to be punctuation.
_DELIMITERS = f"\t;|,{NO_DELIMITER}"
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')
# Inside a cell, this shows that the file has another separator.
_OPENS_QUOTED_CELL = re.compile(r'[\t|]"|[;,]"(?![\s)]|$)')
# A dialect's score is the share of rows that are as wide as the header, with these for the rest.
_SHORT_ROW = 0.5  # some programs leave out the empty cells that end a row
_ONE_COLUMN = 0.7  # in place of the share, which a single column always has in full
_HEADER, _NAMES_TEXT = 0.5, 0.3  # for a sure header, and more if it names the text
_MISREAD_ROWS = -2  # times the share of rows with a cell that another separator would open
# The least share at which a text file's rows count as even.
_EVEN_ROWS = 0.9


class Dialect(NamedTuple):
    """`is_spaced` says that a space follows each separator."""

    delimiter: str
    is_quoted: bool = True
    is_spaced: bool = False


def find_dialect(lines: list[str], text_column: str | None) -> Dialect:
    dialects = [_dialect(lines, delimiter) for delimiter in _DELIMITERS]
    return max(dialects, key=lambda dialect: _score(dialect, lines, text_column))


def is_tab_separated(
    path: FilePath, lines: list[str], text_column: str | None, is_utf16: bool
) -> bool:
    """Tell a table that Excel saved as text from an article that has tabs.

    Excel's "Unicode text" is UTF-16, so even rows are then enough, with no header.
    """
    if len(lines) < 2 or not any("\t" in line.strip() for line in lines[:SAMPLE_ROWS]):
        return False
    score = _score(_dialect(lines, "\t"), lines, text_column)
    if score > (_EVEN_ROWS if is_utf16 else _EVEN_ROWS + _HEADER + _NAMES_TEXT):
        return True
    if score > _EVEN_ROWS + _HEADER:
        message = f"{name_of(path)} is read as one article; if it is a table, name it .tsv"
        warnings.warn(message, stacklevel=2)
    return False


def _score(dialect: Dialect, lines: list[str], text_column: str | None) -> float:
    rows = [row for row in _rough_rows(lines, dialect) if width_of(row)][:SAMPLE_ROWS]
    if not rows:
        return 0
    n_misread = sum(any(map(_OPENS_QUOTED_CELL.search, row)) for row in rows)
    return _fit(rows, dialect, text_column) + _MISREAD_ROWS * n_misread / len(rows)


def _fit(rows: list[list[str]], dialect: Dialect, text_column: str | None) -> float:
    header, widths = find_header(rows, text_column), list(map(len, rows))
    position, names_text = header or (widths.index(mode(reversed(widths))), False)
    width, widths = widths[position], widths[position:]
    if width == 1:
        is_one_column = max(widths) == 1 and dialect.delimiter == NO_DELIMITER
        return _ONE_COLUMN + (_HEADER + _NAMES_TEXT) * names_text if is_one_column else 0
    fits = [1 if each == width else _SHORT_ROW * (1 < each < width) for each in widths]
    fits += [0 for row in rows[:position] if has_long_cell(row)]  # articles that would be lost
    score = mean(fits) + _HEADER * (header is not None) + _NAMES_TEXT * names_text
    # In prose, a space follows a comma.
    is_prose = not dialect.is_spaced and all(cell.startswith(" ") for cell in rows[position][1:])
    return score / 2 if is_prose and not names_text else score


def allow_long_fields() -> None:
    """The csv module's limit is the whole process's, and is shorter than a long article."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def _rough_rows(lines: list[str], dialect: Dialect) -> list[list[str]]:
    allow_long_fields()
    quoting: Any = csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE
    reader = csv.reader(
        lines, delimiter=dialect.delimiter, quoting=quoting, skipinitialspace=dialect.is_spaced
    )
    return list(islice(reader, 10 * SAMPLE_ROWS))


def _dialect(lines: list[str], delimiter: str) -> Dialect:
    if delimiter == "\t":
        return Dialect(delimiter, is_quoted=not _has_no_quoting(lines))
    # A line of bare names such as "id, text" shows it.
    names = re.compile(rf"\w[\w ]{{0,30}}?(\{delimiter} \w{{1,30}})+\s*")
    is_spaced = bool(lines and names.fullmatch(lines[0]))
    return Dialect(delimiter, is_spaced=is_spaced)


def _has_no_quoting(lines: list[str]) -> bool:
    """Each line is then a row, and marks stand where a program that quotes would not put them."""
    rows = [line.rstrip("\n").split("\t") for line in lines if line.strip()]
    rows = rows[next((at for at, row in enumerate(rows) if len(row) > 1), 0) :]
    if len(set(map(len, rows))) > 1 or any(
        cell.startswith('"') for row in rows[:1] for cell in row
    ):
        return False
    with_marks = [cell for row in rows for cell in row if '"' in cell]
    if not all(map(_QUOTED_CELL.fullmatch, with_marks)):
        return True
    return bool(with_marks) and not any('"' in cell[1:-1] or "," in cell for cell in with_marks)
