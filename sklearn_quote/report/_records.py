"""Rows of counts, as CSV or as a table for the terminal."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Any

from rich.cells import cell_len

from sklearn_quote._core.messages import one_line
from sklearn_quote.report._rows import csv_lines

Record = dict[str, Any]

_GAP, _MAX_WIDTH, _MIN_LAST_WIDTH = "  ", 28, 24
_HEADINGS = {"direct_share": "Direct", "forms": "Also written"}


def records_as_csv(columns: Sequence[str], records: Sequence[Record]) -> str:
    """Write them with the byte order mark by which Excel recognises UTF-8."""
    rows = ([_listed(record[name]) for name in columns] for record in records)
    return "\ufeff" + csv_lines([columns, *rows])


def records_table(columns: Sequence[str], records: Sequence[Record], width: int) -> Iterator[str]:
    """Yield aligned lines, whose last column wraps. Rich's tables are too slow for so many rows."""
    columns = [name for name in columns if name != "ids"]
    rows = [[one_line(_HEADINGS.get(name, name.capitalize())) for name in columns]]
    rows += ([_shown(record, name) for name in columns] for record in records)
    widths = [min(max(map(cell_len, cells)), _MAX_WIDTH) for cells in zip(*rows, strict=True)][:-1]
    is_number = [all(isinstance(each[name], int | float) for each in records) for name in columns]
    indent = sum(widths) + len(_GAP) * len(widths)
    for *cells, last in rows:
        line, position = "", 0
        for cell, size, is_right in zip(cells, widths, is_number, strict=False):
            padding = " " * (size - cell_len(cell))
            if cell_len(cell) > size:  # the rest of the row goes on the next line
                padding = "\n" + " " * (position + size)
            position += size + len(_GAP)
            line += (padding + cell if is_right else cell + padding) + _GAP
        # In a narrow terminal, the last column gets lines of its own.
        is_narrow = width - indent < _MIN_LAST_WIDTH and indent + cell_len(last) > width
        margin = 2 * len(_GAP) if is_narrow else indent
        pieces = [""] * is_narrow + wrap(last, max(width - margin, _MIN_LAST_WIDTH))
        yield (line + f"\n{' ' * margin}".join(pieces)).rstrip() + "\n"


def _listed(value: Any) -> Any:
    """Join the keys of a dict, or the items of a list."""
    return "; ".join(map(str, value)) if isinstance(value, dict | list) else value


def _shown(record: Record, name: str) -> str:
    value = record[name]
    if name == "forms":
        others = (f"{form} ({n:,})" for form, n in value.items() if form != record["speaker"])
        return one_line(", ".join(others))
    if isinstance(value, int | float):
        return f"{value:.0%}" if isinstance(value, float) else f"{value:,}"
    return one_line(value or "–")
