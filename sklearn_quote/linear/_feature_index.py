"""From a table to rows of numbered features, and from numbers back to names."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table import Table
from sklearn_quote._core.table.hashing import (
    build_slots,
    factorize,
    find,
    hash_packed,
    pack,
    unpack,
)
from sklearn_quote._core.table.items import NAMES_PER_BLOCK
from sklearn_quote.linear._rows import Rows, gather_rows


@dataclass(frozen=True, eq=False)
class FeatureIndex:
    """The names of a model's features, packed as bytes, with a hash table over their keys."""

    packed: Array

    def __post_init__(self) -> None:
        if self.packed.dtype != np.uint8 or self.packed.ndim != 1:
            raise ValueError("feature names must be packed as bytes")

    @cached_property
    def keys(self) -> Array:
        return hash_packed(self.packed)[:, 0].copy()

    @cached_property
    def _slots(self) -> Array:
        return build_slots(self.keys, len(self.keys))

    def __len__(self) -> int:
        return len(self.keys)

    def __getstate__(self) -> dict[str, Array]:
        return {"packed": self.packed}

    def names(self) -> list[str]:
        return unpack(self.packed)

    def find(self, keys: Array) -> Array:
        return find(self._slots, keys)

    def rows(self, table: Table) -> Rows:
        """Number the features of `table`, leaving out those that the index lacks."""
        return next(self.blocks(table, table.n_rows + 1))

    def blocks(self, table: Table, size: int) -> Iterator[Rows]:
        """Do as `rows` does, for `size` rows at a time."""
        items, (keys, values) = table.items, table.items.features()
        item_features = np.where(values != 0, self.find(keys), np.int32(-1))
        for start in range(0, max(table.n_rows, 1), size):
            rows = slice(start, min(start + size, table.n_rows))
            made = np.empty((len(table.templates), rows.stop - start), dtype=np.int32)
            for place, template in enumerate(table.templates):
                made[place] = self.find(table.keys(template, rows))
            offsets = items.offsets[start : rows.stop + 1]
            codes = items.codes[offsets[0] : offsets[-1]]
            yield gather_rows(offsets - offsets[0], codes, item_features, values, made)


class TrainingFeatures:
    """The features that occur at least `min_count` times in a table, and its rows.

    Most of them never get a weight, so names are written only for those that are asked for.
    """

    def __init__(self, table: Table, min_count: int = 1, ignore: Collection[str] = ()) -> None:
        self._table, items = table, table.items
        keys, values = items.features()
        uses = np.zeros(len(values), dtype=np.int64)
        np.add.at(uses, items.codes, 1)  # bincount would copy the codes
        uses[(values == 0) | items.keys.test(ignore.__contains__)] = 0
        item_features, first = _frequent(keys, min_count, uses)
        item_features[uses == 0] = -1
        self._firsts, all_keys, count = [first], [keys[first]], len(first)
        made = np.empty((len(table.templates), table.n_rows), dtype=np.int32)
        for place, template in enumerate(table.templates):
            keys = table.keys(template)
            made[place], first = _frequent(keys, min_count, start=count)
            self._firsts.append(first)
            all_keys.append(keys[first])
            count += len(first)
        self.keys = np.concatenate(all_keys)
        self.rows = gather_rows(items.offsets, items.codes, item_features, values, made)
        if not set(items.keys.vocabulary.values).isdisjoint(map("|".join, table.templates)):
            # A model finds features by name, so those that share a name must share a weight.
            codes, first = factorize(self.keys)
            self.rows.features[:] = first[codes][self.rows.features]

    def packed_names(self, features: Array) -> Array:
        """Name the features, which must be in rising order, a few at a time to save memory."""
        starts, table = offsets_of([len(first) for first in self._firsts]), self._table
        packed = [pack([])]
        for place, group in enumerate(np.split(features, np.searchsorted(features, starts[1:-1]))):
            firsts = self._firsts[place][group - starts[place]]
            for rows in np.array_split(firsts, len(firsts) // NAMES_PER_BLOCK + 1):
                if place == 0:
                    packed.append(pack(table.items.names(rows.tolist())))
                else:
                    template = table.templates[place - 1]
                    prefix = "|".join(template) + "="
                    packed.append(pack(map(prefix.__add__, table.spell(template, rows))))
        return np.concatenate(packed)


def _frequent(
    keys: Array, min_count: int, uses: Array | None = None, start: int = 0
) -> tuple[Array, Array]:
    """Number the keys that are frequent enough from `start`, the others -1; say where each is."""
    codes, first = factorize(keys)
    if min_count == 1 and uses is None:
        return codes + np.int32(start), first
    kept = np.bincount(codes, uses, minlength=len(first)) >= min_count
    numbers = np.where(kept, np.cumsum(kept) - 1 + start, -1).astype(np.int32)
    return numbers[codes], first[kept]
