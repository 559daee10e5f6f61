"""The names of a fitted model's features, and the way from a table to their numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Table
from sklearn_quote._core.table.conjunctions import find_conjunctions
from sklearn_quote._core.table.hashing import build_slots, find, hash_packed, pack, unpack
from sklearn_quote._core.table.keys import warn_of_missing_keys
from sklearn_quote.linear._dense import DenseRows, dense_rows, dimension_names
from sklearn_quote.linear._rows import Rows, gather_rows

ItemRows = tuple[Array, Array, Array, Array]
"""The items of some rows, as the first arguments of `gather_rows`."""


@dataclass(frozen=True, eq=False)
class FeatureIndex:
    """The names of a model's features, packed as bytes, with a hash table over their keys.

    `scalers` standardizes the vectors under each key. `usual_keys` are those that nearly every
    part had in training.
    """

    packed: Array
    scalers: dict[str, Array] = field(default_factory=dict)
    usual_keys: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.packed.dtype != np.uint8 or self.packed.ndim != 1:
            raise ValueError("feature names must be packed as bytes")
        for key, scaler in self.scalers.items():
            is_shaped = scaler.ndim == 2 and len(scaler) == 2 and scaler.dtype == np.float32
            if not (is_shaped and np.isfinite(scaler).all()):
                raise ValueError(f"the vector {key!r} needs a finite mean and factor per dimension")

    @cached_property
    def keys(self) -> Array:
        return hash_packed(self.packed)[:, 0].copy()

    @cached_property
    def _slots(self) -> Array:
        return build_slots(self.keys)

    @cached_property
    def _dimensions(self) -> Array:
        return self.find(hash_packed(pack(dimension_names(self.scalers)))[:, 0].copy())

    def __len__(self) -> int:
        return len(self.keys)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def names(self) -> list[str]:
        return unpack(self.packed)

    def find(self, keys: Array) -> Array:
        return find(self._slots, keys)

    def rows(self, table: Table) -> Rows:
        """Number the features of `table`, leaving out its vectors and what the index lacks."""
        items, by_template = next(self.blocks(table, table.n_rows + 1))
        return gather_rows(*items, by_template)

    def blocks(self, table: Table, size: int) -> Iterator[tuple[ItemRows, Array]]:
        """For `size` rows at a time, number the items, and the feature of each template, or -1."""
        items, (keys, values) = table.items, table.items.features()
        features = np.where(values != 0, self.find(keys), np.int32(-1))
        for rows, by_template in find_conjunctions(self._slots, table, size):
            offsets = items.offsets[rows.start : rows.stop + 1]
            codes = items.codes[offsets[0] : offsets[-1]]
            yield (offsets - offsets[0], codes, features, values), by_template

    def dense_rows(self, table: Table) -> DenseRows:
        """Lay out the vectors of `table` that the index knows."""
        return dense_rows(table, self.scalers, self._dimensions)

    def warn_of_other_keys(self, table: Table) -> None:
        """Warn if the parts of `table` are not described as those of training were."""
        if self.usual_keys:
            warn_of_missing_keys(table, self.usual_keys)
        elif table.items.pair_values and len(self) and len(self.rows(table).features) == 0:
            known = dict.fromkeys(name.partition("=")[0] for name in self.names())
            if known.keys().isdisjoint(table.feature_keys()):
                warn_of_missing_keys(table, list(known))
