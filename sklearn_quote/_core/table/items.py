"""Feature dicts, as sklearn-crfsuite takes them, in compressed rows."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from numbers import Real
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote._core.table.columns import Column, Vocabulary, intern
from sklearn_quote._core.table.hashing import SCATTER, factorize, hash_packed, pack

Item = tuple[str, Any]
ROWS_PER_BLOCK, NAMES_PER_BLOCK = 2000, 20_000
_SEVERAL = list | tuple | set | frozenset


@dataclass(frozen=True)
class Items:
    """The (key, value) pairs of each row, as codes into the list of distinct pairs.

    A value is a string, a number, a boolean, or None where it is missing.
    """

    offsets: Array
    codes: Array
    distinct: list[Item]

    @classmethod
    def of(cls, rows: list[Any]) -> Self:
        try:
            codes, distinct = _intern_flat(rows)
        except TypeError:
            rows = [list(_flatten_row(row)) for row in rows]
            codes, distinct = intern(chain.from_iterable(rows))
        return cls(offsets_of(list(map(len, rows))), codes, distinct)

    @classmethod
    def blank(cls, n_rows: int) -> Self:
        return cls(np.zeros(n_rows + 1, dtype=np.int64), np.empty(0, dtype=np.int32), [])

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


def _intern_flat(rows: list[Any]) -> tuple[Array, list[Item]]:
    """Number the pairs of flat dicts, the usual case, with no Python-level loop over them.

    They are told apart by their 64-bit hashes, a block of rows at a time so as to stay in the
    processor's cache. That is several times faster than a dict.
    """
    codes, hashes, keys, values = [], [], list[Any](), list[Any]()
    for start in range(0, len(rows) + 1, ROWS_PER_BLOCK):
        block = rows[start : start + ROWS_PER_BLOCK]
        block_keys = list(chain.from_iterable(map(dict.keys, block)))
        block_values = list(chain.from_iterable(map(dict.values, block)))
        pairs = _hashes(block_keys) * SCATTER + _hashes(block_values)
        block_codes, first = factorize(pairs)
        codes.append(block_codes + np.int32(len(keys)))
        hashes.append(pairs[first])
        keys += map(block_keys.__getitem__, first.tolist())
        values += map(block_values.__getitem__, first.tolist())
    numbers, first = factorize(np.concatenate(hashes))
    keys, values = ([*map(side.__getitem__, first.tolist())] for side in (keys, values))
    is_plain = {*map(type, keys), *map(type, values)} <= {str}
    distinct = zip(keys, values, strict=True) if is_plain else map(_checked, keys, values)
    return np.concatenate([numbers[block_codes] for block_codes in codes]), list(distinct)


def _hashes(objects: list[Any]) -> Array:
    hashes = np.fromiter(map(hash, objects), dtype=np.int64, count=len(objects))
    # Python gives "" the hash of 0, and -1 that of -2.
    shared = np.flatnonzero((hashes == 0) | (hashes == -2)).tolist()
    hashes[shared] = list(map(hash, map(repr, map(objects.__getitem__, shared))))
    return hashes.view(np.uint64)


def _checked(key: Any, value: Any) -> Item:
    if type(value) is str:
        return str(key), value
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        return str(key), str(value)
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return str(key), None
    if isinstance(value, Real) and math.fabs(value) < 1e30:
        return str(key), value
    raise TypeError(f"{key!r} is {value!r}, which is not a string, a boolean or a finite number")


def _flatten_row(row: Any) -> Iterator[Item]:
    if isinstance(row, str):
        yield "word", str(row)
    elif isinstance(row, Mapping):
        yield from _flatten(row, "")
    elif isinstance(row, _SEVERAL) and all(isinstance(name, str) for name in row):
        yield from ((str(name), True) for name in _in_order(row))
    else:
        raise TypeError(f"expected a dict of features, not {row!r}")


def _flatten(features: Mapping[Any, Any], prefix: str) -> Iterator[Item]:
    for key, value in features.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}:")
        else:
            for each in _in_order(value) if isinstance(value, _SEVERAL) else [value]:
                yield _checked(f"{prefix}{key}", each)


def _in_order(values: Any) -> Any:
    # The order of a set changes from run to run, and would change the model with it.
    return sorted(values, key=str) if isinstance(values, set | frozenset) else values
