"""Decoding bytes into lines of text, from UTF-8, UTF-16 or Windows-1252."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from statistics import multimode
from typing import IO, Any

from sklearn_quote._core.quotation import MAX_CHARACTERS

# Fits the longest article as JSON, where one escaped character can take 12.
MAX_LINE = 13 * MAX_CHARACTERS
TOO_LONG = f"too long; the limit for one article is {MAX_CHARACTERS:,} characters"
_SAMPLE_CHARACTERS = 2**16
_SAMPLE_LINES = 9
# What "surrogateescape" makes of undecodable bytes, and the NULs of binary files.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def decode_lines(binary: Any, encoding: str | None, newline: str | None) -> Iterator[str]:
    """Stream the lines of a buffered file. Use `check_decoded` to detect a damaged one."""
    # The first bytes identify UTF-16, and UTF-8 with a byte order mark.
    detected = encoding or json.detect_encoding(binary.peek(4)[:4])
    codec = "utf-8" if detected == "utf-8-sig" else detected
    with io.TextIOWrapper(binary, codec, "surrogateescape", newline) as stream:
        lines = _truncated_lines(stream)
        yield from _with_windows_fallback(lines) if detected == "utf-8" and not encoding else lines


def check_decoded(text: str) -> None:
    """Raise a ValueError if `text` was cut short, or holds bytes that could not be decoded."""
    if len(text) > MAX_LINE:
        raise ValueError(TOO_LONG)
    if _may_be_damaged(text) and (found := _NOT_TEXT.search(text)):
        byte = ord(found[0]) & 0xFF
        raise ValueError(f"byte 0x{byte:02X} is not text in this file's encoding; save it as UTF-8")


def _may_be_damaged(text: str) -> bool:
    """This is several times faster than a search."""
    try:
        return b"\0" in text.encode()
    except UnicodeEncodeError:
        return True


def _truncated_lines(stream: IO[str]) -> Iterator[str]:
    """Stream lines, truncating any that is longer than MAX_LINE, to limit memory."""
    while line := stream.readline(MAX_LINE + 1):
        yield line
        while len(line) > MAX_LINE and not line.endswith(("\n", "\r")):
            line = stream.readline(MAX_LINE + 1)


def _with_windows_fallback(lines: Iterator[str]) -> Iterator[str]:
    """Stream UTF-8 lines, decoding them again as Windows-1252 if that is their encoding.

    The choice is made at the first line that is not ASCII, however late it comes.
    """
    sample: list[str] = []
    size = 0
    for line in lines:
        if not sample and line.isascii():
            yield line
            continue
        sample.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS:
            break
    # Vote over several lines, so that one damaged line cannot garble a whole file.
    non_ascii = [line for line in sample if not line.isascii()][:_SAMPLE_LINES]
    is_windows = multimode(map(_encoding_of, non_ascii)) == ["cp1252"]
    for line in chain(sample, lines):
        yield _bytes_of(line).decode("cp1252", "surrogateescape") if is_windows else line


def _encoding_of(line: str) -> str:
    if len(line) > MAX_LINE or not _NOT_TEXT.search(line):
        return "utf_8"
    from charset_normalizer import from_bytes

    # The threshold is disabled, or a short Portuguese line full of accents would count as noise.
    match = from_bytes(_bytes_of(line), cp_isolation=["utf_8", "cp1252"], threshold=1e9).best()
    return match.encoding if match else "utf_8"


def _bytes_of(line: str) -> bytes:
    return line.encode("utf-8", "surrogateescape")
