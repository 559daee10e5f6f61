"""A table of aliases: a name as it is written, and the speaker that it is."""

import csv
import re

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import bad_line, name_of, read_lines

MAX_ALIASES = 100_000
_DELIMITERS = "\t;,|"
_HEADING = re.compile(
    r"(alias(es)?|(written )?(name|form)s?|variant|from|old|original|nome|apelido|forma|de)", re.I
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
    rows = max(tables, key=lambda table: sum(len(cells) == 2 for _, cells in table))
    first = next((at for at, (_, cells) in enumerate(rows) if len(cells) > 1), None)
    if first is None:
        raise ValueError(f"{name_of(path)}: {_EXPECTED}")
    has_header = bool(_HEADING.fullmatch(rows[first][1][0]))

    aliases: dict[str, str] = {}
    for number, cells in rows[first + has_header :]:
        if len(cells) != 2:
            raise bad_line(path, number, f"{_EXPECTED}; to keep a name apart, write it in both")
        name, speaker = cells
        if aliases.setdefault(name, speaker) != speaker:
            raise bad_line(path, number, f"{name!r} is already an alias of {aliases[name]!r}")
    return aliases


def _rows(path: FilePath, lines: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    """List each row's line and its cells, without the empty ones."""
    reader, rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), []
    try:
        for row in reader:
            if cells := [" ".join(cell.split()) for cell in row if cell.strip()]:
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise bad_line(path, reader.line_num, error) from None
    return rows
