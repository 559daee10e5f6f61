"""Ragged samples as one table of rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, as_samples, offsets_of, ranges, refuse_rows
from sklearn_quote._core.table.columns import Column, Vocabulary
from sklearn_quote._core.table.hashing import append_values, factorize
from sklearn_quote._core.table.items import Items
from sklearn_quote._core.table.pairs import FoundVectors
from sklearn_quote._core.table.values import MAX_MAGNITUDE
from sklearn_quote._core.table.vectors import Vectors

Template = tuple[str, ...]
"""The names of the columns that one feature conjoins."""


@dataclass(frozen=True, eq=False, repr=False)
class Table(Sequence[Any]):
    """Samples whose rows are tokens or candidates. It reads as a list of lists of dicts.

    A row's features are its `items` and `vectors`, which came in as dicts, and one for each of
    the `templates`, which are computed from `columns`. `absent` flags the rows in which a template
    gives no feature. `layout` holds the numbers that a solver reads and that are not features,
    such as an interval's start and end.
    """

    offsets: Array
    items: Items
    columns: Mapping[str, Column] = field(default_factory=dict)
    templates: tuple[Template, ...] = ()
    layout: Mapping[str, Array] = field(default_factory=dict)
    vectors: Vectors = field(default_factory=Vectors)
    absent: Mapping[Template, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, X: Any) -> "Table":
        """Encode samples that are lists of dicts or DataFrames; a Table passes through."""
        if isinstance(X, Table):
            return X
        samples = [_rows_of(sample, number) for number, sample in enumerate(as_samples(X, "X"))]
        try:
            items, found = Items.of(list(chain.from_iterable(samples)))
        except TypeError:
            raise _first_fault(samples) from None
        offsets = offsets_of(list(map(len, samples)))
        return cls(offsets, items, vectors=_vectors_of(found, items, offsets))

    @classmethod
    def from_columns(
        cls,
        offsets: Array,
        columns: Mapping[str, Column],
        templates: Iterable[Template] | None = None,
        **layout: Array,
    ) -> "Table":
        """Make a table whose features are `templates`, or else each column alone."""
        chosen = tuple(((name,) for name in columns) if templates is None else templates)
        return cls(offsets, Items.blank(offsets[-1]), columns, chosen, layout)

    @property
    def n_rows(self) -> int:
        return int(self.offsets[-1])

    def column_names(self) -> list[str]:
        """Name the columns that are features on their own. A vector is no column."""
        own = [template[0] for template in self.templates if len(template) == 1]
        names = dict.fromkeys([*self.items.keys.vocabulary.values, *own])
        return [name for name in names if name not in self.vectors.blocks]

    def feature_keys(self) -> list[str]:
        """List the keys of the dicts that the rows read as."""
        conjoined = map("|".join, self.templates)
        return list(dict.fromkeys([*self.items.keys.vocabulary.values, *conjoined, *self.layout]))

    def column(self, name: str) -> Column:
        """Return a column; it is NONE in the rows that lack it."""
        if name in self.vectors.blocks:
            raise ValueError(f"{name!r} holds vectors, where strings or numbers are needed")
        return self.columns[name] if name in self.columns else self.items.column(name)

    def neighbours(self, offset: int) -> Array:
        """Give each row the row at `offset` from it in the same sample, or -1."""
        return neighbours(self.offsets, offset)

    def extend(
        self,
        columns: Mapping[str, Column],
        templates: Iterable[Template],
        absent: Mapping[Template, Array] | None = None,
    ) -> "Table":
        """Return a table with more columns and features."""
        return replace(
            self,
            columns={**self.columns, **columns},
            templates=tuple(dict.fromkeys([*self.templates, *templates])),
            absent={**self.absent, **(absent or {})},
        )

    def take(self, samples: Array) -> "Table":
        return self.take_rows(*ranges(self.offsets[samples], self.offsets[samples + 1]))

    def take_rows(self, rows: Array, offsets: Array) -> "Table":
        columns = {name: column[rows] for name, column in self.columns.items()}
        layout = {name: numbers[rows] for name, numbers in self.layout.items()}
        items, vectors = self.items.take(rows), self.vectors.take(rows)
        absent = {template: flags[rows] for template, flags in self.absent.items()}
        return Table(offsets, items, columns, self.templates, layout, vectors, absent)

    def keys(self, template: Template) -> Array:
        """Compute the key of the feature that `template` makes in each row."""
        keys = np.full(self.n_rows, key_of("|".join(template)), dtype=np.uint64)
        for place, column in enumerate(map(self.whole_column, template)):
            append_values(keys, ord("|" if place else "="), column.codes, column.vocabulary.hashes)
        return keys

    def whole_column(self, name: str) -> Column:
        """Return one of `columns` for a kernel, which cannot check that it has every row."""
        column = self.columns[name]
        if len(column.codes) != self.n_rows:
            raise ValueError(f"column {name!r} has {len(column.codes)} rows of {self.n_rows}")
        return column

    def spell(self, template: Template, rows: Array | slice) -> list[str]:
        """Write as strings the values that `template` conjoins in `rows`."""
        values = [self.columns[name][rows].tolist() for name in template]
        return list(map("|".join, zip(*values, strict=True)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sample: Any) -> Any:
        if not isinstance(sample, int | np.integer):
            return self.take(np.arange(len(self))[sample])
        sample = range(len(self))[sample]
        rows = slice(self.offsets[sample], self.offsets[sample + 1])
        numbers = range(rows.start, rows.stop)
        dicts = [self.items.as_dict(row) | self.vectors.as_dict(row) for row in numbers]
        for template in self.templates:
            name, absent = "|".join(template), self.absent.get(template)
            for row, features, value in zip(
                numbers, dicts, self.spell(template, rows), strict=True
            ):
                if absent is None or not absent[row]:
                    features[name] = value
        for name, values in self.layout.items():
            for features, value in zip(dicts, values[rows].tolist(), strict=True):
                features[name] = value
        return dicts

    def __repr__(self) -> str:
        return f"<Table of {len(self)} samples and {self.n_rows} rows>"


def neighbours(offsets: Array, offset: int) -> Array:
    """Give each row the row at `offset` from it in the same run, or -1."""
    rows = np.arange(offsets[-1]) + offset
    if offset < 0:
        return np.where(rows >= np.repeat(offsets[:-1], np.diff(offsets)), rows, -1)
    return np.where(rows < np.repeat(offsets[1:], np.diff(offsets)), rows, -1)


@lru_cache(maxsize=4096)
def key_of(name: str) -> np.uint64:
    """Hash a name, as the start of a feature's key."""
    return np.uint64(Vocabulary([name]).hashes[0, 0])


def _rows_of(sample: Any, number: int) -> list[Any]:
    if type(sample) is list:
        return sample
    if hasattr(sample, "to_dict") and hasattr(sample, "columns"):
        return sample.astype(object).where(sample.notna(), None).to_dict("records")
    return as_samples(sample, f"sample {number}")


def _vectors_of(found: FoundVectors, items: Items, offsets: Array) -> Vectors:
    """Store each distinct vector once, and check that a key's are equally long and finite."""
    columns = {}
    for key, (places, arrays) in found.items():
        rows = np.searchsorted(items.offsets, places, side="right") - 1
        width, widths = len(arrays[0]), np.zeros(offsets[-1], dtype=np.int64)
        widths[rows] = list(map(len, arrays))
        is_misfit = (items.values(key)[0] >= 0) & (widths != width)
        refuse_rows(is_misfit, offsets, f"needs a vector of {width} numbers under {key!r}")
        positions = np.full(offsets[-1], -1)
        positions[rows], first = factorize(np.fromiter(map(id, arrays), dtype=np.uint64))
        columns[key] = positions, list(map(arrays.__getitem__, first.tolist()))
    vectors = Vectors.of(columns)
    low, high = vectors.numbers.min(initial=0), vectors.numbers.max(initial=0)
    if not -MAX_MAGNITUDE < low <= high < MAX_MAGNITUDE:  # NaN fails this too
        for key, (positions, arrays) in columns.items():
            is_bad = [not np.abs(array, dtype=float).max() < MAX_MAGNITUDE for array in arrays]
            reason = f"has NaN, or a number past {MAX_MAGNITUDE:g}, in its vector {key!r}"
            refuse_rows(np.append(is_bad, False)[positions], offsets, reason)
    return vectors


def _first_fault(samples: list[list[Any]]) -> ValueError:
    for number, rows in enumerate(samples):
        try:
            Items.of(rows)
        except TypeError as error:
            return ValueError(f"sample {number}: {error}")
    return ValueError("X must hold lists of feature dicts")
