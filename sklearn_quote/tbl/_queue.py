"""Kernels that find the best candidate rule, through a binary heap of (score, candidate) entries.

Entries are not updated in place, so a candidate may have several. The valid one has the score in
the candidate's QUEUED_SCORE field, which is 0 if there is none. The others are skipped.
"""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote.tbl._counting import (
    BREAKS,
    IS_PENDING,
    N_PENDING,
    NEW_LABEL,
    QUEUED_SCORE,
    REPAIRS,
    TEMPLATE,
    VALUES,
    Gold,
    RuleCounts,
)
from sklearn_quote.tbl._matching import LABEL, TemplateArrays, TokenIndex, matching_tokens

SCORE, CANDIDATE = range(2)  # the columns of the heap


@jit(inline="always")
def _precedes(records: Array, score: int, candidate: int, other_score: int, other: int) -> bool:
    """Put the higher score first, and break a tie by template, values and new label."""
    if score != other_score:
        return score > other_score
    field = TEMPLATE
    while field < records.shape[1] and records[candidate, field] == records[other, field]:
        field += 1
    field = field if field < records.shape[1] else NEW_LABEL
    return records[candidate, field] < records[other, field]


@jit
def _push(heap: Array, size: int, records: Array, candidate: int, min_score: int) -> int:
    """Queue a candidate that reaches `min_score` and beats its valid entry; return the new size."""
    score = records[candidate, REPAIRS] - records[candidate, BREAKS]
    if score < min_score or score <= records[candidate, QUEUED_SCORE]:
        return size
    records[candidate, QUEUED_SCORE] = score
    node = size
    while node > 0:
        parent = (node - 1) // 2
        if not _precedes(records, score, candidate, heap[parent, SCORE], heap[parent, CANDIDATE]):
            break
        heap[node, SCORE], heap[node, CANDIDATE] = heap[parent, SCORE], heap[parent, CANDIDATE]
        node = parent
    heap[node, SCORE], heap[node, CANDIDATE] = score, candidate
    return size + 1


@jit
def _pop(heap: Array, size: int, records: Array) -> int:
    """Remove the top entry; return the new size."""
    size -= 1
    score, candidate = heap[size, SCORE], heap[size, CANDIDATE]
    node = 0
    while 2 * node + 1 < size:
        child, right = 2 * node + 1, 2 * node + 2
        if right < size and _precedes(
            records,
            heap[right, SCORE],
            heap[right, CANDIDATE],
            heap[child, SCORE],
            heap[child, CANDIDATE],
        ):
            child = right
        if not _precedes(records, heap[child, SCORE], heap[child, CANDIDATE], score, candidate):
            break
        heap[node, SCORE], heap[node, CANDIDATE] = heap[child, SCORE], heap[child, CANDIDATE]
        node = child
    heap[node, SCORE], heap[node, CANDIDATE] = score, candidate
    return size


@jit
def best_candidate(
    index: TokenIndex,
    templates: TemplateArrays,
    counts: RuleCounts,
    gold: Gold,
    heap: Array,
    size: int,
    min_score: int,
) -> tuple[int, Array, int]:
    """Return the best candidate, the tokens that it changes, and the heap's new size.

    The candidate is -1 if none reaches `min_score`. The heap must be large enough to take all
    the pending candidates.
    """
    codes, records = index.codes, counts.records
    for candidate in counts.pending[: counts.sizes[N_PENDING]]:
        records[candidate, IS_PENDING] = 0
        size = _push(heap, size, records, candidate, min_score)
    counts.sizes[N_PENDING] = 0

    while size > 0:
        score, candidate = heap[0, SCORE], heap[0, CANDIDATE]
        size = _pop(heap, size, records)
        record = records[candidate]
        if score != record[QUEUED_SCORE]:
            continue
        record[QUEUED_SCORE] = 0
        if record[REPAIRS] - record[BREAKS] == score:
            # The score is an upper bound so far. Count the breaks exactly.
            tokens = matching_tokens(index, templates, np.int64(record[TEMPLATE]), record[VALUES:])
            n_changed = record[BREAKS] = 0
            for token in tokens:
                if codes[token, LABEL] != record[NEW_LABEL]:
                    if codes[token, LABEL] == gold.labels[token]:
                        record[BREAKS] += gold.weights[token]
                    tokens[n_changed] = token
                    n_changed += 1
            if record[REPAIRS] - record[BREAKS] == score:
                # Applying the rule may leave its score unchanged, so it stays in the queue.
                size = _push(heap, size, records, candidate, min_score)
                return candidate, tokens[:n_changed], size
        size = _push(heap, size, records, candidate, min_score)
    return -1, np.empty(0, dtype=np.int32), size
