"""Cutting texts into windows that an encoder can read at once."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array

# In subwords. A core with its context on both sides stays within an encoder's 512.
USUAL_SIZE, MAX_CORE, CONTEXT = 128, 320, 90


class Cut(IntEnum):
    """The places where a window may end, from the best. A quotation is taken not to cross FREE."""

    FREE = 0
    PARAGRAPH = 1
    SENTENCE = 2
    WORD = 3


class Window(NamedTuple):
    """The words that the encoder reads together. Each word is in the core of one window."""

    start: int
    core_start: int
    core_end: int
    end: int


def windows(positions: Array, cuts: Array, texts: Array, size: int = USUAL_SIZE) -> list[Window]:
    """Cover each text with windows of about `size` subwords.

    `positions` has the subword at which each word begins, and then their number. `cuts` has the
    `Cut` before each word, and `texts` the offsets of the texts in words.
    """
    cuts = np.append(cuts, Cut.FREE)
    cuts[texts] = Cut.FREE
    found = []
    for first, stop in zip(texts[:-1].tolist(), texts[1:].tolist(), strict=True):
        for start, end in _cores(positions, cuts, first, stop, size):
            low, high = start, end
            if cuts[start] != Cut.FREE:
                low = max(positions.searchsorted(positions[start] - CONTEXT), first)
            if cuts[end] != Cut.FREE:
                high = min(positions.searchsorted(positions[end] + CONTEXT, "right") - 1, stop)
            found.append(Window(int(low), start, end, int(high)))
    return found


def _cores(
    positions: Array, cuts: Array, start: int, stop: int, size: int
) -> Iterator[tuple[int, int]]:
    """End each core at the best kind of cut within reach: the first past `size`, or the last."""
    while start < stop:
        furthest = positions.searchsorted(positions[start] + MAX_CORE, side="right") - 1
        ends = np.arange(start + 1, min(max(furthest, start + 1), stop) + 1)
        ends = ends[cuts[ends] == cuts[ends].min()]
        end = ends[-1]
        if cuts[end] == Cut.FREE:  # other cuts cost context, so they come as late as they can
            end = ends[min(positions[ends].searchsorted(positions[start] + size), len(ends) - 1)]
        yield start, int(end)
        start = int(end)
