"""Reading JSON a value at a time, so that a large array is never held whole."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import MAX_LINE, TOO_LONG
from sklearn_quote.datasets._jsonl import DECODER
from sklearn_quote.datasets._lines import bad_line, name_of

# An object that is larger than this is searched for its array, and not decoded whole.
MAX_WHOLE_OBJECT = 2**20
_LOOK_AHEAD = 1024
_OPENS_OBJECTS = re.compile(r"(\[\s*)?\{")
_SPACE = re.compile(r"[\s\ufeff]*")


class JsonStream:
    """Decodes one value at a time from chunks of text, and knows its line."""

    def __init__(self, path: FilePath, chunks: Iterator[str]) -> None:
        self._path, self._chunks = path, chunks
        self._text, self._position, self._line = "", 0, 1

    def place(self) -> str:
        self.peek()
        return f"{name_of(self._path)}, line {self._line}"

    def error(self, problem: str) -> ValueError:
        return bad_line(self._path, self._line, f"{problem}; the rest of the file is not read")

    def peek(self) -> str:
        """Return the next character that is no space, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._position)
            self._advance(space.end() if space else self._position)
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def take(self, expected: str) -> None:
        if self.peek() != expected:
            raise self.error(f"invalid JSON (expected {expected!r})")
        self._advance(self._position + 1)

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each item of an array or an object. The caller must read it."""
        self.take(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.take(",")
        self.take(closing)

    def opens_objects(self) -> bool:
        """Tell whether the next value is an object, or an array that starts with one."""
        self.peek()
        if len(self._text) - self._position < _LOOK_AHEAD:
            self._read_more()
        return bool(_OPENS_OBJECTS.match(self._text, self._position))

    def is_small(self) -> bool:
        return self._decoded(MAX_WHOLE_OBJECT) is not None

    def value(self) -> tuple[Any, str]:
        """Return the next value, and its JSON."""
        if (found := self._decoded(MAX_LINE)) is None:
            raise self.error(TOO_LONG)
        value, end = found
        source = self._text[self._position : end]
        self._advance(end)
        return value, source

    def _decoded(self, limit: int) -> tuple[Any, int] | None:
        """Decode the next value and find its end, unless it has more than `limit` characters."""
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._position)
                # A number may go on in the next chunk.
                if end < len(self._text) - 2 or not self._read_more():
                    return value, end
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 12
                if is_cut and len(self._text) - self._position > limit:
                    return None
                if not (is_cut and self._read_more()):
                    self._advance(error.pos)
                    raise self.error(f"invalid JSON ({error.msg})") from None
            except (RecursionError, ValueError) as error:
                raise self.error(f"invalid JSON ({error})") from None

    def _read_more(self) -> bool:
        """Double what is held, so that a long value is decoded only a few times."""
        pieces, size = [self._text[self._position :]], 0
        for chunk in self._chunks:
            pieces.append(chunk)
            size += len(chunk)
            if size > len(pieces[0]):
                break
        if size:
            self._text, self._position = "".join(pieces), 0
        return size > 0

    def _advance(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position
