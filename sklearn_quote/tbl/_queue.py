"""Kernels that find the best candidate rule, through a binary heap of (score, candidate) entries.

Entries are not updated in place, so a candidate may have several. The valid one has the score in
the candidate's QUEUED_SCORE field, which is 0 if there is none. The others are skipped.
"""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import prefetch
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import PREFETCH_DISTANCE, first_slot, slot_of
from sklearn_quote.tbl._counting import (
    BOUND,
    ERRORS,
    IS_PENDING,
    KEY,
    N_CANDIDATES,
    N_PENDING,
    QUEUED_SCORE,
    SLOT_WIDTH,
    TEMPLATE,
    VALUES,
    Gold,
    RuleCounts,
)
from sklearn_quote.tbl._matching import LABEL, TemplateArrays, TokenIndex, matching_tokens

SCORE, CANDIDATE = range(2)  # the columns of the heap


@jit(inline="always")
def _precedes(records: Array, score: int, candidate: int, other_score: int, other: int) -> bool:
    """Put the higher score first, and break a tie by template and values."""
    if score != other_score:
        return score > other_score
    field = TEMPLATE
    while field < records.shape[1] - 1 and records[candidate, field] == records[other, field]:
        field += 1
    return records[candidate, field] < records[other, field]


@jit
def _push(heap: Array, size: int, records: Array, candidate: int, score: int) -> int:
    """Queue a candidate, unless its valid entry is as high; return the new size."""
    if score <= records[candidate, QUEUED_SCORE]:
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
def _bound(slots: Array, key: int) -> np.int64:
    slot = slot_of(slots, np.uint64(key))
    return min(np.int64(slots[slot, BOUND]), np.int64(slots[slot, ERRORS]))


@jit
def list_as_pending(counts: RuleCounts, min_queued: int) -> None:
    """Make the pending candidates all those whose bound reaches `min_queued`."""
    slots, records, pending, sizes = counts
    sizes[N_PENDING] = 0
    for candidate in range(sizes[N_CANDIDATES]):
        later = records[min(candidate + PREFETCH_DISTANCE, sizes[N_CANDIDATES] - 1), KEY]
        prefetch(slots, SLOT_WIDTH * first_slot(slots, np.uint64(later)))
        if _bound(slots, records[candidate, KEY]) >= min_queued:
            pending[sizes[N_PENDING]] = candidate
            sizes[N_PENDING] += 1


@jit
def _best_label(
    codes: Array, gold: Gold, tokens: Array, tests_own_label: bool, gains: Array
) -> tuple[int, int]:
    """Find the best new label for `tokens`, and its score. `gains` is zeros, one for each label."""
    best_label, best_gain, right_before = 0, 0, 0
    for token in tokens:
        label, is_right = gold.labels[token], codes[token, LABEL] == gold.labels[token]
        right_before += gold.weights[token] * is_right
        if not (is_right and tests_own_label):  # which would make the rule change nothing
            gains[label] += gold.weights[token]
            if gains[label] > best_gain or (gains[label] == best_gain and label < best_label):
                best_label, best_gain = label, gains[label]
    for token in tokens:
        gains[gold.labels[token]] = 0
    return best_label, best_gain - right_before


@jit
def best_candidate(
    index: TokenIndex,
    templates: TemplateArrays,
    counts: RuleCounts,
    gold: Gold,
    gains: Array,
    heap: Array,
    size: int,
    min_queued: int,
) -> tuple[int, int, int, Array, int]:
    """Return the best candidate, its label and score, the tokens that match, and the heap's size.

    The candidate is -1 if none reaches `min_queued`. The heap must be large enough to take all
    the pending candidates.
    """
    slots, records, pending, sizes = counts
    for candidate in pending[: sizes[N_PENDING]]:
        records[candidate, IS_PENDING] = 0
        bound = _bound(slots, records[candidate, KEY])
        if bound >= min_queued:
            size = _push(heap, size, records, candidate, bound)
    sizes[N_PENDING] = 0

    while size > 0:
        queued, candidate = heap[0, SCORE], heap[0, CANDIDATE]
        size = _pop(heap, size, records)
        record = records[candidate]
        if queued != record[QUEUED_SCORE]:
            continue
        record[QUEUED_SCORE], bound = 0, _bound(slots, record[KEY])
        if bound == queued:  # it has not fallen since, so find its exact score
            template = record[TEMPLATE]
            tokens = matching_tokens(index, templates, template, record[VALUES:])
            label, score = _best_label(
                index.codes, gold, tokens, templates.tests_own_label[template], gains
            )
            if score == bound:
                # Applying the rule may leave the bound unchanged, so it stays in the queue.
                size = _push(heap, size, records, candidate, score)
                return candidate, label, score, tokens, size
            slots[slot_of(slots, np.uint64(record[KEY])), BOUND] = bound = score
        if bound >= min_queued:
            size = _push(heap, size, records, candidate, bound)
    return -1, 0, 0, np.empty(0, dtype=np.int32), size
