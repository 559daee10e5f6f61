"""A table of aliases: a name as it is written, and the speaker that it is."""

import csv
import re
import warnings

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.messages import counted
from sklearn_quote._core.quotation import spaced
from sklearn_quote.datasets._lines import bad_line, name_of, read_lines

MAX_ALIASES, MAX_TITLE_ROWS = 100_000, 6
_DELIMITERS = "\t;,|"
_HEADING = re.compile(
    r"alias(es)?|(written )?(name|form)s?|variant|speaker|from|old|original|nome|apelido|forma|de",
    re.IGNORECASE,
)
_EXPECTED = "expected two columns: a name as it is written, and the speaker that it is"


def read_aliases(path: FilePath) -> dict[str, str]:
    """Read a CSV or TSV file. A title, a header and empty rows are passed over."""
    if str(path).lower().endswith((".xlsx", ".xls", ".ods")):
        raise ValueError(f"{path}: save the table of aliases as CSV")
    lines = []
    for number, line in read_lines(path):
        if number > MAX_ALIASES:
            raise bad_line(path, number, f"the limit is {MAX_ALIASES:,} aliases")
        lines.append(line)
    tables = (_rows(path, lines, delimiter) for delimiter in _DELIMITERS)
    rows = max(tables, key=_merit)
    aliases: dict[str, str] = {}
    first = _first_alias(path, rows)
    if first == len(rows):
        warnings.warn(f"{name_of(path)} has a header, and no aliases", stacklevel=2)
    header = [cell.lower() for cell in rows[first - 1][1]] if first else []
    is_reversed = header[:1] == ["speaker"] and any(map(_HEADING.fullmatch, header[1:]))
    for number, cells in rows[first:]:
        if len(cells) != 2:
            raise bad_line(path, number, f"{_EXPECTED}; this row has {counted(len(cells), 'cell')}")
        name, speaker = reversed(cells) if is_reversed else cells
        if aliases.setdefault(name, speaker) != speaker:
            raise bad_line(path, number, f"{name!r} is already an alias of {aliases[name]!r}")
    return aliases


def _merit(rows: list[tuple[int, list[str]]]) -> tuple[int, int]:
    """The right delimiter gives the most rows of two cells, or else the most of several."""
    sizes = [len(cells) for _, cells in rows]
    return sizes.count(2), len(sizes) - sizes.count(1)


def _first_alias(path: FilePath, rows: list[tuple[int, list[str]]]) -> int:
    """Pass over a header and all above it. With no header, one cell may be a title or a slip."""
    for position, (_, cells) in enumerate(rows[:MAX_TITLE_ROWS]):
        if len(cells) > 1 and _HEADING.fullmatch(cells[0]):
            return position + 1
    for position, (number, cells) in enumerate(rows):
        if len(cells) > 1:
            return position
        if position + 1 == len(rows):
            raise bad_line(path, number, _EXPECTED)
        if not cells[0].lower().startswith("sep="):
            message = f"{name_of(path)}, line {number}: {cells[0]!r:.60} is taken for a title"
            warnings.warn(message, stacklevel=2)
    raise ValueError(f"{name_of(path)}: {_EXPECTED}")


def _rows(path: FilePath, lines: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    """List each row's line and its cells, without the empty ones."""
    reader, rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), []
    try:
        for row in reader:
            if cells := [spaced(cell) for cell in row if cell.strip()]:
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise bad_line(path, reader.line_num, error) from None
    return rows
