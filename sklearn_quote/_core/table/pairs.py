"""Numbering the (key, value) pairs of feature dicts, mostly with no Python-level loop."""

from itertools import chain, compress, starmap
from operator import attrgetter, eq
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table.columns import intern
from sklearn_quote._core.table.dicts import hash_pairs, pick_pairs
from sklearn_quote._core.table.hashing import factorize
from sklearn_quote._core.table.values import Item, as_vector, checked_item, flatten_row, is_vector

FoundVectors = dict[str, tuple[Array, list[Array]]]
"""For each key, the places of its vectors among all the pairs, and those vectors."""
# Python gives "" the hash of 0, and -1 that of -2.
_SHARING_A_HASH = frozenset(["", 0, -1, -2])
_LAYOUT = attrgetter("ndim", "dtype.kind")


def number_pairs(rows: list[Any]) -> tuple[Array, Array, list[Item], FoundVectors]:
    """Return the rows' offsets, each pair's code, the distinct pairs, and the vectors.

    A vector leaves the value True in its place.
    """
    try:
        return _of_flat_dicts(rows)
    except TypeError:
        return _of_any_rows(rows)


def _of_flat_dicts(rows: list[Any]) -> tuple[Array, Array, list[Item], FoundVectors]:
    """Raises a TypeError at a row that is no dict, and at a nested or an unusual value."""
    hashes, has_no_hash = hash_pairs(rows)
    keys, values = pick_pairs(rows, has_no_hash)
    found = _by_key(np.flatnonzero(has_no_hash), keys, values)
    if not _SHARING_A_HASH.isdisjoint(keys):  # `_checked` would compare their vectors
        raise TypeError

    codes, is_first = _numbered(hashes)
    keys, values = pick_pairs(rows, is_first)
    for code in np.flatnonzero(has_no_hash[is_first]).tolist():
        values[code] = True
    distinct = list(zip(keys, values, strict=True))
    return _offsets(rows), *_checked(rows, codes, distinct), found


def _of_any_rows(rows: list[Any]) -> tuple[Array, Array, list[Item], FoundVectors]:
    flat = [list(flatten_row(row)) for row in rows]
    pairs = list(chain.from_iterable(flat))
    places, keys, vectors = [], [], []
    for place, (key, value) in enumerate(pairs):
        if type(value) is np.ndarray:
            pairs[place] = key, True if len(value) else None
            if len(value):
                places.append(place)
                keys.append(key)
                vectors.append(value)
    return _offsets(flat), *intern(pairs), _by_key(np.array(places, dtype=np.int64), keys, vectors)


def _by_key(places: Array, keys: list[Any], values: list[Any]) -> FoundVectors:
    """Group vectors by their keys. Any other value, or an empty one, raises a TypeError."""
    is_plain = set(map(type, values)) <= {np.ndarray} and all(
        ndim == 1 and kind in "biuf" for ndim, kind in set(map(_LAYOUT, values))
    )
    if not is_plain and not all(map(is_vector, values)):
        raise TypeError
    vectors = values if is_plain else list(map(as_vector, keys, values))
    if not all(map(len, vectors)):
        raise TypeError
    codes, names = intern(map(str, keys))
    return {
        name: (places[codes == code], list(compress(vectors, (codes == code).tobytes())))
        for code, name in enumerate(names)
    }


def _offsets(rows: list[Any]) -> Array:
    return offsets_of(list(map(len, rows)))


def _numbered(hashes: Array) -> tuple[Array, Array]:
    """Tell pairs apart by 64-bit hashes, which is faster than a dict. Flag the first of each."""
    codes, first = factorize(hashes)
    is_first = np.zeros(len(hashes), dtype=bool)
    is_first[first] = True
    return codes, is_first


def _checked(rows: list[Any], codes: Array, distinct: list[Item]) -> tuple[Array, list[Item]]:
    """Number the pairs again if unequal ones had one hash, and check their types."""
    is_safe = np.fromiter(map(_SHARING_A_HASH.isdisjoint, distinct), bool, len(distinct))
    if not is_safe.all():
        is_doubtful = ~is_safe[codes]
        expected = map(distinct.__getitem__, codes[is_doubtful].tolist())
        doubtful = compress(chain.from_iterable(map(dict.items, rows)), is_doubtful.tobytes())
        if not all(map(eq, doubtful, expected)):
            codes, distinct = intern(chain.from_iterable(map(dict.items, rows)))
    is_plain = set(map(type, chain.from_iterable(distinct))) <= {str}
    return codes, distinct if is_plain else list(starmap(checked_item, distinct))
