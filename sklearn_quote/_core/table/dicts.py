"""Kernels that go through a list of dicts by Python's C API, several times faster than Python does.

They take an object as its `id`, and borrow references. That is safe because they hold the GIL and
hash only PLAIN_TYPES, so no Python code can run meanwhile.
"""

from typing import Any

import numpy as np
from numba.core.types import ExternalFunction, int32, intp, void

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import MULTIPLIER

_list_item: Any = ExternalFunction("PyList_GetItem", intp(intp, intp))
_append: Any = ExternalFunction("PyList_Append", int32(intp, intp))
_next_pair: Any = ExternalFunction("PyDict_Next", int32(intp, intp, intp, intp))
_hash: Any = ExternalFunction("PyObject_Hash", intp(intp))
_type_of: Any = ExternalFunction("PyObject_Type", intp(intp))
_release: Any = ExternalFunction("Py_DecRef", void(intp))

_NUMPY_TYPES = (np.str_, np.bool_, np.int32, np.int64, np.float32, np.float64)
PLAIN_TYPES = (str, bool, float, int, type(None), *_NUMPY_TYPES)
_TYPE_IDS = np.array(list(map(id, PLAIN_TYPES)), dtype=np.intp)
# The places in a cursor, which PyDict_Next writes to.
_POSITION, _KEY, _VALUE = range(3)
_HASH_OF_TRUE = hash(True)


def hash_pairs(rows: list[Any]) -> tuple[Array, Array]:
    """Hash each (key, value) pair of some dicts, and flag the values that are not plain.

    Those count as True. A row that is no dict, or a key that is not plain, raises a TypeError.
    """
    rows = list(rows)  # the kernel needs a true list, which nothing else can change
    count, cursor = sum(map(dict.__len__, rows)), np.zeros(3, dtype=np.intp)
    hashes, is_other = np.empty(count, dtype=np.uint64), np.zeros(count, dtype=bool)
    if not _hash_pairs(id(rows), len(rows), cursor, _TYPE_IDS, hashes, is_other):
        raise TypeError("a key is neither a string nor a number")
    return hashes, is_other


def pick_pairs(rows: list[Any], is_picked: Array) -> tuple[list[Any], list[Any]]:
    """List the keys, and the values, of the flagged pairs of the dicts that were hashed."""
    rows, keys, values = list(rows), list[Any](), list[Any]()
    if is_picked.any():
        cursor = np.zeros(3, dtype=np.intp)
        _pick_pairs(id(rows), len(rows), cursor, is_picked, id(keys), id(values))
    return keys, values


@jit(inline="always")
def _advance(row: int, cursor: Array) -> bool:
    at, size = np.intp(cursor.ctypes.data), cursor.itemsize
    return _next_pair(row, at + _POSITION * size, at + _KEY * size, at + _VALUE * size) != 0


@jit(inline="always")
def _is_one_of(item: int, types: Array) -> bool:
    kind = _type_of(item)
    _release(kind)
    place = 0
    while place < len(types) and types[place] != kind:
        place += 1
    return place < len(types)


@jit(nogil=False)
def _hash_pairs(
    rows: int, n_rows: int, cursor: Array, types: Array, hashes: Array, is_other: Array
) -> bool:
    count = 0
    for number in range(n_rows):
        row, cursor[_POSITION] = _list_item(rows, number), 0
        while _advance(row, cursor):
            key, value = cursor[_KEY], cursor[_VALUE]
            if count == len(hashes) or not _is_one_of(key, types):
                return False
            is_other[count] = not _is_one_of(value, types)
            of_value = _HASH_OF_TRUE if is_other[count] else _hash(value)
            hashes[count] = np.uint64(_hash(key)) * MULTIPLIER + np.uint64(of_value)
            count += 1
    return count == len(hashes)


@jit(nogil=False)
def _pick_pairs(
    rows: int, n_rows: int, cursor: Array, is_picked: Array, keys: int, values: int
) -> None:
    count = 0
    for number in range(n_rows):
        row, cursor[_POSITION] = _list_item(rows, number), 0
        while count < len(is_picked) and _advance(row, cursor):
            if is_picked[count]:
                _append(keys, cursor[_KEY])
                _append(values, cursor[_VALUE])
            count += 1
