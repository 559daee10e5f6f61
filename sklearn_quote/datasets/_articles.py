"""Unlabelled articles, streamed from plain text or JSON Lines."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from sklearn_quote._files import FilePath
from sklearn_quote.datasets._jsonl import parse_records
from sklearn_quote.datasets._lines import STANDARD_INPUT, NumberedLine, read_lines

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
# Some of these would pass for plain text, and their markup for the article.
_UNREAD_SUFFIXES = {".csv", ".docx", ".htm", ".html", ".parquet", ".pdf", ".rtf", ".tsv", ".xlsx"}
_JSON_START = re.compile(r'\s*\[?\s*\{\s*("|$)')


class Article(NamedTuple):
    """A text, its `id`, and the other fields of its record. All are JSON values."""

    id: Any
    text: str
    extra: Mapping[str, Any] = {}


def read_articles(path: FilePath) -> Iterator[Article]:
    """Stream the articles of a JSON Lines file, or the one article of a text file.

    A file is JSON Lines if its name says so or it starts like a JSON object.
    """
    name = Path("stdin" if path == STANDARD_INPUT else path)
    if name.suffix.lower() == ".gz":
        name = name.with_suffix("")
    if name.suffix.lower() in _UNREAD_SUFFIXES:
        raise ValueError(f"{path}: cannot read {name.suffix} files; give plain text or JSON Lines")

    opening, lines = _peek(read_lines(path))
    if name.suffix.lower() in _JSON_SUFFIXES or _JSON_START.match(opening):
        yield from _json_articles(path, name.stem, lines)
    else:
        yield Article(name.stem, "".join(line for _, line in lines))


def _peek(lines: Iterator[NumberedLine]) -> tuple[str, Iterator[NumberedLine]]:
    """Return the first line that is not blank, and all the lines again."""
    seen = []
    for number, line in lines:
        seen.append((number, line))
        if line.strip():
            return line, chain(seen, lines)
    return "", iter(seen)


def _json_articles(path: FilePath, stem: str, lines: Iterator[NumberedLine]) -> Iterator[Article]:
    filled = ((number, line) for number, line in lines if line.strip())
    first_two = list(islice(filled, 2))
    for position, (_, record) in enumerate(parse_records(path, chain(first_two, filled)), 1):
        identifier = record.get("id")
        if identifier is None:
            identifier = f"{stem}-{position}" if len(first_two) > 1 else stem
        yield Article(identifier, record["text"])
