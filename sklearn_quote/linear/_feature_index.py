"""The names of a fitted model's features, and the way from a table to their numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Table
from sklearn_quote._core.table.hashing import build_slots, find, hash_packed, pack, unpack
from sklearn_quote._core.table.keys import warn_of_missing_keys
from sklearn_quote._core.table.table import Template
from sklearn_quote.linear._dense import DenseRows, dense_rows, dimension_names
from sklearn_quote.linear._rows import Rows, gather_rows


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
        return build_slots(self.keys, len(self.keys))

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
        return next(self.blocks(table, table.n_rows + 1))

    def blocks(self, table: Table, size: int) -> Iterator[Rows]:
        """Do as `rows` does, for `size` rows at a time."""
        items, (keys, values) = table.items, table.items.features()
        item_features = np.where(values != 0, self.find(keys), np.int32(-1))
        for start in range(0, max(table.n_rows, 1), size):
            rows = slice(start, min(start + size, table.n_rows))
            by_template = np.empty((len(table.templates), rows.stop - start), dtype=np.int32)
            for place, template in enumerate(table.templates):
                by_template[place] = self._find_template(table, template, rows)
            offsets = items.offsets[start : rows.stop + 1]
            codes = items.codes[offsets[0] : offsets[-1]]
            yield gather_rows(offsets - offsets[0], codes, item_features, values, by_template)

    def _find_template(self, table: Table, template: Template, rows: slice) -> Array:
        if template not in table.absent:
            return self.find(table.keys(template, rows))
        is_absent = table.absent[template][rows]
        if 2 * np.count_nonzero(is_absent) < len(is_absent):
            return np.where(is_absent, -1, self.find(table.keys(template, rows)))
        # Picking rows costs a copy, which pays only if most are left out.
        present, found = np.flatnonzero(~is_absent), np.full(len(is_absent), -1)
        found[present] = self.find(table.keys(template, present + rows.start))
        return found

    def dense_rows(self, table: Table) -> DenseRows:
        """Lay out the vectors of `table` that the index knows."""
        return dense_rows(table, self.scalers, self._dimensions)

    def warn_of_other_keys(self, table: Table) -> None:
        """Warn if the parts of `table` are not described as those of training were."""
        if self.usual_keys:
            warn_of_missing_keys(table, self.usual_keys)
        elif table.items.distinct and len(self) and len(self.rows(table).features) == 0:
            known = dict.fromkeys(name.partition("=")[0] for name in self.names())
            if known.keys().isdisjoint(table.feature_keys()):
                warn_of_missing_keys(table, list(known))
