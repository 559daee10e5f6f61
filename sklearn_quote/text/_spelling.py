"""Comparing the spellings of names."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=2**16)
def unaccented(word: str) -> str:
    """Drop a word's accents, which one article may both write and leave out."""
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def abbreviates(short: str, full: str) -> bool:
    """Tell whether a word starts as a name does, and takes its other letters from it in order."""
    letters = [c for c in unaccented(short.lower()).partition("-")[0] if c.isalpha()]
    remaining = iter(unaccented(full.lower()))
    return letters[:1] == [next(remaining)] and all(c in remaining for c in letters[1:])
