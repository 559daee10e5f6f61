"""Finding the files under a path, and reading the records of a file in any format."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import MAX_CHARACTERS
from sklearn_quote.datasets._decoding import MAX_LINE, TOO_LONG, check_decoded
from sklearn_quote.datasets._jsonl import parse_object
from sklearn_quote.datasets._lines import (
    STANDARD_INPUT,
    NumberedLine,
    bad_line,
    errors_at_line,
    name_of,
    unchecked_lines,
)
from sklearn_quote.datasets.articles._columns import Record, table_records
from sklearn_quote.datasets.articles._delimited import delimited_rows
from sklearn_quote.datasets.articles._extras import excel_sheets, page_text, parquet_records

Records = Iterator[Record | ValueError]

_FORMATS = {
    **dict.fromkeys(["", ".txt", ".text", ".md"], "text"),
    **dict.fromkeys([".jsonl", ".json", ".ndjson"], "json"),
    **dict.fromkeys([".csv", ".tsv", ".tab"], "delimited"),
    **dict.fromkeys([".xlsx", ".xlsm"], "excel"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "page"),
}
# Refused by name, or some would be read as plain text, with their markup as the article.
_UNSUPPORTED_SUFFIXES = {
    ".doc",
    ".docx",
    ".mhtml",
    ".ods",
    ".odt",
    ".pdf",
    ".rtf",
    ".xls",
    ".xml",
    ".zip",
}
# Hidden files, Office's lock files, and what Windows and macOS leave in folders.
_HIDDEN = re.compile(r"\.|~\$|(thumbs\.db|desktop\.ini|__macosx)$", re.IGNORECASE)
_JSON_START = re.compile(r'\s*\[?\s*\{\s*("|$)')


def plain_name(path: FilePath) -> Path:
    """Return a file's path without its ``.gz``."""
    name = Path("stdin" if path == STANDARD_INPUT else path)
    return name.with_suffix("") if name.suffix.lower() == ".gz" else name


def find_files(path: FilePath) -> Iterator[FilePath | ValueError]:
    """Yield a file, or those of a folder in order, with an error for each that is unsupported."""
    if path != STANDARD_INPUT and os.path.isdir(path):
        yield from _files_under(Path(path), frozenset())
    else:
        yield (
            _unsupported(path) if plain_name(path).suffix.lower() in _UNSUPPORTED_SUFFIXES else path
        )


def read_tables(
    path: FilePath, text_column: str | None, encoding: str | None
) -> Iterator[tuple[Records, str]]:
    """Yield the records of each table in a file, such as an Excel sheet, with their format."""
    kind = _FORMATS.get(plain_name(path).suffix.lower(), "text")
    if kind == "excel":
        yield from ((table_records(rows, text_column), kind) for rows in excel_sheets(path))
    elif kind == "parquet":
        yield parquet_records(path), kind
    elif kind == "page":
        page = _whole_text(path, unchecked_lines(path, encoding), MAX_LINE)
        yield _one_record(path, page_text(path, page)), "text"
    else:
        first_line, lines = _peek(unchecked_lines(path, encoding))
        if kind == "json" or (kind == "text" and _JSON_START.match(first_line)):
            yield _json_records(path, lines), "json"
        elif kind == "delimited" or (text_column and path == STANDARD_INPUT):
            yield table_records(delimited_rows(path, lines, text_column), text_column), "delimited"
        else:
            yield _one_record(path, _whole_text(path, lines, MAX_CHARACTERS)), kind


def _files_under(folder: Path, ancestors: frozenset[Path]) -> Iterator[FilePath | ValueError]:
    if folder.resolve() in ancestors:  # A symbolic link to a parent folder.
        return
    try:
        names = sorted(name for name in os.listdir(folder) if not _HIDDEN.match(name))
    except OSError as error:
        yield ValueError(f"{folder}: {error.strerror}")
        return
    for path in map(folder.joinpath, names):
        if os.path.isdir(path):
            yield from _files_under(path, ancestors | {folder.resolve()})
        elif os.path.isfile(path) and plain_name(path).suffix.lower() in _FORMATS:
            yield path
        else:
            yield _unsupported(path)


def _unsupported(path: FilePath) -> ValueError:
    kinds = ".txt, .jsonl, .csv, .tsv, .xlsx, .parquet or .html"
    return ValueError(f"{name_of(path)}: cannot read this kind of file; save it as {kinds}")


def _peek(lines: Iterator[NumberedLine]) -> tuple[str, Iterator[NumberedLine]]:
    """Return the first line that is not blank, and all the lines again."""
    seen, size = [], 0
    for number, line in lines:
        seen.append((number, line))
        size += len(line)
        if line.strip() or size > MAX_CHARACTERS:
            return line, chain(seen, lines)
    return "", iter(seen)


def _json_records(path: FilePath, lines: Iterator[NumberedLine]) -> Records:
    for number, line in lines:
        if line.strip():
            try:
                check_decoded(line)
                yield Record(f"{name_of(path)}, line {number}", parse_object(line))
            except ValueError as error:
                yield bad_line(path, number, error)


def _whole_text(path: FilePath, lines: Iterator[NumberedLine], limit: int) -> str:
    pieces, size = [], 0
    for number, line in lines:
        size += len(line)
        with errors_at_line(path, number):
            if size > limit:
                raise ValueError(TOO_LONG)
            check_decoded(line)
        pieces.append(line)
    return "".join(pieces)


def _one_record(path: FilePath, text: str) -> Records:
    yield Record(name_of(path), {"text": text})
