"""The words of many short texts as numbers, computed at once, which is far faster than a regex."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote.archive._vocabulary import folded

_SEPARATOR, _ACCENT = 0, 1
_LAST_CODE = 0xFFFF  # it is a separator, and stands for the emoji and rare letters above it
_FIRST_UNSPACED, _LAST_UNSPACED = 0x3040, 0x9FFF  # each Chinese or Japanese letter is a word
_BY_POSITION = np.random.default_rng(0).integers(2**32, size=32, dtype=np.uint32)


class HashedWords(NamedTuple):
    """Each word's hash, whether it starts with a digit, and the texts' offsets in words."""

    hashes: Array
    is_number: Array
    offsets: Array


def hash_words(texts: Sequence[str]) -> HashedWords:
    """Split texts at whatever is no letter or digit. Letter case and accents change no hash."""
    joined = " ".join([*texts, ""]).encode("utf-32-le", "surrogatepass")
    letters = _plain_letters().take(np.frombuffer(joined, dtype=np.uint32), mode="clip")
    text_offsets = offsets_of([len(text) + 1 for text in texts])
    if len(accents := np.flatnonzero(letters == _ACCENT)):
        letters, text_offsets = (
            np.delete(letters, accents),
            text_offsets - accents.searchsorted(text_offsets),
        )

    is_unspaced = (letters >= _FIRST_UNSPACED) & (letters <= _LAST_UNSPACED)
    follows_break = np.roll((letters == _SEPARATOR) | is_unspaced, 1)
    starts = np.flatnonzero((letters != _SEPARATOR) & (follows_break | is_unspaced))
    first_letters, bounds = letters[starts], np.append(starts, len(letters))
    # The separators after a word are 0, and add nothing to its sum.
    positions = np.arange(bounds[0], len(letters)) - np.repeat(starts, np.diff(bounds))
    terms = letters[bounds[0] :] * _BY_POSITION.take(positions, mode="clip")
    return HashedWords(
        hashes=np.add.reduceat(terms, starts - bounds[0], dtype=np.uint32),
        is_number=(first_letters >= ord("0")) & (first_letters <= ord("9")),
        offsets=starts.searchsorted(text_offsets),
    )


@cache
def _plain_letters() -> Array:
    """Map each code point to that of its plain letter, or to `_SEPARATOR` or `_ACCENT`."""

    def plain(character: str) -> int:
        if unicodedata.category(character)[0] not in "LNM":
            return _SEPARATOR
        form = folded(character)
        if not form:
            return _ACCENT
        return ord(form if len(form) == 1 else character.lower()[0])

    return np.array([plain(chr(code)) for code in range(_LAST_CODE + 1)], dtype=np.uint32)
