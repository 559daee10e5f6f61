"""Looking up the features that a table's templates make, once for each distinct value."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table.hashing import BASE, MULTIPLIER, find
from sklearn_quote._core.table.table import Table, key_of

# A template's values are numbered exactly if it can have at most this many for each row.
MAX_VALUES_PER_ROW = 8
_EQUALS, _BAR = np.uint64(ord("=") + 1), np.uint64(ord("|") + 1)


class _Templates(NamedTuple):
    """A table's templates as a kernel reads them.

    `members` lists the columns of each, from its place in `offsets`. A column has `sizes` values,
    NONE included, and `first_hashes` gives the row of `hashes` for its code 0.
    """

    keys: Array
    offsets: Array
    members: Array
    sizes: Array
    first_hashes: Array
    hashes: Array


def find_conjunctions(slots: Array, table: Table, size: int) -> Iterator[tuple[slice, Array]]:
    """For `size` rows at a time, yield each template's position in a hash table, or -1, by row."""
    names = list(dict.fromkeys(name for template in table.templates for name in template))
    columns = [table.whole_column(name) for name in names]
    templates = _encoded(table, names)
    for start in range(0, max(table.n_rows, 1), size):
        rows = slice(start, min(start + size, table.n_rows))
        codes = np.empty((len(names), rows.stop - start), dtype=np.int32)
        for own, column in zip(codes, columns, strict=True):
            own[:] = column.codes[rows]
        is_absent = np.zeros((len(table.templates), rows.stop - start), dtype=bool)
        for own, template in zip(is_absent, table.templates, strict=True):
            if template in table.absent:
                own[:] = table.absent[template][rows]
        found = np.empty(is_absent.shape, dtype=np.int32)
        _find_all(slots, templates, codes, is_absent, found)
        yield rows, found


def _encoded(table: Table, names: list[str]) -> _Templates:
    numbers = {name: number for number, name in enumerate(names)}
    vocabularies = [table.columns[name].vocabulary for name in names]
    distinct = list(dict.fromkeys(vocabularies))
    # Code -1 is NONE, so that goes first.
    hashes = [part for each in distinct for part in (each.hashes[-1:], each.hashes[:-1])]
    starts = offsets_of([len(each.hashes) for each in distinct]).tolist()
    first_hashes = {each: start + 1 for each, start in zip(distinct, starts, strict=False)}
    return _Templates(
        keys=np.array([key_of("|".join(each)) for each in table.templates], dtype=np.uint64),
        offsets=offsets_of(list(map(len, table.templates))),
        members=np.array([numbers[name] for each in table.templates for name in each], np.int64),
        sizes=np.array([len(each.hashes) for each in vocabularies], dtype=np.int64),
        first_hashes=np.array([first_hashes[each] for each in vocabularies], dtype=np.int64),
        hashes=np.concatenate([np.empty((0, 2), dtype=np.uint64), *hashes]),
    )


@jit
def _find_all(
    slots: Array, templates: _Templates, codes: Array, is_absent: Array, found: Array
) -> None:
    n_rows, hashes = codes.shape[1], templates.hashes
    values, picked = np.empty(n_rows, dtype=np.int32), np.empty(n_rows, dtype=np.int32)
    places = np.empty(MAX_VALUES_PER_ROW * n_rows, dtype=np.int32)
    keys = np.empty(n_rows, dtype=np.uint64)
    for template in range(len(found)):
        members = templates.members[templates.offsets[template] : templates.offsets[template + 1]]
        n_values = 1
        for member in members:
            n_values = min(n_values * templates.sizes[member], len(places) + 1)
        if n_values <= len(places):
            _number_exactly(members, templates.sizes, codes, values)
        else:
            # `keys` and `places` are not in use yet, so they serve as its working space.
            _number_by_earlier_rows(members, codes, values, keys, places)
            n_values = n_rows
        n_picked = _pick_distinct(values, is_absent[template], places[:n_values], picked)

        # The keys that `Table.keys` would give the picked rows.
        for place in range(n_picked):
            keys[place] = templates.keys[template]
        separator = _EQUALS
        for member in members:
            own, first = codes[member], templates.first_hashes[member]
            for place in range(n_picked):
                value = np.uint64(first + own[np.uint32(picked[place])])
                keys[place] = (keys[place] * BASE + separator) * hashes[value, 1] + hashes[value, 0]
            separator = _BAR
        positions = find(slots, keys[:n_picked])
        for row in range(n_rows):
            if is_absent[template, row]:
                found[template, row] = -1
            else:
                found[template, row] = positions[np.uint32(places[np.uint32(values[row])])]


@jit(inline="always")
def _number_exactly(members: Array, sizes: Array, codes: Array, values: Array) -> None:
    """Read each row's codes as the digits of its value."""
    for row in range(len(values)):
        values[row] = 0
    for member in members:
        own, size = codes[member], np.int32(sizes[member])
        for row in range(len(values)):
            values[row] = values[row] * size + own[row] + 1


@jit(inline="always")
def _number_by_earlier_rows(
    members: Array, codes: Array, values: Array, hashes: Array, cache: Array
) -> None:
    """Take as each row's value an earlier row with its codes if `cache` holds one, else itself."""
    for row in range(len(values)):
        hashes[row] = cache[row] = 0
    for member in members:
        own = codes[member]
        for row in range(len(values)):
            hashes[row] = (hashes[row] + np.uint64(own[row] + 1)) * MULTIPLIER
    for row in range(len(values)):
        place = (hashes[row] >> np.uint64(32)) * np.uint64(len(values)) >> np.uint64(32)
        earlier = cache[place]
        is_same = hashes[np.uint32(earlier)] == hashes[row]
        values[row] = cache[place] = earlier if is_same else np.int32(row)


@jit(inline="always")
def _pick_distinct(values: Array, is_absent: Array, places: Array, picked: Array) -> int:
    """List a row for each value in `picked`, give each value its place there, and count them."""
    for value in range(len(places)):
        places[value] = -1
    count = 0
    for row in range(len(values)):
        if not is_absent[row] and places[np.uint32(values[row])] < 0:
            places[np.uint32(values[row])], picked[count] = count, row
            count += 1
    return count
