"""The rows of CSV and TSV files."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import MAX_LINE, TOO_LONG, check_decoded
from sklearn_quote.datasets._lines import NumberedLine, bad_line, look_ahead, name_of
from sklearn_quote.datasets.articles._columns import SAMPLE_ROWS, Row, find_header

_DELIMITERS = ",;\t|"
# For a table of one column, in which commas are part of the text.
_NO_DELIMITER = "\x1f"
_SEP_LINE = re.compile(r'"?sep=([^\w"\n])"?[,;\t]*\n?', re.IGNORECASE)
# A comma before a space is more likely punctuation in a title than a delimiter.
_CELL_BORDER = re.compile(r"[;\t|]|,(?! )")
_SNIFFED_CHARACTERS = 2000


def delimited_rows(
    path: FilePath, lines: Iterator[NumberedLine], text_column: str | None
) -> Iterator[Row | ValueError]:
    """Stream the rows, with an error in place of each that is malformed."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    first, lines = look_ahead(_checked_for_length(path, lines), SAMPLE_ROWS)
    if first and (declared := _SEP_LINE.fullmatch(first[0][1])):
        return _rows(path, islice(lines, 1, None), declared[1])
    line_starts = [line[:_SNIFFED_CHARACTERS] for _, line in first]
    return _rows(path, lines, *_sniff(line_starts, text_column))


def _checked_for_length(path: FilePath, lines: Iterator[NumberedLine]) -> Iterator[NumberedLine]:
    """Raise a ValueError at a truncated line, since the start of the next row is then unknown."""
    for number, line in lines:
        if len(line) > MAX_LINE:
            raise bad_line(path, number, TOO_LONG)
        yield number, line


def _sniff(lines: list[str], text_column: str | None) -> tuple[str, bool]:
    """Find the delimiter, and whether spaces follow it.

    Only the header is used, because the punctuation of articles would be taken for delimiters.
    """
    lines = [line for line in lines if line.strip(f'{_DELIMITERS}" \n')]
    if not lines:
        return ",", False
    rough_rows = [_CELL_BORDER.split(line.replace('"', "")) for line in lines]
    header = lines[find_header(rough_rows, text_column)]
    try:
        dialect = csv.Sniffer().sniff(re.sub('"[^"]*"', "name", header), _DELIMITERS)
    except csv.Error:
        return _NO_DELIMITER, False
    return dialect.delimiter, dialect.skipinitialspace


def _rows(
    path: FilePath, lines: Iterator[NumberedLine], delimiter: str, is_spaced: bool = False
) -> Iterator[Row | ValueError]:
    row_lines: list[NumberedLine] = []  # The lines that the reader used for the current row.

    def recorded_lines() -> Iterator[str]:
        for number, line in lines:
            row_lines.append((number, line))
            yield line

    def row(number: int, cells: list[str]) -> Row | ValueError:
        try:
            check_decoded("".join(cells))
        except ValueError as error:
            return bad_line(path, number, error)
        return Row(f"{name_of(path)}, line {number}", cells)

    reader = csv.reader(
        recorded_lines(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True
    )
    while True:
        row_lines.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            start, end = row_lines[0][0], row_lines[-1][0]
            if sum(len(line) for _, line in row_lines) > MAX_LINE:
                raise bad_line(path, start, TOO_LONG) from None
            if delimiter in ("\t", _NO_DELIMITER):
                # Such files often use no quoting, so a leading quotation mark is part of the text.
                yield from (row(at, line.rstrip("\n").split(delimiter)) for at, line in row_lines)
            else:
                problem = f"the row's quotation marks do not pair up by line {end} ({error})"
                yield bad_line(path, start, f'{problem}; within a cell, write " as ""')
            continue
        if cells is None:
            return
        yield row(row_lines[0][0], cells)
