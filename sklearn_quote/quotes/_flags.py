"""Searching and shifting arrays that have a flag for each word."""

import numpy as np

from sklearn_quote._core.samples import Array


def previous(flags: Array) -> Array:
    """Give each word the flag of the previous word, even in another article."""
    return np.append(False, flags)[:-1]


def following(flags: Array) -> Array:
    """Give each word the flag of the following word, even in another article."""
    return np.append(flags, False)[1:]


def next_flagged(flags: Array, rows: Array) -> Array:
    """Find the first flagged word at or after each row, or else the number of words."""
    flagged = np.append(np.flatnonzero(flags), len(flags))
    return flagged.repeat(np.diff(flagged, prepend=-1)).take(rows, mode="clip")


def last_flagged(flags: Array) -> Array:
    """Find the last flagged word at or before each word, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))
