"""Kernels that give each feature a 64-bit key without building its name.

The key is a polynomial hash of the name, such as ``word[-1]|word=the|mayor``. The hash of a
concatenation follows from the hashes of its pieces, so a conjunction computed from integer
columns gets the key that its name would get as a string.
"""

from collections.abc import Iterable

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import prefetch
from sklearn_quote._core.samples import Array

BASE = np.uint64(0x100000001B3)
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
END = 0xFF  # no UTF-8 text holds this byte
ONE = np.uint64(1)
PREFETCH_DISTANCE = 16  # how many keys early a slot is fetched, so that cache misses overlap


def pack(strings: Iterable[str]) -> Array:
    """Lay strings end to end as UTF-8 bytes, each closed by END."""
    closed = [*strings, ""]
    packed = np.frombuffer(bytearray("\0".join(closed), "utf-8", "surrogatepass"), dtype=np.uint8)
    ends = np.flatnonzero(packed == 0)
    if len(ends) >= len(closed):  # some of those zeros are the strings' own
        ends = ends[np.cumsum([string.count("\0") + 1 for string in closed[:-1]]) - 1]
    packed[ends] = END
    return packed


def unpack(packed: Array) -> list[str]:
    """Undo `pack`."""
    pieces = packed.tobytes().split(bytes([END]))[:-1]
    return [piece.decode("utf-8", "surrogatepass") for piece in pieces]


@jit
def hash_packed(packed: Array) -> Array:
    """Return a row per string: its hash, and BASE to the power of its length."""
    count = 0
    for byte in packed:
        count += byte == END
    hashes = np.empty((count, 2), dtype=np.uint64)
    row, key, power = 0, np.uint64(0), ONE
    for byte in packed:
        if byte == END:
            hashes[row, 0], hashes[row, 1] = key, power
            row, key, power = row + 1, np.uint64(0), ONE
        else:
            key, power = key * BASE + np.uint64(byte) + ONE, power * BASE
    return hashes


@jit
def append_values(keys: Array, separator: int, codes: Array, hashes: Array) -> None:
    """Extend each row's key by a separator byte and by the value that its code stands for."""
    for row in range(len(keys)):
        code = codes[row]
        joined = keys[row] * BASE + np.uint64(separator + 1)
        keys[row] = joined * hashes[code, 1] + hashes[code, 0]


@jit(inline="always")
def first_slot(slots: Array, key: np.uint64) -> int:
    """The slot where the search for `key` starts."""
    return int(np.int64((key * MULTIPLIER) >> np.uint64(32)) & (len(slots) - 1))


@jit(inline="always")
def slot_of(slots: Array, key: np.uint64) -> int:
    """Probe for the slot that holds `key`, or for the free one where it belongs."""
    slot, mask = first_slot(slots, key), len(slots) - 1
    while slots[slot, 1] != 0 and slots[slot, 0] != key:
        slot = (slot + 1) & mask
    return slot


@jit
def build_slots(keys: Array, n_keys: int) -> Array:
    """Make a hash table of (key, position + 1) that stays half empty with `n_keys` keys."""
    size = 2
    while size < 2 * n_keys:
        size *= 2
    slots = np.zeros((size, 2), dtype=np.uint64)
    for position in range(len(keys)):
        slot = slot_of(slots, keys[position])
        slots[slot, 0], slots[slot, 1] = keys[position], position + 1
    return slots


@jit
def grow_slots(slots: Array, n_keys: int) -> Array:
    """Move a hash table's entries to one that stays half empty with `n_keys` keys."""
    grown = build_slots(np.empty(0, dtype=np.uint64), n_keys)
    for old in range(len(slots)):
        if slots[old, 1] != 0:
            slot = slot_of(grown, slots[old, 0])
            grown[slot, 0], grown[slot, 1] = slots[old, 0], slots[old, 1]
    return grown


@jit
def find(slots: Array, keys: Array) -> Array:
    """Give each key its position in the table, or -1."""
    positions = np.empty(len(keys), dtype=np.int32)
    for row in range(len(keys)):
        prefetch(slots, 2 * first_slot(slots, keys[min(row + PREFETCH_DISTANCE, len(keys) - 1)]))
        positions[row] = np.int64(slots[slot_of(slots, keys[row]), 1]) - 1
    return positions


@jit
def factorize(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys as they appear; return the numbers and where each first stands."""
    codes = np.empty(len(keys), dtype=np.int32)
    first_rows = np.empty(len(keys), dtype=np.int64)
    slots, count = build_slots(keys[:0], 512), 0
    for row in range(len(keys)):
        if 2 * count >= len(slots):
            slots = grow_slots(slots, 4 * count)
        prefetch(slots, 2 * first_slot(slots, keys[min(row + PREFETCH_DISTANCE, len(keys) - 1)]))
        slot = slot_of(slots, keys[row])
        if slots[slot, 1] == 0:
            first_rows[count] = row
            count += 1
            slots[slot, 0], slots[slot, 1] = keys[row], count
        codes[row] = np.int64(slots[slot, 1]) - 1
    return codes, first_rows[:count].copy()
