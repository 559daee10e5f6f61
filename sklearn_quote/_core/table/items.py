"""Feature dicts, as sklearn-crfsuite takes them, in compressed rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, compress
from operator import itemgetter
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote._core.table.columns import Column, Vocabulary, intern
from sklearn_quote._core.table.hashing import MULTIPLIER, factorize, hash_packed, pack
from sklearn_quote._core.table.values import Item, as_vector, checked_item, flatten_row, is_vector

FoundVectors = dict[str, tuple[list[int], list[Array]]]
"""For each key, the places of its vectors among all the items, and those vectors."""

ROWS_PER_BLOCK, NAMES_PER_BLOCK = 2000, 20_000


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
        try:
            codes, distinct, vectors = _intern(_blocks(rows, dict.keys, dict.values))
        except TypeError:
            rows = [list(flatten_row(row)) for row in rows]
            keys, values = (partial(map, itemgetter(side)) for side in (0, 1))
            codes, distinct, vectors = _intern(_blocks(rows, keys, values))
        return cls(offsets_of(list(map(len, rows))), codes, distinct), vectors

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
        return Column.of([key for key, _ in self.distinct])

    def names(self, codes: Iterable[int]) -> list[str]:
        """Name pairs as features: a string is an indicator, whereas a number is a weight."""
        pairs = map(self.distinct.__getitem__, codes)
        return [f"{key}={value}" if type(value) is str else key for key, value in pairs]

    def features(self) -> tuple[Array, Array]:
        """Return the key and the weight of the feature that each distinct pair is."""
        codes = range(len(self.distinct))
        blocks = (
            codes[start : start + NAMES_PER_BLOCK]
            for start in range(0, len(codes) + 1, NAMES_PER_BLOCK)
        )
        keys = [hash_packed(pack(self.names(block)))[:, 0] for block in blocks]
        weights = [1 if type(value) is str else value or 0 for _, value in self.distinct]
        return np.concatenate(keys), np.array(weights, dtype=np.float32)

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


def _blocks(rows: list[Any], keys_of: Any, values_of: Any) -> Iterator[tuple[list[Any], list[Any]]]:
    """Yield the keys and values of as few rows at a time as fit in the processor's cache."""
    for start in range(0, len(rows) + 1, ROWS_PER_BLOCK):
        block = rows[start : start + ROWS_PER_BLOCK]
        yield (
            list(chain.from_iterable(map(keys_of, block))),
            list(chain.from_iterable(map(values_of, block))),
        )


def _intern(
    blocks: Iterable[tuple[list[Any], list[Any]]],
) -> tuple[Array, list[Item], FoundVectors]:
    """Number the pairs with no Python-level loop over them. A nested value raises a TypeError.

    They are told apart by their 64-bit hashes, which is several times faster than a dict.
    """
    codes, hashes, keys, values = [], [], list[Any](), list[Any]()
    vectors: FoundVectors = defaultdict(lambda: ([], []))
    n_before = 0
    for block_keys, block_values in blocks:
        try:
            value_hashes = _hashes(block_values)
        except TypeError:  # arrays and lists have no hash
            _move_vectors(block_keys, block_values, n_before, vectors)
            value_hashes = _hashes(block_values)
        pairs = _hashes(block_keys) * MULTIPLIER + value_hashes
        block_codes, first = factorize(pairs)
        codes.append(block_codes + np.int32(len(keys)))
        hashes.append(pairs[first])
        keys += map(block_keys.__getitem__, first.tolist())
        values += map(block_values.__getitem__, first.tolist())
        n_before += len(block_keys)
    numbers, first = factorize(np.concatenate(hashes))
    keys, values = ([*map(side.__getitem__, first.tolist())] for side in (keys, values))
    is_plain = {*map(type, keys), *map(type, values)} <= {str}
    distinct = zip(keys, values, strict=True) if is_plain else map(checked_item, keys, values)
    return np.concatenate([numbers[block_codes] for block_codes in codes]), list(distinct), vectors


def _move_vectors(keys: list[Any], values: list[Any], n_before: int, found: FoundVectors) -> None:
    may_be_vector = map({np.ndarray, list}.__contains__, map(type, values))
    for place in list(compress(range(len(values)), may_be_vector)):
        value = values[place]
        if type(value) is list and not is_vector(value):
            continue
        vector = as_vector(keys[place], value)
        values[place] = True if len(vector) else None
        if len(vector):
            places, vectors = found[str(keys[place])]
            places.append(n_before + place)
            vectors.append(vector)


def _hashes(objects: list[Any]) -> Array:
    hashes = np.fromiter(map(hash, objects), dtype=np.int64, count=len(objects))
    # Python gives "" the hash of 0, and -1 that of -2.
    shared = np.flatnonzero((hashes == 0) | (hashes == -2)).tolist()
    hashes[shared] = list(map(hash, map(repr, map(objects.__getitem__, shared))))
    return hashes.view(np.uint64)
