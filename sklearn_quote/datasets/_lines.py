"""Files as numbered lines, and errors that name their file and line."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any, TextIO, TypeVar

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import BLOCK, check_decoded, decoded, lines_of
from sklearn_quote.datasets._zip import ZipMember

STANDARD_INPUT = "-"
NumberedLine = tuple[int, str]
Item = TypeVar("Item")


def name_of(path: FilePath) -> str:
    """Return the name that messages use for a file."""
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def is_gzipped(path: FilePath) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def bad_line(path: FilePath, number: int, problem: object) -> ValueError:
    """Make the error for a problem on one line of a file."""
    return ValueError(f"{name_of(path)}, line {number}: {problem}")


@contextmanager
def errors_at_line(path: FilePath, number: int) -> Iterator[None]:
    """Add the file and line to the message of any ValueError that the block raises."""
    try:
        yield
    except ValueError as error:
        raise bad_line(path, number, error) from None


def read_lines(
    path: FilePath, encoding: str | None = None, *, verbatim: bool = False
) -> Iterator[NumberedLine]:
    """Stream a file's lines with their ends, numbered from 1. A ``.gz`` file is unpacked.

    Unless `verbatim`, every line end becomes a line feed and byte order marks are dropped.
    """
    for number, line in unchecked_lines(path, encoding, verbatim=verbatim):
        try:
            check_decoded(line)
        except ValueError as error:
            raise bad_line(path, number, error) from None
        yield number, line


def unchecked_lines(
    path: FilePath, encoding: str | None = None, *, verbatim: bool = False
) -> Iterator[NumberedLine]:
    """Stream as `read_lines` does, but also yield damaged lines, for a caller that skips them."""
    with open_text(path, encoding, newline="" if verbatim else None) as stream:
        yield from enumerate(lines_of(stream), 1) if verbatim else numbered_lines(path, stream)


def numbered_lines(path: FilePath, stream: IO[str], opening: str = "") -> Iterator[NumberedLine]:
    """Stream the lines without byte order marks. `opening` is what was already read."""
    with unreadable(path):
        if opening and not opening.endswith("\n"):
            opening += next(lines_of(stream), "")
        lines = chain(io.StringIO(opening), lines_of(stream))
        for number, line in enumerate(lines, 1):
            yield number, line.removeprefix("\ufeff")


@contextmanager
def open_text(path: FilePath, encoding: str | None, newline: str | None = None) -> Iterator[TextIO]:
    with open_bytes(path) as binary, unreadable(path), decoded(binary, encoding, newline) as stream:
        yield stream


@contextmanager
def unreadable(path: FilePath) -> Iterator[None]:
    """Name the file in the errors of unpacking and decoding."""
    try:
        yield
    except (EOFError, LookupError, UnicodeError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{name_of(path)}: cannot be read: {error}") from None


def look_ahead(items: Iterator[Item], count: int) -> tuple[list[Item], Iterator[Item]]:
    """Return the first `count` items, and an iterator over all the items, including those.

    If reading ahead raises a ValueError, the iterator raises it after the items before it.
    """
    first: list[Item] = []
    try:
        first.extend(islice(items, count))
    except ValueError as error:
        if not first:
            raise
        items = _raising_iterator(error)
    return first, chain(first, items)


def _raising_iterator(error: ValueError) -> Iterator[Any]:
    yield from ()
    raise error


@contextmanager
def open_bytes(path: FilePath) -> Iterator[Any]:
    with _open_packed(path) as file, gzip.open(file) if is_gzipped(path) else file as unpacked:
        yield unpacked


def _open_packed(path: FilePath) -> IO[bytes]:
    if isinstance(path, ZipMember):
        return path.open()
    if path == STANDARD_INPUT:
        return open(sys.stdin.fileno(), "rb", BLOCK, closefd=False)
    return open(path, "rb", BLOCK)
