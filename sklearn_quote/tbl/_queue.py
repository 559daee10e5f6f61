"""Kernels that find the best candidate rule, through a heap of (score, candidate) entries.

A candidate's QUEUED field is the score of its live entry, or 0; its other entries are stale.
"""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote.tbl._counting import (
    BREAKS,
    IS_TOUCHED,
    N_TOUCHED,
    NEW_LABEL,
    QUEUED,
    REPAIRS,
    TEMPLATE,
    VALUES,
    Ledger,
)
from sklearn_quote.tbl._matching import LABEL, Grid, Patterns, matches


@jit(inline="always")
def _precedes(records: Array, score: int, candidate: int, other_score: int, other: int) -> bool:
    """Order by score, then by template, values and new label."""
    if score != other_score:
        return score > other_score
    field = TEMPLATE
    while field < records.shape[1] and records[candidate, field] == records[other, field]:
        field += 1
    field = field if field < records.shape[1] else NEW_LABEL
    return records[candidate, field] < records[other, field]


@jit
def _push(heap: Array, size: int, records: Array, candidate: int, min_score: int) -> int:
    """Queue a candidate if its score is enough and beats its live entry; return the new size."""
    score = records[candidate, REPAIRS] - records[candidate, BREAKS]
    if score < min_score or score <= records[candidate, QUEUED]:
        return size
    records[candidate, QUEUED], place = score, size
    while place > 0:
        parent = (place - 1) // 2
        if not _precedes(records, score, candidate, heap[parent, 0], heap[parent, 1]):
            break
        heap[place, 0], heap[place, 1], place = heap[parent, 0], heap[parent, 1], parent
    heap[place, 0], heap[place, 1] = score, candidate
    return size + 1


@jit
def _drop_first(heap: Array, size: int, records: Array) -> int:
    size -= 1
    score, candidate, place = heap[size, 0], heap[size, 1], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and _precedes(
            records, heap[child + 1, 0], heap[child + 1, 1], heap[child, 0], heap[child, 1]
        ):
            child += 1
        if not _precedes(records, heap[child, 0], heap[child, 1], score, candidate):
            break
        heap[place, 0], heap[place, 1], place = heap[child, 0], heap[child, 1], child
    heap[place, 0], heap[place, 1] = score, candidate
    return size


@jit
def best_candidate(
    grid: Grid, patterns: Patterns, ledger: Ledger, gold: Array, heap: Array, size: int, least: int
) -> tuple[int, Array, int]:
    """Return the best candidate (-1 if none scores `least`), its tokens, and the heap's size.

    The heap must have room for the touched candidates.
    """
    cells, records = grid.cells, ledger.records
    for candidate in ledger.touched[: ledger.sizes[N_TOUCHED]]:
        records[candidate, IS_TOUCHED] = 0
        size = _push(heap, size, records, candidate, least)
    ledger.sizes[N_TOUCHED] = 0
    while size > 0:
        score, candidate = heap[0, 0], heap[0, 1]
        size, record = _drop_first(heap, size, records), records[candidate]
        if score != record[QUEUED]:
            continue
        record[QUEUED] = 0
        if record[REPAIRS] - record[BREAKS] == score:
            tokens = matches(grid, patterns, np.int64(record[TEMPLATE]), record[VALUES:])
            count = record[BREAKS] = 0
            for token in tokens:
                if cells[token, LABEL] != record[NEW_LABEL]:
                    record[BREAKS] += cells[token, LABEL] == gold[token]
                    tokens[count] = token
                    count += 1
            if record[REPAIRS] - record[BREAKS] == score:
                # Applying it may leave its score as it is, so it stays in the queue.
                return candidate, tokens[:count], _push(heap, size, records, candidate, least)
        size = _push(heap, size, records, candidate, least)
    return -1, np.empty(0, dtype=np.int32), size
