"""The one place where bytes become lines, and where errors get their file and line."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from sklearn_quote._files import FilePath

STANDARD_INPUT = "-"
NumberedLine = tuple[int, str]

# What "surrogateescape" makes of undecodable bytes, and the NULs of UTF-16 or binary files.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def name_of(path: FilePath) -> str:
    """Name a file as messages do."""
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def is_gzipped(path: FilePath) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def bad_line(path: FilePath, number: int, problem: object) -> ValueError:
    """Make the error for a problem on one line of a file."""
    return ValueError(f"{name_of(path)}, line {number}: {problem}")


@contextmanager
def blame_line(path: FilePath, number: int) -> Iterator[None]:
    """Put the file and line before any ValueError that the block raises."""
    try:
        yield
    except ValueError as error:
        raise bad_line(path, number, error) from None


def read_lines(
    path: FilePath, encoding: str = "utf-8", *, verbatim: bool = False
) -> Iterator[NumberedLine]:
    """Stream a file's lines with their ends, numbered from 1. A ``.gz`` file is unpacked.

    Unless `verbatim`, every line end becomes a line feed and byte order marks are dropped.
    """
    newline = "" if verbatim else None
    with io.TextIOWrapper(_open(path), encoding, "surrogateescape", newline) as lines:
        try:
            for number, line in enumerate(lines, 1):
                if found := _NOT_TEXT.search(line):
                    byte, name = ord(found[0]) & 0xFF, encoding.upper()
                    problem = f"byte 0x{byte:02X} is not {name} text; save the file as plain {name}"
                    raise bad_line(path, number, problem)
                yield number, line if verbatim else line.removeprefix("\ufeff")
        except (EOFError, UnicodeError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"{name_of(path)}: cannot be read: {error}") from None


def _open(path: FilePath) -> IO[bytes] | gzip.GzipFile:
    if path == STANDARD_INPUT:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    if is_gzipped(path):
        return gzip.open(path)
    return open(path, "rb")
