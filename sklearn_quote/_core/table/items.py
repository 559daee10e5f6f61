"""Feature dicts, as sklearn-crfsuite takes them, in compressed rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, repeat
from operator import itemgetter
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote._core.table.columns import Column, Vocabulary, intern
from sklearn_quote._core.table.hashing import append_values
from sklearn_quote._core.table.pairs import FoundVectors, number_pairs
from sklearn_quote._core.table.values import Item


@dataclass(frozen=True)
class Items:
    """The (key, value) pairs of each row, as codes into the list of distinct pairs.

    A value is a string, a number, a boolean, or None where it is missing.
    """

    offsets: Array
    codes: Array
    distinct: list[Item]

    @classmethod
    def of(cls, rows: list[Any]) -> tuple[Self, FoundVectors]:
        """Encode rows. Their vectors come apart, and each leaves the value True in its place."""
        offsets, codes, distinct, vectors = number_pairs(rows)
        return cls(offsets, codes, distinct), vectors

    @classmethod
    def blank(cls, n_rows: int) -> Self:
        return cls(np.zeros(n_rows + 1, dtype=np.int64), np.empty(0, dtype=np.int32), [])

    @classmethod
    def joined(cls, parts: Sequence["Items"]) -> Self:
        """Give each row the items that it has in each of `parts`."""
        offsets = offsets_of(sum(np.diff(part.offsets) for part in parts))
        codes, distinct = np.empty(offsets[-1], dtype=np.int32), list[Item]()
        starts = offsets[:-1]
        for part in parts:
            ends = starts + np.diff(part.offsets)
            codes[ranges(starts, ends)[0]] = part.codes + len(distinct)
            starts, distinct = ends, distinct + part.distinct
        return cls(offsets, codes, distinct)

    @classmethod
    def of_numbers(cls, columns: Mapping[str, Array]) -> Self:
        """Make rows that all have the same numeric keys, rounded so that few pairs differ."""
        codes, distinct = [], list[Item]()
        for key, numbers in columns.items():
            values, inverse = np.unique(numbers.round(1), return_inverse=True)
            codes.append(inverse + len(distinct))
            distinct += [(key, value) for value in values.tolist()]
        rows = np.column_stack(codes).astype(np.int32)
        return cls(np.arange(len(rows) + 1) * len(columns), rows.ravel(), distinct)

    @cached_property
    def keys(self) -> Column:
        """The key of each distinct pair."""
        return Column.of(map(itemgetter(0), self.distinct))

    def names(self, codes: Iterable[int]) -> list[str]:
        """Name pairs as features: a string is an indicator, whereas a number is a weight."""
        pairs = map(self.distinct.__getitem__, codes)
        return [f"{key}={value}" if type(value) is str else key for key, value in pairs]

    def features(self) -> tuple[Array, Array]:
        """Return the key and the weight of the feature that each distinct pair is."""
        values = list(map(itemgetter(1), self.distinct))
        is_text = np.fromiter(map(isinstance, values, repeat(str)), dtype=bool, count=len(values))
        keys = self.keys.vocabulary.hashes[self.keys.codes, 0]
        weights = np.ones(len(values), dtype=np.float32)
        weights[~is_text] = [value or 0 for value in compress(values, (~is_text).tolist())]
        if is_text.any():
            named, texts = keys[is_text], Vocabulary(list(compress(values, is_text.tolist())))
            append_values(named, ord("="), np.arange(len(named), dtype=np.int32), texts.hashes)
            keys[is_text] = named
        return keys, weights

    def values(self, key: str) -> tuple[Array, list[Any]]:
        """List the values that `key` has, and give each row's position in that list, or -1."""
        members = np.flatnonzero(self.keys.test(key.__eq__)).tolist()
        members = [code for code in members if self.distinct[code][1] is not None]
        positions = np.full(len(self.distinct), -1, dtype=np.int32)
        positions[members] = np.arange(len(members))
        found = positions[self.codes]
        places = np.flatnonzero(found >= 0)
        per_row = np.full(len(self.offsets) - 1, -1, dtype=np.int32)
        per_row[self._rows[places]] = found[places]
        return per_row, [self.distinct[code][1] for code in members]

    def column(self, key: str) -> Column:
        codes, values = self.values(key)
        return Column(codes, Vocabulary([_spell(value) for value in values]))

    def take(self, rows: Array) -> "Items":
        places, offsets = ranges(self.offsets[rows], self.offsets[rows + 1])
        return replace(self, offsets=offsets, codes=self.codes[places])

    def with_flags(self, is_replaced: Callable[[Any], bool]) -> "Items":
        """Replace some values by True, a feature that only says that the row has the key."""
        pairs = ((key, True if is_replaced(value) else value) for key, value in self.distinct)
        codes, distinct = intern(pairs)
        return Items(self.offsets, codes[self.codes], distinct)

    def with_prefix(self, prefix: str) -> "Items":
        """Put `prefix` before each key."""
        used, codes = np.unique(self.codes, return_inverse=True)
        pairs = map(self.distinct.__getitem__, used.tolist())
        distinct = [(prefix + key, value) for key, value in pairs]
        return Items(self.offsets, codes.astype(np.int32), distinct)

    def without(self, key: str, in_rows: Array | None = None) -> "Items":
        """Leave out a key, in all rows or in those that are flagged."""
        is_dropped = self.keys.test(key.__eq__)[self.codes]
        if in_rows is not None:
            is_dropped &= in_rows[self._rows]
        offsets = offsets_of(~is_dropped)[self.offsets]
        return Items(offsets, self.codes[~is_dropped], self.distinct).with_prefix("")

    def at(self, rows: Array) -> "Items":
        """Pick rows, where row -1 has no items."""
        padded = replace(self, offsets=np.append(self.offsets, self.offsets[-1]))
        return padded.take(np.where(rows < 0, len(self.offsets) - 1, rows))

    def as_dict(self, row: int) -> dict[str, Any]:
        grouped: dict[str, list[Any]] = {}
        for code in self.codes[self.offsets[row] : self.offsets[row + 1]]:
            key, value = self.distinct[code]
            grouped.setdefault(key, []).append(value)
        return {key: values[0] if len(values) == 1 else values for key, values in grouped.items()}

    @cached_property
    def _rows(self) -> Array:
        return owners(self.offsets)


def _spell(value: Any) -> str:
    # A DataFrame turns 3 into 3.0 once its column has a gap.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
