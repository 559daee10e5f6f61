"""Finding a table's header on evidence, and naming the cells below it."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from statistics import mode
from typing import Any, NamedTuple

from sklearn_quote.datasets._lines import look_ahead
from sklearn_quote.datasets.articles._columns import (
    SAMPLE_ROWS,
    TEXT_NAMES,
    WORDS_IN_PROSE,
    Record,
    Records,
    find_column,
    mean_words,
)

Cells = Sequence[Any]
# A cell with this many words is more likely an article than a title.
_WORDS_IN_DATA = 12
# No row of data has one of these as a whole cell.
_COLUMN_NAMES = "id", "date", "data", "url", "title", "titulo", "headline", "author", "autor"


class Row(NamedTuple):
    """The cells of a row, its number from 1, and its `place` as in "news.csv, line 3"."""

    place: str
    number: int
    cells: Cells


class Header(NamedTuple):
    """A row's position, and whether it has a usual name for the text, or the one that was given."""

    position: int
    names_text: bool


def find_header(rows: Sequence[Cells], text_column: str | None) -> Header | None:
    """Find the header among a table's first rows that are not empty. Titles may be above it."""
    wanted = [text_column] if text_column else TEXT_NAMES
    # On a tie the last rows count, since the first may be titles.
    usual_width = mode(map(width_of, reversed(rows)))
    named: list[int] = []
    for position, cells in enumerate(rows):
        names = [str(cell).strip() for cell in cells]
        if name := find_column(names, *wanted):
            below = _column(rows[position + 1 :], names.index(name), unlike=cells)
            # A title can look like a column's name, but is a single cell.
            is_title = _n_filled(cells) == 1 and width_of(cells) < usual_width
            if not is_title and (text_column or _may_be_text(cells, below, rows[position + 1 :])):
                named.append(position)
        elif width_of(cells) >= max(usual_width, 2) and _is_data(cells, rows[position + 1 :]):
            break  # a header cannot come after the data
    if named:
        return Header(next((at for at in named if _n_filled(rows[at]) > 1), named[0]), True)

    full = [at for at, cells in enumerate(rows) if width_of(cells) >= usual_width]
    # pandas gives its index no name, so in two columns one name is enough.
    first = next((at for at in full if _n_filled(rows[at]) > 1 or width_of(rows[at]) == 2), full[0])
    if usual_width == 1 and any(map(has_long_cell, rows[:first])):
        first = full[0]  # the table has one column, and a later row is too wide
    return None if _is_data(rows[first], rows[first + 1 :]) else Header(first, False)


def table_records(
    rows: Iterable[Row | ValueError], text_column: str | None, header_row: int | None
) -> Records:
    """Name the cells of each row below the header. Errors among the rows pass through.

    `header_row` is the header's number if the user gave it, and 0 if there is none.
    """
    filled = (row for row in rows if isinstance(row, ValueError) or width_of(row.cells))
    first, rows = look_ahead(filled, SAMPLE_ROWS + (header_row or 0))
    valid = [row for row in first if isinstance(row, Row)]
    header = _header_of(valid, text_column, header_row) if valid else None
    titles = header.cells if header else ()
    names = _column_names(titles)
    for row in rows:
        if isinstance(row, ValueError):
            yield row
        elif header is None:
            untitled = _column_names([None] * len(row.cells))
            yield Record(row.place, dict(zip(untitled, map(_value, row.cells), strict=True)))
        elif row.number <= header.number or row.cells == titles:
            continue  # concatenated files repeat their header
        elif len(row.cells) == len(titles) and set(row.cells) == set(titles):
            titles, names = row.cells, _column_names(row.cells)  # and may reorder it
        elif len(row.cells) > len(names) and width_of(row.cells) > len(names):
            problem = f"the row has {len(row.cells)} cells, but the header has {len(names)}"
            problem += f" (row {header.number}; --header N names another)"
            yield ValueError(f"{row.place}: {problem}")
        else:
            cells = zip_longest(names, titles, row.cells[: len(names)])
            fields = {
                name: _value(cell)
                for name, title, cell in cells
                if not (_is_empty(title) and _is_empty(cell))
            }
            yield Record(row.place, fields, names[len(row.cells) :])


def width_of(cells: Cells) -> int:
    """Count the cells up to the last that is not empty."""
    return next((at for at in range(len(cells), 0, -1) if not _is_empty(cells[at - 1])), 0)


def _header_of(rows: list[Row], text_column: str | None, header_row: int | None) -> Row | None:
    if header_row is not None:
        found = next((row for row in rows if row.number == header_row), None)
        if header_row and not found:
            raise ValueError(f"{rows[0].place}: --header {header_row} names no row that has cells")
        return found
    header = find_header([row.cells for row in rows], text_column)
    if header is None:
        warnings.warn(
            f"{rows[0].place}: no row is clearly a header, so each is read as an article; "
            "give --header the number of its row, or 0 if there is none",
            stacklevel=2,
        )
        return None
    above = [row.cells for row in rows[: header.position] if _n_filled(row.cells) > 1]
    if any(map(has_long_cell, above)):
        warnings.warn(
            f"{rows[header.position].place}: this is taken for the header, and the rows above it "
            "are not read; --header N names another row, or 0 none",
            stacklevel=2,
        )
    return rows[header.position]


def has_long_cell(cells: Cells) -> bool:
    return any(mean_words([cell]) >= _WORDS_IN_DATA for cell in cells)


def _is_data(cells: Cells, below: Sequence[Cells]) -> bool:
    """A row is data if a cell is like those under it, or is prose in the column of the text."""
    if find_column(map(str, cells), *_COLUMN_NAMES):
        return False
    columns = [_column(below, at, unlike=cells) for at in range(len(cells))]
    for cell, column in zip(cells, columns, strict=True):
        if str(cell).endswith(".") and mean_words([cell]) >= WORDS_IN_PROSE:
            return True
        has_digit = not _is_empty(cell) and any(map(str.isdigit, str(cell)))
        if str(cell).strip() in column or (has_digit and _shape(cell) in map(_shape, column)):
            return True
    lengths = [
        (mean_words(column), mean_words([cell]))
        for cell, column in zip(cells, columns, strict=True)
    ]
    longest = max(range(len(cells)), key=lengths.__getitem__)
    return lengths[longest][1] >= WORDS_IN_PROSE or str(cells[longest]).endswith((".", "”", '"'))


def _may_be_text(cells: Cells, column: list[str], below: Sequence[Cells]) -> bool:
    """A row of data that has "Article" is no header, if the prose is in another column."""
    return mean_words(column) >= WORDS_IN_PROSE or not _is_data(cells, below)


def _column(rows: Sequence[Cells], position: int, unlike: Cells) -> list[str]:
    cells = (row[position] for row in rows if position < len(row) and row != unlike)
    return [str(cell).strip() for cell in cells if not _is_empty(cell)]


def _shape(cell: Any) -> str:
    return re.sub(r"\d+", "0", str(cell).strip()[:100])


def _column_names(titles: Cells) -> list[str]:
    """Give each column a unique name, even if the header has none for it or repeats one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(titles, 1):
        name = f"column_{number}" if _is_empty(cell) else str(cell).strip()
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def _value(cell: Any) -> Any:
    return None if cell == "" else cell


def _n_filled(cells: Cells) -> int:
    return sum(not _is_empty(cell) for cell in cells)


def _is_empty(cell: Any) -> bool:
    return cell is None or cell == "" or (isinstance(cell, str) and cell.isspace())
