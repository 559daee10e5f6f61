"""Numbering the features of the training samples."""

from collections.abc import Collection

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table import Table
from sklearn_quote._core.table.hashing import factorize, hash_packed, pack
from sklearn_quote._core.table.keys import usual_keys
from sklearn_quote._core.table.vectors import MISSING
from sklearn_quote.linear._dense import dense_rows, dense_squared_norm, dimension_names, fit_scaler
from sklearn_quote.linear._feature_index import FeatureIndex
from sklearn_quote.linear._rows import gather_rows

NAMES_PER_BLOCK = 20_000


class TrainingFeatures:
    """The features that occur at least `min_count` times in a table, and its rows.

    They are numbered in groups: the items, then each template, then the vectors' dimensions.
    Most never get a weight, so names are written only for those that are asked for.
    `known` holds the features of a model that training goes on from.
    """

    def __init__(
        self,
        table: Table,
        min_count: int = 1,
        ignore: Collection[str] = (),
        known: FeatureIndex | None = None,
    ) -> None:
        self._table, items = table, table.items
        self.known = FeatureIndex(pack([])) if known is None else known
        keys, values = items.features()
        uses = np.zeros(len(values), dtype=np.int64)
        np.add.at(uses, items.codes, 1)  # bincount would copy the codes
        uses[(values == 0) | items.keys.test(ignore.__contains__)] = 0
        item_features, first = _number_frequent(keys, min_count, uses)
        item_features[uses == 0] = -1
        self._firsts, all_keys, count = [first], [keys[first]], len(first)

        by_template = np.full((len(table.templates), table.n_rows), -1, dtype=np.int32)
        for place, template in enumerate(table.templates):
            keys = table.keys(template)
            if template in table.absent:
                rows = np.flatnonzero(~table.absent[template])
                by_template[place, rows], first = _number_frequent(
                    keys[rows], min_count, None, count
                )
                first = rows[first]
            else:
                by_template[place], first = _number_frequent(keys, min_count, None, count)
            self._firsts.append(first)
            all_keys.append(keys[first])
            count += len(first)
        self.rows = gather_rows(items.offsets, items.codes, item_features, values, by_template)

        self._scalers = self.known.scalers | {
            key: fit_scaler(table.vectors, key)
            for key, block in table.vectors.blocks.items()
            if key not in self.known.scalers and (block.starts != MISSING).any()
        }
        self._dimension_names = dimension_names(self._scalers)
        dimensions = np.arange(len(self._dimension_names), dtype=np.int32)
        self._firsts.append(dimensions)
        all_keys.append(hash_packed(pack(self._dimension_names))[:, 0])
        self.dense = dense_rows(table, self._scalers, dimensions + np.int32(count))

        self.keys = np.concatenate(all_keys)
        if not set(items.keys.vocabulary.values).isdisjoint(map("|".join, table.templates)):
            # A model finds features by name, so those that share a name must share a weight.
            codes, first = factorize(self.keys)
            self.rows.features[:] = first[codes][self.rows.features]
        usual = [key for key in usual_keys(table) if key not in ignore]
        self._usual_keys = tuple(key for key in usual if known is None or key in known.usual_keys)

    def mean_squared_norm(self) -> float:
        """How far one update of 1 moves the score of an average row."""
        _, features, values = self.rows
        total = np.square(values).sum(dtype=float) if len(values) else len(features)
        return float(total / self._table.n_rows) + dense_squared_norm(self.dense)

    def index(self, features: Array) -> FeatureIndex:
        """Index the known features, and then these, which must be in rising order."""
        starts = offsets_of([len(first) for first in self._firsts])
        groups = np.split(features, np.searchsorted(features, starts[1:-1]))
        packed = [self.known.packed]
        for number, group in enumerate(groups):
            firsts = self._firsts[number][group - starts[number]]
            # A few at a time, to save memory.
            for places in np.array_split(firsts, len(firsts) // NAMES_PER_BLOCK + 1):
                packed.append(pack(self._names(number, places)))
        return FeatureIndex(np.concatenate(packed), self._scalers, self._usual_keys)

    def _names(self, group: int, places: Array) -> list[str]:
        table = self._table
        if group == 0:
            return table.items.names(places)
        if group > len(table.templates):
            return [self._dimension_names[place] for place in places.tolist()]
        template = table.templates[group - 1]
        prefix = "|".join(template) + "="
        return list(map(prefix.__add__, table.spell(template, places)))


def _number_frequent(
    keys: Array, min_count: int, uses: Array | None = None, start: int = 0
) -> tuple[Array, Array]:
    """Number the keys that are frequent enough from `start`, and the others -1.

    Also returns where each numbered key first stands.
    """
    codes, first = factorize(keys)
    if min_count == 1 and uses is None:
        return codes + np.int32(start), first
    kept = np.bincount(codes, uses, minlength=len(first)) >= min_count
    numbers = np.where(kept, np.cumsum(kept) - 1 + start, -1).astype(np.int32)
    return numbers[codes], first[kept]
