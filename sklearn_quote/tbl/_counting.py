"""Kernels that keep the scores of candidate rules up to date as labels change.

A candidate exists once it would repair an error. Its repairs are counted exactly. The errors that
it would make are a lower bound, since it may be born after right tokens were counted, so its
score is an upper bound. The bound is made exact when the candidate comes first in the queue.
"""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import prefetch
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import AHEAD, SCATTER, home_of, slot_of
from sklearn_quote.tbl._matching import LABEL, Grid, Patterns

# The fields of a candidate's record. The codes that its tests look for come last.
REPAIRS, BREAKS, NEW_LABEL, NEXT, QUEUED, IS_TOUCHED, TEMPLATE, VALUES = range(8)
CURRENT = REPAIRS
# The places in `sizes`.
N_CANDIDATES, N_TOUCHED = range(2)


class Ledger(NamedTuple):
    """The candidates. `slots` hashes a template with its values to a chain of their records.

    `touched` lists those whose score rose since they were last queued.
    """

    slots: Array
    records: Array
    touched: Array
    sizes: Array


class Sightings(NamedTuple):
    """Room for the ways in which tokens fill templates: a key and a row of `facts` for each.

    A row has a record's layout, with the token's label as CURRENT and its right one as NEW_LABEL.
    """

    keys: Array
    facts: Array


@jit
def sight(
    grid: Grid, patterns: Patterns, gold: Array, tokens: Array, watchers: Array, room: Sightings
) -> int:
    """Fill templates from tokens, once for each choice of distinct values; return the count.

    Each row of `watchers` is a template and an offset: the token that fills that template is the
    one which sees the given token at that offset.
    """
    cells, is_token = grid.cells, grid.is_token
    tests, columns, spans, offsets = patterns
    keys, facts = room
    count = 0
    for watcher in range(len(watchers)):
        template = watchers[watcher, 0]
        first, end = tests[template], tests[template + 1]
        combinations = 1
        for test in range(first, end):
            combinations *= spans[test + 1] - spans[test]
        for place in range(len(tokens)):
            token = tokens[place] - watchers[watcher, 1]
            for combination in range(combinations if is_token[token] else 0):
                key, is_repeat = np.uint64(template + 1), False
                for test in range(first, end):
                    span, width = spans[test], spans[test + 1] - spans[test]
                    if width > 1:
                        span, combination = span + combination % width, combination // width
                    value = cells[token + offsets[span], columns[test]]
                    for earlier in range(spans[test], span):
                        is_repeat |= cells[token + offsets[earlier], columns[test]] == value
                    facts[count, VALUES + test - first] = value
                    key = (key ^ (key >> np.uint64(29))) * SCATTER + np.uint64(value)
                keys[count], facts[count, TEMPLATE] = key, template
                facts[count, CURRENT], facts[count, NEW_LABEL] = cells[token, LABEL], gold[token]
                count += not is_repeat
    return count


@jit
def book(ledger: Ledger, patterns: Patterns, seen: Sightings, count: int, sign: int) -> None:
    """Add or withdraw what the first `count` sightings mean for the candidates that they match."""
    slots, records, touched, sizes = ledger
    keys, facts = seen
    for place in range(count):
        prefetch(slots, 2 * home_of(slots, keys[min(place + AHEAD, count - 1)]))
        soon = home_of(slots, keys[min(place + AHEAD // 2, count - 1)])
        prefetch(records, (np.int64(slots[soon, 1]) - 1) * records.shape[1])

        slot, right = slot_of(slots, keys[place]), facts[place, NEW_LABEL]
        is_right = is_known = facts[place, CURRENT] == right
        candidate = head = np.int64(slots[slot, 1]) - 1
        while candidate >= 0:
            rose = False
            if is_right and records[candidate, NEW_LABEL] != right:
                records[candidate, BREAKS] = max(records[candidate, BREAKS] + sign, 0)
                rose = sign < 0
            elif not is_right and records[candidate, NEW_LABEL] == right:
                records[candidate, REPAIRS] += sign
                rose, is_known = sign > 0, True
            if rose and not records[candidate, IS_TOUCHED]:
                records[candidate, IS_TOUCHED], touched[sizes[N_TOUCHED]] = 1, candidate
                sizes[N_TOUCHED] += 1
            candidate = records[candidate, NEXT]
        if not is_known:
            new, template = sizes[N_CANDIDATES], facts[place, TEMPLATE]
            n_values = patterns.tests[template + 1] - patterns.tests[template]
            for field in range(TEMPLATE, VALUES + n_values):
                records[new, field] = facts[place, field]
            records[new, REPAIRS], records[new, NEW_LABEL], records[new, NEXT] = 1, right, head
            records[new, IS_TOUCHED], touched[sizes[N_TOUCHED]] = 1, new
            slots[slot, 0], slots[slot, 1] = keys[place], new + 1
            sizes[N_CANDIDATES] += 1
            sizes[N_TOUCHED] += 1


@jit
def relabel(
    grid: Grid,
    patterns: Patterns,
    gold: Array,
    tokens: Array,
    watchers: Array,
    room: Sightings,
    ledger: Ledger,
    label: int,
) -> None:
    """Give `tokens` a new label, recounting only the tokens that can see them."""
    for place in range(len(tokens)):
        token = tokens[place : place + 1]
        for sign in range(-1, 2, 2):
            book(ledger, patterns, room, sight(grid, patterns, gold, token, watchers, room), sign)
            grid.cells[token[0], LABEL] = label
