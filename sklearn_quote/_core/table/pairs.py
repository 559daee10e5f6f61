"""Numbering the (key, value) pairs of feature dicts, mostly with no Python-level loop."""

from itertools import chain, compress, starmap
from math import inf
from operator import attrgetter, eq
from typing import Any, NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table.columns import intern
from sklearn_quote._core.table.dicts import hash_pairs, pick_pairs
from sklearn_quote._core.table.hashing import factorize
from sklearn_quote._core.table.values import Item, as_vector, checked_item, flatten_row, is_vector

FoundVectors = dict[str, tuple[Array, list[Array]]]
"""For each key, the places of its vectors among all the pairs, and those vectors."""
# Python gives "" the hash of 0, -1 that of -2, and infinity that of a whole number.
_SHARING_A_HASH = frozenset(["", 0, -1, -2, inf, -inf, hash(inf), hash(-inf)])
_LAYOUT = attrgetter("ndim", "dtype.kind")


class NumberedPairs(NamedTuple):
    """The rows' offsets into `codes`, which number the distinct pairs of `keys` and `values`.

    Each of the `vectors` leaves the value True in its place.
    """

    offsets: Array
    codes: Array
    keys: list[str]
    values: list[Any]
    vectors: FoundVectors


def number_pairs(rows: list[Any]) -> NumberedPairs:
    """Encode rows of any kind that `flatten_row` takes."""
    try:
        return _of_flat_dicts(rows)
    except TypeError:  # the slow way takes more, and names what is wrong
        return _of_any_rows(rows)


def _of_flat_dicts(rows: list[Any]) -> NumberedPairs:
    """Raises a TypeError at a row that is no dict, and at a nested or an unusual value."""
    hashes, is_vector_pair = hash_pairs(rows)
    keys, values = pick_pairs(rows, is_vector_pair)
    found = _by_key(np.flatnonzero(is_vector_pair), keys, values)
    if not _SHARING_A_HASH.isdisjoint(keys):
        raise TypeError("pairs with such a key are compared, which vectors cannot be")

    codes, is_first = _numbered(hashes)
    keys, values = pick_pairs(rows, is_first)
    needs_checks = not set(map(type, chain(keys, values))) <= {str, np.ndarray}
    for code in np.flatnonzero(is_vector_pair[is_first]).tolist():
        values[code] = True
    if needs_checks:
        codes, distinct = _checked(rows, codes, list(zip(keys, values, strict=True)))
        keys, values = keys_and_values(distinct)
    return NumberedPairs(offsets_of(list(map(dict.__len__, rows))), codes, keys, values, found)


def _of_any_rows(rows: list[Any]) -> NumberedPairs:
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
    found = _by_key(np.array(places, dtype=np.int64), keys, vectors)
    codes, distinct = intern(pairs)
    return NumberedPairs(offsets_of(list(map(len, flat))), codes, *keys_and_values(distinct), found)


def keys_and_values(pairs: list[Item]) -> tuple[list[str], list[Any]]:
    return [key for key, _ in pairs], [value for _, value in pairs]


def _by_key(places: Array, keys: list[Any], values: list[Any]) -> FoundVectors:
    """Group vectors by their keys. Any other value, or an empty one, raises a TypeError."""
    is_plain = set(map(type, values)) <= {np.ndarray} and all(
        ndim == 1 and kind in "biuf" for ndim, kind in set(map(_LAYOUT, values))
    )
    if not is_plain and not all(map(is_vector, values)):
        raise TypeError("a value is nested")
    vectors = values if is_plain else list(map(as_vector, keys, values))
    if not all(map(len, vectors)):
        raise TypeError("a vector is empty")
    codes, names = intern(map(str, keys))
    return {
        name: (places[codes == code], list(compress(vectors, (codes == code).tobytes())))
        for code, name in enumerate(names)
    }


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
    return codes, list(starmap(checked_item, distinct))
