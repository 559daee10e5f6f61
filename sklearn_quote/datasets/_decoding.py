"""Decoding bytes into text, from UTF-8, UTF-16 or Windows-1252."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, TextIO

from sklearn_quote._core.quotation import MAX_CHARACTERS

# Fits the longest article as JSON, where one escaped character can take 12.
MAX_LINE = 13 * MAX_CHARACTERS
TOO_LONG = f"too long; the limit for one article is {MAX_CHARACTERS:,} characters"
BLOCK = 2**16
# What "surrogateescape" makes of undecodable bytes, and the NULs of binary files.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_NOT_ASCII = bytes(range(128, 256))


def decoded(binary: Any, encoding: str | None, newline: str | None = None) -> TextIO:
    """Wrap a buffered file. Use `check_decoded` to detect the bytes that did not fit."""
    return io.TextIOWrapper(binary, encoding or _encoding_of(binary), "surrogateescape", newline)


def check_decoded(text: str) -> None:
    """Raise a ValueError if `text` was cut short, or holds bytes that could not be decoded."""
    if len(text) > MAX_LINE:
        raise ValueError(TOO_LONG)
    if _may_be_damaged(text) and (found := _NOT_TEXT.search(text)):
        byte = ord(found[0]) & 0xFF
        raise ValueError(f"byte 0x{byte:02X} is not text in this file's encoding; save it as UTF-8")


def lines_of(stream: IO[str]) -> Iterator[str]:
    """Stream lines, truncating any that is longer than MAX_LINE, to limit memory."""
    while line := stream.readline(MAX_LINE + 1):
        yield line
        while len(line) > MAX_LINE and not line.endswith(("\n", "\r")):
            line = stream.readline(MAX_LINE + 1)


def _encoding_of(binary: Any) -> str:
    # The first bytes settle UTF-16, and UTF-8 with a byte order mark, which some readers keep.
    by_start = json.detect_encoding(binary.peek(4)[:4])
    if by_start != "utf-8" or not (sample := _telling_line(binary)):
        return by_start.removesuffix("-sig")
    from charset_normalizer import from_bytes

    # The threshold is disabled, or a short Portuguese line full of accents would count as noise.
    matches = from_bytes(sample, cp_isolation=["utf_8", "cp1252"], threshold=1e9)
    # Valid UTF-8 is hardly ever Windows-1252, however odd its characters look.
    return "cp1252" if [match.encoding for match in matches] == ["cp1252"] else "utf-8"


def _telling_line(binary: Any) -> bytes:
    """Take a typical line that is not ASCII, from the first block that has any."""
    if binary.seekable():
        start, block = binary.tell(), b""
        with suppress(EOFError):  # reading will report it, after the lines before it
            while (block := binary.read1(BLOCK)) and block.isascii():
                pass
            block += binary.read1(BLOCK)
        binary.seek(start)
    else:
        block = binary.peek(BLOCK)
    if block.isascii():
        return b""
    if len(block) >= BLOCK or not binary.seekable():
        block = block.rstrip(_NOT_ASCII)  # it may end within a character
    # The middle one by its damage, so that one bad line cannot garble a whole file.
    lines = sorted((line for line in block.splitlines() if not line.isascii()), key=_n_bad_bytes)
    return lines[(len(lines) - 1) // 2] if lines else b""


def _n_bad_bytes(line: bytes) -> int:
    return len(line) - len(line.decode(errors="ignore").encode())


def _may_be_damaged(text: str) -> bool:
    """This is several times faster than a search."""
    try:
        return b"\0" in text.encode()
    except UnicodeEncodeError:
        return True
