"""Kernels that keep the scores of candidate rules up to date as labels change.

A candidate exists once it would repair an error. Its repairs are counted exactly. The errors that
it would make are a lower bound, since it may be born after right tokens were counted, so its
score is an upper bound. The bound is made exact when the candidate comes first in the queue.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from sklearn_quote._samples import Array
from sklearn_quote._table.hashing import SCATTER, slot_of
from sklearn_quote.tbl._matching import LABEL, Grid, Patterns

# The fields of a candidate's record. The codes that its tests look for come last.
REPAIRS, BREAKS, NEW_LABEL, NEXT, QUEUED, IS_TOUCHED, TEMPLATE, VALUES = range(8)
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


@njit(cache=True, nogil=True)
def tally(
    grid: Grid,
    patterns: Patterns,
    ledger: Ledger,
    gold: Array,
    tokens: Array,
    watchers: Array,
    sign: int | np.int64,
) -> None:
    """Add or withdraw what tokens count for the candidates that match them.

    Each row of `watchers` is a template and an offset: the token counted for that template is
    the one which sees the given token at that offset.
    """
    cells, is_token = grid.cells, grid.is_token
    tests, columns, spans, offsets = patterns
    slots, records, touched, sizes = ledger
    values = np.zeros(records.shape[1] - VALUES, dtype=np.int32)
    for watcher in range(len(watchers)):
        template = watchers[watcher, 0]
        first, end = tests[template], tests[template + 1]
        combinations = 1
        for test in range(first, end):
            combinations *= spans[test + 1] - spans[test]
        for seen in tokens:
            token = seen - watchers[watcher, 1]
            if not is_token[token]:
                continue
            label, right = cells[token, LABEL], gold[token]
            for combination in range(combinations):
                key, is_repeat = np.uint64(template + 1), False
                for test in range(first, end):
                    span, width = spans[test], spans[test + 1] - spans[test]
                    if width > 1:
                        span, combination = span + combination % width, combination // width
                    value = values[test - first] = cells[token + offsets[span], columns[test]]
                    for earlier in range(spans[test], span):
                        is_repeat |= cells[token + offsets[earlier], columns[test]] == value
                    key = (key ^ (key >> np.uint64(29))) * SCATTER + np.uint64(value)
                if is_repeat:
                    continue

                slot = slot_of(slots, key)
                candidate, is_known = np.int64(slots[slot, 1]) - 1, label == right
                while candidate >= 0:
                    rose = False
                    if label == right and records[candidate, NEW_LABEL] != right:
                        records[candidate, BREAKS] = max(records[candidate, BREAKS] + sign, 0)
                        rose = sign < 0
                    elif label != right and records[candidate, NEW_LABEL] == right:
                        records[candidate, REPAIRS] += sign
                        rose, is_known = sign > 0, True
                    if rose and not records[candidate, IS_TOUCHED]:
                        records[candidate, IS_TOUCHED], touched[sizes[N_TOUCHED]] = 1, candidate
                        sizes[N_TOUCHED] += 1
                    candidate = records[candidate, NEXT]
                if not is_known:
                    new = touched[sizes[N_TOUCHED]] = sizes[N_CANDIDATES]
                    records[new, REPAIRS], records[new, IS_TOUCHED] = 1, 1
                    records[new, NEW_LABEL], records[new, TEMPLATE] = right, template
                    records[new, NEXT] = np.int64(slots[slot, 1]) - 1
                    for place in range(end - first):
                        records[new, VALUES + place] = values[place]
                    slots[slot, 0], slots[slot, 1] = key, new + 1
                    sizes[N_CANDIDATES] += 1
                    sizes[N_TOUCHED] += 1


@njit(cache=True, nogil=True)
def relabel(
    grid: Grid,
    patterns: Patterns,
    ledger: Ledger,
    gold: Array,
    tokens: Array,
    watchers: Array,
    label: int,
) -> None:
    """Give `tokens` a new label, recounting only the tokens that can see them."""
    for place in range(len(tokens)):
        token = tokens[place : place + 1]
        tally(grid, patterns, ledger, gold, token, watchers, np.int64(-1))
        grid.cells[token[0], LABEL] = label
        tally(grid, patterns, ledger, gold, token, watchers, np.int64(1))
