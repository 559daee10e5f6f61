"""Kernels that go through a list of dicts by Python's C API, several times faster than Python does.

They hold the GIL, and take an object as its `id`.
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
_clear_error: Any = ExternalFunction("PyErr_Clear", void())
# The places in a cursor, which PyDict_Next writes to.
_POSITION, _KEY, _VALUE = range(3)
_HASH_OF_TRUE = hash(True)


def hash_pairs(rows: list[Any]) -> tuple[Array, Array]:
    """Hash each (key, value) pair of some dicts. A row that is no dict raises a TypeError.

    A value that has no hash counts as True, and is flagged in the second array.
    """
    rows = list(rows)  # the kernel needs a true list, which nothing else can change
    count = sum(map(dict.__len__, rows))
    hashes, has_no_hash = np.empty(count, dtype=np.uint64), np.zeros(count, dtype=bool)
    if not _hash_pairs(id(rows), len(rows), np.zeros(3, dtype=np.intp), hashes, has_no_hash):
        raise TypeError("a dict changed while it was read")
    return hashes, has_no_hash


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


@jit(nogil=False)
def _hash_pairs(rows: int, n_rows: int, cursor: Array, hashes: Array, has_no_hash: Array) -> bool:
    count = 0
    for number in range(n_rows):
        row, cursor[_POSITION] = _list_item(rows, number), 0
        while _advance(row, cursor):
            if count == len(hashes):
                return False
            of_key, of_value = _hash(cursor[_KEY]), _hash(cursor[_VALUE])
            if of_key == -1 or of_value == -1:
                _clear_error()
                has_no_hash[count], of_value = True, _HASH_OF_TRUE
            hashes[count] = np.uint64(of_key) * MULTIPLIER + np.uint64(of_value)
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
