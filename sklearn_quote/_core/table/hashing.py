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
SPARE_KEYS = 130_000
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


def hash_packed(packed: Array) -> Array:
    """Return a row per string: its hash, and BASE to the power of its length."""
    hashes = np.empty((np.count_nonzero(packed == END), 2), dtype=np.uint64)
    _hash_strings(packed, hashes)
    return hashes


@jit
def _hash_strings(packed: Array, hashes: Array) -> None:
    row, key, power = 0, np.uint64(0), ONE
    for byte in packed:
        if byte == END:
            hashes[row, 0], hashes[row, 1] = key, power
            row, key, power = row + 1, np.uint64(0), ONE
        else:
            key, power = key * BASE + np.uint64(byte) + ONE, power * BASE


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
    # One test for "free or found", which the processor predicts better than two.
    while min(slots[slot, 1], slots[slot, 0] ^ key) != 0:
        slot = (slot + 1) & mask
    return slot


def empty_slots(n_keys: int, width: int = 2) -> Array:
    """Make a hash table of (key, position + 1) that stays half empty with `n_keys` keys.

    NumPy allocates it, since it asks for large pages, which make a large table much faster.
    """
    return np.zeros((1 << max(2 * int(n_keys) - 1, 1).bit_length(), width), dtype=np.uint64)


def build_slots(keys: Array) -> Array:
    """Make a hash table of the positions of distinct keys."""
    entries = np.column_stack([keys, np.arange(1, len(keys) + 1, dtype=np.uint64)])
    # With more free slots a search ends sooner, which a small table can afford.
    return grow_slots(entries, len(keys) + min(2 * len(keys), SPARE_KEYS))


def grow_slots(slots: Array, n_keys: int) -> Array:
    """Move a hash table's entries to one that stays half empty with `n_keys` keys."""
    grown = empty_slots(n_keys, slots.shape[1])
    _insert(grown, slots)
    return grown


@jit
def _insert(slots: Array, entries: Array) -> None:
    for entry in range(len(entries)):
        if entries[entry, 1] != 0:
            slot = slot_of(slots, entries[entry, 0])
            for field in range(slots.shape[1]):
                slots[slot, field] = entries[entry, field]


@jit
def find(slots: Array, keys: Array) -> Array:
    """Give each key its position in the table, or -1."""
    positions = np.empty(len(keys), dtype=np.int32)
    for row in range(len(keys)):
        prefetch(slots, 2 * first_slot(slots, keys[min(row + PREFETCH_DISTANCE, len(keys) - 1)]))
        positions[row] = np.int64(slots[slot_of(slots, keys[row]), 1]) - 1
    return positions


def factorize(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys as they appear; return the numbers and where each first stands."""
    codes = np.empty(len(keys), dtype=np.int32)
    first_rows = np.empty(len(keys), dtype=np.int64)
    slots = empty_slots(512)
    done, count = _number_keys(keys, 0, 0, slots, codes, first_rows)
    while done < len(keys):
        slots = grow_slots(slots, 4 * count)
        done, count = _number_keys(keys, done, count, slots, codes, first_rows)
    return codes, first_rows[:count].copy()


@jit
def _number_keys(
    keys: Array, start: int, count: int, slots: Array, codes: Array, first_rows: Array
) -> tuple[int, int]:
    """Go on from `start` until the table is half full; return that row, and the keys' count."""
    for row in range(start, len(keys)):
        if 2 * count >= len(slots):
            return row, count
        prefetch(slots, 2 * first_slot(slots, keys[min(row + PREFETCH_DISTANCE, len(keys) - 1)]))
        slot = slot_of(slots, keys[row])
        if slots[slot, 1] == 0:
            first_rows[count] = row
            count += 1
            slots[slot, 0], slots[slot, 1] = keys[row], count
        codes[row] = np.int64(slots[slot, 1]) - 1
    return len(keys), count
