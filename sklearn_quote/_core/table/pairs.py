"""Numbering the (key, value) pairs of feature dicts, with no Python-level loop over them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, compress, starmap
from operator import eq
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table.columns import intern
from sklearn_quote._core.table.dicts import hash_pairs, pick_pairs
from sklearn_quote._core.table.hashing import factorize
from sklearn_quote._core.table.values import Item, as_vector, checked_item, flatten_row, is_vector

FoundVectors = dict[str, tuple[list[int], list[Array]]]
"""For each key, the places of its vectors among all the pairs, and those vectors."""
# Python gives "" the hash of 0, and -1 that of -2.
_SHARING_A_HASH = frozenset(["", 0, -1, -2])


def number_pairs(rows: list[Any]) -> tuple[Array, Array, list[Item], FoundVectors]:
    """Return the rows' offsets, each pair's code, the distinct pairs, and the vectors.

    A vector leaves the value True in its place. Each way of reading is slower than the one before,
    which raises a TypeError at what it cannot take.
    """
    with suppress(TypeError):  # flat dicts
        codes, is_first = _numbered(hash_pairs(rows))
        distinct = pick_pairs(rows, is_first)
        return _offsets(rows), *_checked(partial(_joined, dict.items, rows), codes, distinct), {}
    with suppress(TypeError):  # flat dicts with vectors
        keys, values = (list(_joined(side, rows)) for side in (dict.keys, dict.values))
        return _offsets(rows), *_numbered_with_vectors(keys, values)
    flat = [list(flatten_row(row)) for row in rows]
    keys, values = ([pair[side] for row in flat for pair in row] for side in (0, 1))
    return _offsets(flat), *_numbered_with_vectors(keys, values)


def _offsets(rows: list[Any]) -> Array:
    return offsets_of(list(map(len, rows)))


def _joined(view: Callable[[Any], Any], rows: list[Any]) -> Iterator[Any]:
    return chain.from_iterable(map(view, rows))


def _numbered(hashes: Array) -> tuple[Array, Array]:
    """Tell pairs apart by 64-bit hashes, which is faster than a dict. Flag the first of each."""
    codes, first = factorize(hashes)
    is_first = np.zeros(len(hashes), dtype=bool)
    is_first[first] = True
    return codes, is_first


def _checked(
    pairs: Callable[[], Iterator[Item]], codes: Array, distinct: list[Item]
) -> tuple[Array, list[Item]]:
    """Number the pairs again if unequal ones had one hash, and check their types."""
    is_safe = np.fromiter(map(_SHARING_A_HASH.isdisjoint, distinct), bool, len(distinct))
    if not is_safe.all():
        is_doubtful = ~is_safe[codes]
        expected = map(distinct.__getitem__, codes[is_doubtful].tolist())
        if not all(map(eq, compress(pairs(), is_doubtful.tobytes()), expected)):
            codes, distinct = intern(pairs())
    is_plain = set(map(type, chain.from_iterable(distinct))) <= {str}
    return codes, distinct if is_plain else list(starmap(checked_item, distinct))


def _numbered_with_vectors(
    keys: list[Any], values: list[Any]
) -> tuple[Array, list[Item], FoundVectors]:
    found: FoundVectors = defaultdict(lambda: ([], []))
    may_be_vector = map({np.ndarray, list}.__contains__, map(type, values))
    for place in list(compress(range(len(values)), may_be_vector)):
        value = values[place]
        if type(value) is list and not is_vector(value):
            continue
        vector = as_vector(keys[place], value)
        values[place] = True if len(vector) else None
        if len(vector):
            places, vectors = found[str(keys[place])]
            places.append(place)
            vectors.append(vector)
    pairs = partial(zip, keys, values, strict=True)
    codes, is_first = _numbered(
        np.fromiter(map(hash, pairs()), np.int64, len(keys)).view(np.uint64)
    )
    return *_checked(pairs, codes, list(compress(pairs(), is_first.tobytes()))), found
