"""The records of a file in any format."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TextIO

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import BLOCK
from sklearn_quote.datasets._lines import (
    STANDARD_INPUT,
    look_ahead,
    numbered_lines,
    open_text,
    unreadable,
)
from sklearn_quote.datasets.articles._columns import Records
from sklearn_quote.datasets.articles._files import kind_of, plain_name
from sklearn_quote.datasets.articles._json import is_json_lines, json_lines_records, json_records
from sklearn_quote.datasets.articles.documents._reading import document_records, text_records
from sklearn_quote.datasets.articles.tables._delimited import SAMPLE_LINES, delimited_rows
from sklearn_quote.datasets.articles.tables._dialect import is_tab_separated
from sklearn_quote.datasets.articles.tables._header import table_records
from sklearn_quote.datasets.articles.tables._parquet import parquet_records
from sklearn_quote.datasets.articles.tables._sheets import workbook_tables

# Of the first lines, which tell JSON Lines from other JSON.
MAX_OPENING = 2**20
_JSON_START = re.compile(r'[\s\ufeff]*\[?\s*\{\s*("|$)')


class Options(NamedTuple):
    """The arguments of `read_articles` that say how to read."""

    text_column: str | None
    id_column: str | None
    encoding: str | None
    sheet: str | None
    header: int | None


class Table(NamedTuple):
    """Some records, and their kind: "json", "delimited", "typed" or "document"."""

    records: Records
    kind: str


def read_tables(path: FilePath, options: Options) -> Iterator[Table]:
    """Yield each table of a file, such as each of a workbook's sheets."""
    kind = kind_of(path) or "text"
    if kind == "excel":
        for records in workbook_tables(path, options.sheet, options.text_column, options.header):
            yield Table(records, "typed")
    elif kind == "parquet":
        yield Table(parquet_records(path), "typed")
    elif kind in ("text", "json", "delimited"):
        with open_text(path, options.encoding) as stream:
            yield _text_table(path, stream, kind, options)
    else:
        yield Table(document_records(path, kind, options.encoding), "document")


def _text_table(path: FilePath, stream: TextIO, kind: str, options: Options) -> Table:
    """A text file may turn out to hold JSON, a table or a download."""
    opening = _opening(stream)
    lines = numbered_lines(path, stream, opening)
    if kind == "json" or (kind == "text" and _JSON_START.match(opening)):
        is_named_lines = plain_name(path).suffix.lower() in (".jsonl", ".ndjson")
        is_laid_out = re.match(r"[\s\ufeff]*(\[\s*[{\"]|\{\s*\n\s+\")", opening)
        if is_json_lines(opening) or (is_named_lines and not is_laid_out):
            return Table(json_lines_records(path, lines, options.text_column), "json")
        return Table(
            json_records(path, _chunks(path, stream, opening), options.text_column), "json"
        )

    if kind == "text" and not (options.text_column and path == STANDARD_INPUT):
        first, lines = look_ahead(lines, SAMPLE_LINES)
        is_utf16 = stream.encoding.startswith("utf-16")
        if not is_tab_separated(path, [line for _, line in first], options.text_column, is_utf16):
            return Table(text_records(path, lines), "document")
    rows = delimited_rows(path, lines, options.text_column)
    return Table(table_records(rows, options.text_column, options.header), "delimited")


def _opening(stream: TextIO) -> str:
    """Read the first few lines that are not blank."""
    opening = ""
    with suppress(EOFError):  # the next reading will report it, after these lines
        while len(opening) < MAX_OPENING and opening.strip().count("\n") < 2:
            if not (line := stream.readline(MAX_OPENING)):
                break
            opening += line
    return opening


def _chunks(path: FilePath, stream: TextIO, opening: str) -> Iterator[str]:
    yield opening
    with unreadable(path):
        while chunk := stream.read(BLOCK):
            yield chunk
