"""Feature dicts, as sklearn-crfsuite takes them, in compressed rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, repeat
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote._core.table.columns import Column, Vocabulary, intern
from sklearn_quote._core.table.hashing import append_values, hash_packed, pack
from sklearn_quote._core.table.pairs import FoundVectors, keys_and_values, number_pairs
from sklearn_quote._core.table.values import Item


@dataclass(frozen=True)
class Items:
    """The (key, value) pairs of each row, as codes into the distinct pairs.

    `keys` and `pair_values` hold the two sides of those. A value is a string, a number, a boolean,
    or None where it is missing.
    """

    offsets: Array
    codes: Array
    keys: Column
    pair_values: list[Any]

    @classmethod
    def of(cls, rows: list[Any]) -> tuple[Self, FoundVectors]:
        """Encode rows. Their vectors come apart, and each leaves the value True in its place."""
        pairs = number_pairs(rows)
        return cls(pairs.offsets, pairs.codes, Column.of(pairs.keys), pairs.values), pairs.vectors

    @classmethod
    def of_pairs(cls, offsets: Array, codes: Array, distinct: list[Item]) -> Self:
        keys, values = keys_and_values(distinct)
        return cls(offsets, codes, Column.of(keys), values)

    @classmethod
    def blank(cls, n_rows: int) -> Self:
        return cls.of_pairs(np.zeros(n_rows + 1, dtype=np.int64), np.empty(0, dtype=np.int32), [])

    @classmethod
    def joined(cls, parts: Sequence["Items"]) -> Self:
        """Give each row the items that it has in each of `parts`."""
        offsets = offsets_of(sum(np.diff(part.offsets) for part in parts))
        codes, distinct = np.empty(offsets[-1], dtype=np.int32), list[Item]()
        starts = offsets[:-1]
        for part in parts:
            ends = starts + np.diff(part.offsets)
            codes[ranges(starts, ends)[0]] = part.codes + len(distinct)
            starts = ends
            distinct += part.pairs()
        return cls.of_pairs(offsets, codes, distinct)

    @classmethod
    def of_numbers(cls, columns: Mapping[str, Array]) -> Self:
        """Make rows that all have the same numeric keys, rounded so that few pairs differ."""
        codes, distinct = [], list[Item]()
        for key, numbers in columns.items():
            values, inverse = np.unique(numbers.round(1), return_inverse=True)
            codes.append(inverse + len(distinct))
            distinct += [(key, value) for value in values.tolist()]
        rows = np.column_stack(codes).astype(np.int32)
        return cls.of_pairs(np.arange(len(rows) + 1) * len(columns), rows.ravel(), distinct)

    def pairs(self, codes: Array | None = None) -> Iterator[Item]:
        """Yield the pairs that `codes` stand for, or else all the distinct ones."""
        if codes is None:
            return zip(self.keys.tolist(), self.pair_values, strict=True)
        values = map(self.pair_values.__getitem__, codes.tolist())
        return zip(self.keys[codes].tolist(), values, strict=True)

    def names(self, codes: Array) -> list[str]:
        """Name pairs as features: a string is an indicator, whereas a number is a weight."""
        pairs = self.pairs(codes)
        return [f"{key}={value}" if type(value) is str else key for key, value in pairs]

    def features(self) -> tuple[Array, Array]:
        """Return the key and the weight of the feature that each distinct pair is."""
        values = self.pair_values
        is_text = np.fromiter(map(isinstance, values, repeat(str)), dtype=bool, count=len(values))
        keys = self.keys.vocabulary.hashes[self.keys.codes, 0]
        weights = np.ones(len(values), dtype=np.float32)
        weights[~is_text] = [value or 0 for value in compress(values, (~is_text).tobytes())]
        if is_text.any():
            named, hashes = keys[is_text], hash_packed(pack(compress(values, is_text.tobytes())))
            append_values(named, ord("="), np.arange(len(named), dtype=np.int32), hashes)
            keys[is_text] = named
        return keys, weights

    def values(self, key: str) -> tuple[Array, list[Any]]:
        """List the values that `key` has, and give each row's position in that list, or -1."""
        members = np.flatnonzero(self.keys.test(key.__eq__)).tolist()
        members = [code for code in members if self.pair_values[code] is not None]
        positions = np.full(len(self.pair_values), -1, dtype=np.int32)
        positions[members] = np.arange(len(members))
        found = positions[self.codes]
        places = np.flatnonzero(found >= 0)
        per_row = np.full(len(self.offsets) - 1, -1, dtype=np.int32)
        per_row[self._rows[places]] = found[places]
        return per_row, [self.pair_values[code] for code in members]

    def column(self, key: str) -> Column:
        codes, values = self.values(key)
        return Column(codes, Vocabulary([_spell(value) for value in values]))

    def take(self, rows: Array) -> "Items":
        places, offsets = ranges(self.offsets[rows], self.offsets[rows + 1])
        return replace(self, offsets=offsets, codes=self.codes[places])

    def with_flags(self, is_replaced: Callable[[Any], bool]) -> "Items":
        """Replace some values by True, a feature that only says that the row has the key."""
        pairs = ((key, True if is_replaced(value) else value) for key, value in self.pairs())
        codes, distinct = intern(pairs)
        return Items.of_pairs(self.offsets, codes[self.codes], distinct)

    def with_prefix(self, prefix: str) -> "Items":
        """Put `prefix` before each key."""
        used, codes = np.unique(self.codes, return_inverse=True)
        distinct = [(prefix + key, value) for key, value in self.pairs(used)]
        return Items.of_pairs(self.offsets, codes.astype(np.int32), distinct)

    def without(self, key: str, in_rows: Array | None = None) -> "Items":
        """Leave out a key, in all rows or in those that are flagged."""
        is_dropped = self.keys.test(key.__eq__)[self.codes]
        if in_rows is not None:
            is_dropped &= in_rows[self._rows]
        offsets = offsets_of(~is_dropped)[self.offsets]
        return replace(self, offsets=offsets, codes=self.codes[~is_dropped]).with_prefix("")

    def at(self, rows: Array) -> "Items":
        """Pick rows, where row -1 has no items."""
        padded = replace(self, offsets=np.append(self.offsets, self.offsets[-1]))
        return padded.take(np.where(rows < 0, len(self.offsets) - 1, rows))

    def as_dict(self, row: int) -> dict[str, Any]:
        grouped: dict[str, list[Any]] = {}
        for key, value in self.pairs(self.codes[self.offsets[row] : self.offsets[row + 1]]):
            grouped.setdefault(key, []).append(value)
        return {key: values[0] if len(values) == 1 else values for key, values in grouped.items()}

    @cached_property
    def _rows(self) -> Array:
        return owners(self.offsets)


def _spell(value: Any) -> str:
    # A DataFrame turns 3 into 3.0 once its column has a gap.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
