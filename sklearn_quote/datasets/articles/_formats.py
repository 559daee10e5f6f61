"""The records of a file in any format."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TextIO

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import MAX_CHARACTERS
from sklearn_quote.datasets._decoding import BLOCK, MAX_LINE, TOO_LONG, check_decoded
from sklearn_quote.datasets._lines import (
    STANDARD_INPUT,
    NumberedLine,
    bad_line,
    look_ahead,
    name_of,
    numbered_lines,
    open_bytes,
    open_text,
    unchecked_lines,
    unreadable,
)
from sklearn_quote.datasets.articles._columns import Record, Records
from sklearn_quote.datasets.articles._files import kind_of, plain_name
from sklearn_quote.datasets.articles._json import is_json_lines, json_lines_records, json_records
from sklearn_quote.datasets.articles._markup import html_text
from sklearn_quote.datasets.articles.documents import _factiva, _mail, _nexis, _office, _pages
from sklearn_quote.datasets.articles.documents._exports import Fields, unwrapped
from sklearn_quote.datasets.articles.tables._delimited import SAMPLE_LINES, delimited_rows
from sklearn_quote.datasets.articles.tables._dialect import is_tab_separated
from sklearn_quote.datasets.articles.tables._header import table_records
from sklearn_quote.datasets.articles.tables._parquet import parquet_records
from sklearn_quote.datasets.articles.tables._sheets import workbook_tables

# Of a file that must be held whole.
MAX_DOCUMENT_BYTES = 200_000_000
_PARAGRAPH_READERS = {
    "word": _office.word_paragraphs,
    "rtf": _office.rtf_paragraphs,
    "pdf": _office.pdf_paragraphs,
}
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
        yield Table(_document_records(path, kind, options.encoding), "document")


def _text_table(path: FilePath, stream: TextIO, kind: str, options: Options) -> Table:
    """A text file may turn out to hold JSON, a table or a download."""
    opening = _opening(stream)
    lines = numbered_lines(path, stream, opening)
    if kind == "json" or (kind == "text" and _JSON_START.match(opening)):
        is_named_lines = plain_name(path).suffix.lower() in (".jsonl", ".ndjson")
        is_laid_out = re.match(r"[\s\ufeff]*(\[|\{\s*\n\s+\")", opening)
        if is_json_lines(opening) or (is_named_lines and not is_laid_out):
            return Table(json_lines_records(path, lines, options.text_column), "json")
        return Table(
            json_records(path, _chunks(path, stream, opening), options.text_column), "json"
        )

    if kind == "text" and not (options.text_column and path == STANDARD_INPUT):
        first, lines = look_ahead(lines, SAMPLE_LINES)
        is_utf16 = stream.encoding.startswith("utf-16")
        if not is_tab_separated([line for _, line in first], options.text_column, is_utf16):
            return Table(_plain_records(path, lines), "document")
    rows = delimited_rows(path, lines, options.text_column)
    return Table(table_records(rows, options.text_column, options.header), "delimited")


def _opening(stream: TextIO) -> str:
    """Read the first few lines that are not blank, and no more than a block."""
    opening = ""
    with suppress(EOFError):  # the next reading will report it, after these lines
        while len(opening) < BLOCK and opening.strip().count("\n") < 2:
            if not (line := stream.readline(BLOCK)):
                break
            opening += line
    return opening


def _chunks(path: FilePath, stream: TextIO, opening: str) -> Iterator[str]:
    yield opening
    with unreadable(path):
        while chunk := stream.read(BLOCK):
            yield chunk


def _plain_records(path: FilePath, lines: Iterator[NumberedLine]) -> Records:
    text = _whole_text(path, lines, may_be_download=True)
    # A download marks its paragraphs by empty lines, and centres its headings.
    paragraphs = [each.strip("\n") for each in re.split(r"\n\s*\n", text) if each.strip()]
    found = _download_articles(paragraphs) or _download_articles(
        list(filter(str.strip, text.split("\n")))
    )
    return _records(path, found or [{"text": text}])


def _document_records(path: FilePath, kind: str, encoding: str | None) -> Records:
    if kind == "page":
        return _page_records(path, _whole_text(path, unchecked_lines(path, encoding)))
    with unreadable(path), open_bytes(path) as file:
        content = file.read(MAX_DOCUMENT_BYTES + 1)
    if len(content) > MAX_DOCUMENT_BYTES:
        raise ValueError(
            f"{name_of(path)}: the limit for such a file is {MAX_DOCUMENT_BYTES // 10**6} MB"
        )
    if kind == "saved page":
        return _page_records(path, _mail.saved_page(path, content, encoding))
    if kind in ("mail", "mailbox"):
        reader = _mail.mail_records if kind == "mail" else _mail.mailbox_records
        return reader(path, content, encoding)
    paragraphs = [each.strip() for each in _PARAGRAPH_READERS[kind](path, content) if each.strip()]
    text = "\n\n".join(map(unwrapped, paragraphs) if kind == "pdf" else paragraphs)
    return _records(path, _download_articles(paragraphs) or [{"text": text}])


def _page_records(path: FilePath, page: str) -> Records:
    if _factiva.is_factiva_page(page):
        return _records(path, _factiva.page_articles(path, page))
    # The older LexisNexis also saved its downloads as web pages.
    if re.search(r"(?i)\d+ (of|von|de) \d+", page) and (
        found := _nexis.nexis_articles(html_text(page).split("\n\n"))
    ):
        return _records(path, found)
    return _records(path, [_pages.page_fields(path, page)])


def _download_articles(paragraphs: list[str]) -> list[Fields] | None:
    return _nexis.nexis_articles(paragraphs) or _factiva.paragraph_articles(paragraphs)


def _records(path: FilePath, articles: list[Fields]) -> Records:
    for number, fields in enumerate(articles, 1):
        yield Record(
            f"{name_of(path)}, article {number}" if articles[1:] else name_of(path), fields
        )


def _whole_text(
    path: FilePath, lines: Iterator[NumberedLine], may_be_download: bool = False
) -> str:
    """Join the lines. A plain text may be longer than one article only if it is a download."""
    pieces, size, limit = [], 0, MAX_CHARACTERS if may_be_download else MAX_LINE
    for number, line in lines:
        pieces.append(line)
        size += len(line)
        if size > limit and limit < MAX_LINE and _nexis.DOCUMENT_NUMBER.search("".join(pieces)):
            limit = MAX_LINE
        try:
            if size > limit:
                raise ValueError(
                    TOO_LONG if limit < MAX_LINE else f"too long; the limit is {limit:,} characters"
                )
            check_decoded(line)
        except ValueError as error:
            raise bad_line(path, number, error) from None
    return "".join(pieces)
