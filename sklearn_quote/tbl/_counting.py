"""Kernels that keep the scores of candidate rules up to date as labels change.

A rule's score is its repairs (wrong labels that it would correct) less its breaks (right labels
that it would make wrong). A rule becomes a candidate once it would repair a token, and its repairs
are counted exactly. Its breaks are a lower bound, because some right tokens may have been counted
before it existed, so its score is an upper bound. `best_candidate` counts the breaks exactly when
the candidate reaches the top of the queue. Each token counts by its weight, an integer.
"""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import prefetch
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import MULTIPLIER, PREFETCH_DISTANCE, first_slot, slot_of
from sklearn_quote.tbl._matching import LABEL, TemplateArrays, TokenIndex

# The fields of a candidate's record. From VALUES on come the codes that its tests look for.
REPAIRS, BREAKS, NEW_LABEL, NEXT, QUEUED_SCORE, IS_PENDING, TEMPLATE, VALUES = range(8)
# The fields of a template instance. It has TEMPLATE and VALUES in the same positions as a record.
CURRENT_LABEL, GOLD_LABEL, WEIGHT = range(3)
# The positions in `RuleCounts.sizes`.
N_CANDIDATES, N_PENDING = range(2)


class Gold(NamedTuple):
    """For each row of a `TokenIndex`, the code of its right label and its weight."""

    labels: Array
    weights: Array


class RuleCounts(NamedTuple):
    """The candidate rules, with their repairs and breaks.

    Attributes
    ----------
    slots : ndarray of shape (n_slots, 2)
        A hash table from the key of a template and its values to a candidate's number plus 1.
        Candidates that differ only in their new label are linked through their NEXT field.
    records : ndarray of shape (capacity, n_fields)
        A row for each candidate.
    pending : ndarray of shape (capacity,)
        The candidates whose score has risen since they were last queued.
    sizes : ndarray of shape (2,)
        How many entries of `records` and of `pending` are in use.
    """

    slots: Array
    records: Array
    pending: Array
    sizes: Array


class TemplateInstances(NamedTuple):
    """A buffer of templates filled with the values around a token: a hash key and a row each."""

    keys: Array
    rows: Array


@jit
def instantiate_templates(
    index: TokenIndex,
    templates: TemplateArrays,
    gold: Gold,
    tokens: Array,
    template_offsets: Array,
    instances: TemplateInstances,
) -> int:
    """Fill `instances` from the start, and return how many there are.

    Each row of `template_offsets` holds a template and an offset. The template is instantiated
    at every token that has one of `tokens` at that offset from it. If its tests have several
    offsets, there is an instance for each distinct combination of values.
    """
    codes, is_token = index.codes, index.is_token
    test_starts, columns, offset_starts, offsets = templates
    gold_labels, weights = gold
    keys, rows = instances
    count = 0
    for pair in range(len(template_offsets)):
        template = template_offsets[pair, 0]
        first_test, end_test = test_starts[template], test_starts[template + 1]
        n_combinations = 1
        for test in range(first_test, end_test):
            n_combinations *= offset_starts[test + 1] - offset_starts[test]
        for number in range(len(tokens)):
            token = tokens[number] - template_offsets[pair, 1]
            if not is_token[token]:
                continue
            for combination in range(n_combinations):
                key, is_duplicate = np.uint64(template + 1), False
                for test in range(first_test, end_test):
                    # Each digit of `combination` chooses one test's offset.
                    chosen = offset_starts[test]
                    n_offsets = offset_starts[test + 1] - chosen
                    if n_offsets > 1:
                        chosen += combination % n_offsets
                        combination //= n_offsets
                    value = codes[token + offsets[chosen], columns[test]]
                    for earlier in range(offset_starts[test], chosen):
                        is_duplicate |= codes[token + offsets[earlier], columns[test]] == value
                    rows[count, VALUES + test - first_test] = value
                    key = (key ^ (key >> np.uint64(29))) * MULTIPLIER + np.uint64(value)
                keys[count] = key
                rows[count, TEMPLATE] = template
                rows[count, CURRENT_LABEL] = codes[token, LABEL]
                rows[count, GOLD_LABEL] = gold_labels[token]
                rows[count, WEIGHT] = weights[token]
                count += not is_duplicate  # The next instance overwrites a duplicate.
    return count


@jit
def update_counts(
    counts: RuleCounts,
    templates: TemplateArrays,
    instances: TemplateInstances,
    n_instances: int,
    sign: int,
) -> None:
    """Add instances to the counts of the candidates that match them; subtract if `sign` is -1."""
    slots, records, pending, sizes = counts
    keys, rows = instances
    for instance in range(n_instances):
        # Fetch the slots and records of later instances now, so that cache misses overlap.
        prefetch(
            slots, 2 * first_slot(slots, keys[min(instance + PREFETCH_DISTANCE, n_instances - 1)])
        )
        later_slot = first_slot(
            slots, keys[min(instance + PREFETCH_DISTANCE // 2, n_instances - 1)]
        )
        prefetch(records, (np.int64(slots[later_slot, 1]) - 1) * records.shape[1])

        slot = slot_of(slots, keys[instance])
        gold_label = rows[instance, GOLD_LABEL]
        change = sign * rows[instance, WEIGHT]
        is_right = rows[instance, CURRENT_LABEL] == gold_label
        needs_candidate = not is_right
        candidate = first_candidate = np.int64(slots[slot, 1]) - 1
        while candidate >= 0:
            score_rose = False
            if is_right and records[candidate, NEW_LABEL] != gold_label:
                records[candidate, BREAKS] = max(records[candidate, BREAKS] + change, 0)
                score_rose = sign < 0
            elif not is_right and records[candidate, NEW_LABEL] == gold_label:
                records[candidate, REPAIRS] += change
                score_rose = sign > 0
                needs_candidate = False
            if score_rose and not records[candidate, IS_PENDING]:
                records[candidate, IS_PENDING] = 1
                pending[sizes[N_PENDING]] = candidate
                sizes[N_PENDING] += 1
            candidate = records[candidate, NEXT]

        if needs_candidate:
            new, template = sizes[N_CANDIDATES], rows[instance, TEMPLATE]
            n_values = templates.test_starts[template + 1] - templates.test_starts[template]
            for field in range(TEMPLATE, VALUES + n_values):
                records[new, field] = rows[instance, field]
            records[new, REPAIRS] = change
            records[new, NEW_LABEL] = gold_label
            records[new, NEXT] = first_candidate
            slots[slot, 0], slots[slot, 1] = keys[instance], new + 1
            sizes[N_CANDIDATES] += 1
            records[new, IS_PENDING] = 1
            pending[sizes[N_PENDING]] = new
            sizes[N_PENDING] += 1


@jit
def relabel(
    index: TokenIndex,
    templates: TemplateArrays,
    gold: Gold,
    tokens: Array,
    template_offsets: Array,
    instances: TemplateInstances,
    counts: RuleCounts,
    label: int,
) -> None:
    """Give `tokens` a new label, and recount only the instances that depend on their labels."""
    for number in range(len(tokens)):
        token = tokens[number : number + 1]
        # Subtract the instances under the old label, then add those under the new one.
        for sign in range(-1, 2, 2):
            n_instances = instantiate_templates(
                index, templates, gold, token, template_offsets, instances
            )
            update_counts(counts, templates, instances, n_instances, sign)
            index.codes[token[0], LABEL] = label
