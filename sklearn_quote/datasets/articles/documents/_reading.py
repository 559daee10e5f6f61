"""The records of a file that is read whole: a text, a document, a page or a download."""

import re
import warnings
from collections.abc import Iterator

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import MAX_CHARACTERS
from sklearn_quote.datasets._decoding import MAX_LINE, TOO_LONG, check_decoded
from sklearn_quote.datasets._lines import (
    NumberedLine,
    bad_line,
    name_of,
    open_bytes,
    unchecked_lines,
    unreadable,
)
from sklearn_quote.datasets.articles._columns import Record, Records
from sklearn_quote.datasets.articles._markup import html_text
from sklearn_quote.datasets.articles.documents import _factiva, _mail, _nexis, _office, _pages
from sklearn_quote.datasets.articles.documents._exports import Fields, joined_lines

MAX_DOCUMENT_BYTES = 200_000_000
_USUAL_ENCODING = re.compile(r"(?i)utf-?(8|16)|(us-)?ascii|iso-8859-1|windows-1252|latin-?1")
_PARAGRAPH_READERS = {
    "word": _office.word_paragraphs,
    "rtf": _office.rtf_paragraphs,
    "pdf": _office.pdf_paragraphs,
}


def text_records(path: FilePath, lines: Iterator[NumberedLine]) -> Records:
    text = _whole_text(path, lines)
    # A download parts its paragraphs by empty lines, or has one a line.
    separator = r"\n\s*\n" if "\n\n" in text else "\n"
    paragraphs = [each.strip("\n") for each in re.split(separator, text) if each.strip()]
    if articles := _download_articles(paragraphs):
        return _records(path, articles)
    if len(text) > MAX_CHARACTERS:
        raise bad_line(path, text.count("\n", 0, MAX_CHARACTERS) + 1, TOO_LONG)
    return _records(path, [{"text": text}])


def document_records(path: FilePath, kind: str, encoding: str | None) -> Records:
    if kind == "page":
        page = _whole_text(path, unchecked_lines(path, encoding))
        if encoding is None:
            _warn_of_other_encoding(path, page)
        return _page_records(path, page)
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
    text = "\n\n".join(map(joined_lines, paragraphs) if kind == "pdf" else paragraphs)
    return _records(path, _download_articles(paragraphs) or [{"text": text}])


def _warn_of_other_encoding(path: FilePath, page: str) -> None:
    declared = re.search(r"""(?i)<meta[^>]*charset=["']?([\w-]+)""", page[:4096])
    if declared and not page.isascii() and not _USUAL_ENCODING.fullmatch(declared[1]):
        message = (
            f"{name_of(path)} says that it is in {declared[1]}; if so, give that as --encoding"
        )
        warnings.warn(message, stacklevel=2)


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


def _whole_text(path: FilePath, lines: Iterator[NumberedLine]) -> str:
    pieces, size = [], 0
    for number, line in lines:
        pieces.append(line)
        size += len(line)
        try:
            check_decoded(line)
        except ValueError as error:
            raise bad_line(path, number, error) from None
        if size > MAX_LINE:
            raise bad_line(path, number, f"{TOO_LONG}, and for a file of several {MAX_LINE:,}")
    return "".join(pieces)
