"""The kernel that keeps upper bounds on the scores of rules up to date as labels change.

A rule's score is its repairs (wrong labels that it would correct) less its breaks (right labels
that it would make wrong). Each token counts by its weight, an integer. A *context* is a template
with values, which the rules for all new labels share. It is counted once a wrong token has it, and
has two bounds on the score of its best rule. ERRORS is the weight of its wrong tokens. BOUND rises
by all that a change could gain that rule, and falls by what it surely loses. `best_candidate` sets
it to the exact score when the context reaches the top of the queue.
"""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import prefetch
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import PREFETCH_DISTANCE, first_slot, slot_of
from sklearn_quote.tbl._instances import DUPLICATE, TemplateInstances, chosen_offset
from sklearn_quote.tbl._matching import LABEL, TemplateArrays, TokenIndex

# The fields of a context's slot. RECORD is FREE, NO_RECORD, or a candidate's number plus 1.
KEY, RECORD, BOUND, ERRORS = range(4)
SLOT_WIDTH, FREE, NO_RECORD = 4, 0, -1
# The fields of a candidate's record after its KEY. From VALUES on come the codes that it tests for.
QUEUED_SCORE, IS_PENDING, TEMPLATE, VALUES = range(1, 5)
# The positions in `RuleCounts.sizes`.
N_CONTEXTS, N_CANDIDATES, N_PENDING = range(3)


class Gold(NamedTuple):
    """For each row of a `TokenIndex`, the code of its right label and its weight."""

    labels: Array
    weights: Array


class RuleCounts(NamedTuple):
    """The contexts, and the candidates: those whose bound has reached the least score of a rule.

    Attributes
    ----------
    slots : ndarray of shape (n_slots, SLOT_WIDTH)
        A hash table of the contexts. Its numbers are to be viewed as signed.
    records : ndarray of shape (capacity, n_fields)
        A row for each candidate.
    pending : ndarray of shape (capacity,)
        The candidates whose bound has risen since they were last queued.
    sizes : ndarray of shape (3,)
        How many entries of each of those are in use.
    """

    slots: Array
    records: Array
    pending: Array
    sizes: Array


@jit
def update_counts(
    counts: RuleCounts,
    index: TokenIndex,
    templates: TemplateArrays,
    gold: Gold,
    instances: TemplateInstances,
    sign: int,
    min_score: int,
    min_queued: int,
) -> None:
    """Add instances to the counts of their contexts, or subtract them if `sign` is -1."""
    slots, records, pending, sizes = counts
    keys, tokens, numbers, combinations = instances
    test_starts, columns, offset_starts, offsets, tests_own_label = templates
    codes, (gold_labels, weights), contexts = index.codes, gold, slots.view(np.int64)
    for instance in range(len(keys)):
        later = keys[min(instance + 2 * PREFETCH_DISTANCE, len(keys) - 1)]
        prefetch(slots, SLOT_WIDTH * first_slot(slots, later))
        template, token = numbers[instance], np.uint32(tokens[instance])
        if template == DUPLICATE:
            continue
        slot, weight = np.uint64(slot_of(slots, keys[instance])), weights[token]
        is_right = codes[token, LABEL] == gold_labels[token]
        if is_right:
            is_counted = contexts[slot, RECORD] != FREE
            if sign > 0:
                # Every rule breaks it if the template tests its own label; otherwise one may not.
                contexts[slot, BOUND] -= weight * (is_counted & tests_own_label[template])
                continue
            contexts[slot, BOUND] += weight * is_counted  # one break fewer
        else:
            contexts[slot, ERRORS] += sign * weight
            if sign < 0:  # the best rule may be one that did not repair it, so BOUND stays
                continue
            contexts[slot, BOUND] += weight  # one repair more
            if contexts[slot, RECORD] == FREE:
                slots[slot, KEY], contexts[slot, RECORD] = keys[instance], NO_RECORD
                sizes[N_CONTEXTS] += 1

        # The bound has risen, so the context may now be a candidate, or be due for the queue.
        bound = min(contexts[slot, BOUND], contexts[slot, ERRORS])
        if bound < min_score:
            continue
        if contexts[slot, RECORD] == NO_RECORD:
            new, combination = sizes[N_CANDIDATES], np.int64(combinations[instance])
            records[new, KEY], records[new, TEMPLATE] = contexts[slot, KEY], template
            for test in range(test_starts[template], test_starts[template + 1]):
                chosen, combination = chosen_offset(offset_starts, test, combination)
                value = codes[token + offsets[chosen], columns[test]]
                records[new, VALUES + test - test_starts[template]] = value
            contexts[slot, RECORD] = sizes[N_CANDIDATES] = new + 1
        candidate = contexts[slot, RECORD] - 1
        if bound >= min_queued and not records[candidate, IS_PENDING]:
            records[candidate, IS_PENDING] = 1
            pending[sizes[N_PENDING]] = candidate
            sizes[N_PENDING] += 1
