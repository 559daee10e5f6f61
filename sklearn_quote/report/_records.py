"""Speakers and repeated quotations as records, and as lines for the terminal."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from rich.cells import cell_len

from sklearn_quote._core.messages import one_line
from sklearn_quote.archive._counting import RepeatedQuotation, Speaker
from sklearn_quote.datasets._jsonl import json_line
from sklearn_quote.report._rows import csv_lines

_GAP, _MAX_WIDTH, _MIN_LAST_WIDTH = "  ", 28, 24
_HEADINGS = {"direct_share": "Direct", "forms": "Also written"}


class Records(NamedTuple):
    """Rows of values under some columns, of which a terminal shows the first `n_shown`."""

    columns: list[str]
    rows: list[list[Any]]
    n_shown: int

    def as_jsonl(self) -> Iterator[str]:
        return (json_line(dict(zip(self.columns, row, strict=True))) + "\n" for row in self.rows)

    def as_csv(self, semicolons: bool) -> str:
        """Write them with the byte order mark by which Excel recognises UTF-8."""
        return "\ufeff" + csv_lines(
            [self.columns, *(map(_joined, row) for row in self.rows)], semicolons
        )

    def as_table(self, width: int) -> Iterator[str]:
        """Yield aligned lines, whose last column wraps. Rich is too slow for so many rows."""
        headings = [_HEADINGS.get(name, name.capitalize()) for name in self.columns[: self.n_shown]]
        rows = [[_shown(value, row[0]) for value in row[: self.n_shown]] for row in self.rows]
        rows.insert(0, list(map(one_line, headings)))
        aligned = range(self.n_shown - 1)
        sizes = [min(max(cell_len(row[at]) for row in rows), _MAX_WIDTH) for at in aligned]
        is_number = [all(isinstance(row[at], int | float) for row in self.rows) for at in aligned]
        indent = sum(sizes) + len(_GAP) * len(sizes)
        for *cells, last in rows:
            line = _aligned(cells, sizes, is_number) + _wrapped(last, indent, width)
            yield "\n".join(part.rstrip() for part in line.split("\n")) + "\n"


def speaker_records(speakers: Sequence[Speaker], by: str | None) -> Records:
    columns = ["speaker", "type", "quotations", "articles", "words", "direct_share", "forms"]
    rounded = (each._replace(direct_share=round(each.direct_share, 3)) for each in speakers)
    fields = columns if by is None else ["speaker", "group", *columns[1:]]
    rows = [[getattr(each, name) for name in fields] for each in rounded]
    if by is not None:
        columns.insert(1, f"article_{by}" if by.lower() in columns else by)
    return Records(columns, rows, len(columns))


def repeat_records(repeats: Sequence[RepeatedQuotation], ids: Sequence[Any]) -> Records:
    rows = [
        [len(articles), speaker, content, [ids[number] for number in articles]]
        for speaker, content, articles in repeats
    ]
    return Records(["articles", "speaker", "content", "ids"], rows, n_shown=3)


def _joined(value: Any) -> Any:
    """Join the keys of a dict, or the items of a list."""
    return "; ".join(map(str, value)) if isinstance(value, dict | list) else value


def _shown(value: Any, speaker: Any) -> str:
    if isinstance(value, dict):
        return one_line(
            ", ".join(f"{form} ({n:,})" for form, n in value.items() if form != speaker)
        )
    if isinstance(value, float):
        return f"{value:.0%}"
    return f"{value:,}" if isinstance(value, int) else one_line(value or "–")


def _aligned(cells: list[str], sizes: list[int], is_number: list[bool]) -> str:
    """After a cell that is too long, the row goes on in the next line."""
    line, position = "", 0
    for cell, size, is_right in zip(cells, sizes, is_number, strict=True):
        padding = " " * (size - cell_len(cell))
        if cell_len(cell) > size:
            padding = "\n" + " " * (position + size)
        line += (padding + cell if is_right else cell + padding) + _GAP
        position += size + len(_GAP)
    return line


def _wrapped(cell: str, indent: int, width: int) -> str:
    """Wrap the last cell under itself, or in lines of its own if too little room is left."""
    if indent + cell_len(cell) <= width or not cell:
        return cell
    if width - indent >= _MIN_LAST_WIDTH:
        return f"\n{' ' * indent}".join(wrap(cell, width - indent))
    return "".join(f"\n    {line}" for line in wrap(cell, max(width - 4, _MIN_LAST_WIDTH)))
