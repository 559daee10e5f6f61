"""Columns of strings, held as integer codes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count
from typing import Self, TypeVar

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import hash_packed, pack

NONE = "<none>"
Value = TypeVar("Value", bound=Hashable)


def intern(values: Iterable[Value]) -> tuple[Array, list[Value]]:
    """Number the distinct values as they appear, with no Python-level loop."""
    numbers: defaultdict[Value, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, values), dtype=np.int32), list(numbers)


class Vocabulary:
    """The strings that codes stand for. Code -1 is NONE: a missing value, or past an edge."""

    def __init__(self, values: Sequence[str]) -> None:
        self.values = values

    @cached_property
    def hashes(self) -> Array:
        return hash_packed(pack([*self.values, NONE]))

    @cached_property
    def strings(self) -> Array:
        return np.array([*self.values, NONE], dtype=object)


@cache
def _integers(low: int, high: int) -> Vocabulary:
    return Vocabulary([str(number) for number in range(low, high + 1)])


@dataclass(frozen=True)
class Column:
    """One string per row."""

    codes: Array
    vocabulary: Vocabulary

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        codes, values = intern(strings)
        return cls(codes, Vocabulary(values))

    @classmethod
    def clipped(cls, numbers: Array, high: int = 1, low: int = 0) -> Self:
        """Make a column of small integers or flags."""
        codes = np.minimum(np.maximum(numbers, low), high).astype(np.int32) - low
        return cls(codes, _integers(low, high))

    @classmethod
    def binned(cls, numbers: Array, edges: Sequence[float]) -> Self:
        """Make a column that says how many of the rising `edges` each number reaches."""
        return cls.clipped(np.searchsorted(edges, numbers, side="right"), len(edges))

    def __getitem__(self, rows: Array | slice) -> "Column":
        if isinstance(rows, np.ndarray) and rows.dtype != bool:
            return Column(self.codes.take(rows), self.vocabulary)  # faster than indexing
        return Column(self.codes[rows], self.vocabulary)

    def at(self, rows: Array) -> "Column":
        """Pick rows, where row -1 gives NONE."""
        return Column(np.append(self.codes, np.int32(-1)).take(rows), self.vocabulary)

    def map(self, function: Callable[[str], str]) -> "Column":
        """Transform each distinct value once."""
        recoded, values = intern(map(function, self.vocabulary.values))
        return Column(np.append(recoded, np.int32(-1)).take(self.codes), Vocabulary(values))

    def test(self, predicate: Callable[[str], object]) -> Array:
        """Flag the rows whose value passes, testing each distinct value once."""
        passes = np.fromiter(chain(map(predicate, self.vocabulary.values), [False]), dtype=bool)
        return passes.take(self.codes)

    def tolist(self) -> list[str]:
        return self.vocabulary.strings[self.codes].tolist()
