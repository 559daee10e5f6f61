"""Greedy learning of rules."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import empty_slots, grow_slots
from sklearn_quote.tbl._counting import (
    N_CANDIDATES,
    N_CONTEXTS,
    N_PENDING,
    SLOT_WIDTH,
    TEMPLATE,
    VALUES,
    Gold,
    RuleCounts,
    update_counts,
)
from sklearn_quote.tbl._encoded_corpus import EncodedCorpus
from sklearn_quote.tbl._instances import TemplateInstances, instantiate_templates
from sklearn_quote.tbl._matching import LABEL, update_label_index
from sklearn_quote.tbl._notation import Rule
from sklearn_quote.tbl._queue import best_candidate, list_as_pending
from sklearn_quote.tbl._weights import to_fixed_point

# Kernels do not grow their arrays, so each call is limited and its worst case allocated first.
INSTANCES_PER_CALL = 20_000
# Most weak candidates die before their turn, so the queue takes them only once it has run empty.
# The least score that it takes starts at this many times that of a rule, and falls by a factor.
FIRST_QUEUED, QUEUE_FACTOR = 64, 2
# Growing a large table is slow, so it starts with the room that a template's errors usually need.
CONTEXTS_PER_ERROR, MAX_EXPECTED_CONTEXTS = 0.6, 4_000_000


class Trainer:
    """Learns rules from the templates with the given numbers, and applies each to the corpus.

    `gold` holds the code of each token's right label, and `weights` its weight, which is above 0.
    """

    def __init__(
        self,
        corpus: EncodedCorpus,
        gold: Array,
        weights: Array,
        template_numbers: Sequence[int],
        min_score: int,
    ) -> None:
        self.corpus, self.template_numbers = corpus, template_numbers
        weights, self.scale = to_fixed_point(weights)
        n_rows = len(corpus.index.codes)
        self.gold = Gold(np.zeros(n_rows, dtype=np.int32), np.zeros(n_rows, dtype=np.int64))
        self.gold.labels[corpus.rows] = gold
        self.gold.weights[corpus.rows] = weights
        self.label_offsets = _label_offsets(corpus, template_numbers)
        # For each template, the most instances that one token can give.
        self.max_instances = np.array(
            [prod(len(offsets) for _, offsets in template.tests) for template in corpus.templates]
        )
        n_fields = VALUES + max(len(template.tests) for template in corpus.templates)
        n_errors = np.count_nonzero(corpus.label_codes() != gold)
        n_contexts = int(CONTEXTS_PER_ERROR * n_errors * len(template_numbers))
        self.counts = RuleCounts(
            slots=empty_slots(min(n_contexts, MAX_EXPECTED_CONTEXTS), SLOT_WIDTH),
            records=np.zeros((0, n_fields), dtype=np.int64),
            pending=np.zeros(0, dtype=np.int32),
            sizes=np.zeros(3, dtype=np.int64),
        )
        capacity = max(INSTANCES_PER_CALL, self._instances_per_token(self.label_offsets))
        self.buffer = TemplateInstances(
            np.zeros(capacity, dtype=np.uint64), *np.zeros((3, capacity), dtype=np.int32)
        )
        self.min_score, self.min_queued = (
            min(factor * min_score * self.scale, np.iinfo(np.int64).max)
            for factor in (1, FIRST_QUEUED)
        )

    def rules(self) -> Iterator[Rule]:
        """Yield the best rule of each round, until none reaches `min_score`."""
        index, templates = self.corpus.index, self.corpus.template_arrays
        self._count_all_tokens()
        gains = np.zeros(self.corpus.n_label_codes, dtype=np.int64)
        heap, heap_size = np.zeros((0, 2), dtype=np.int64), 0
        while True:
            heap = _with_capacity(heap, heap_size + self.counts.sizes[N_PENDING])
            candidate, label, score, tokens, heap_size = best_candidate(
                index, templates, self.counts, self.gold, gains, heap, heap_size, self.min_queued
            )
            if candidate >= 0:
                self._relabel(tokens[index.codes[tokens, LABEL] != label], label)
                yield self._decode(self.counts.records[candidate].tolist(), label, score)
            elif self.min_queued > self.min_score:
                self.min_queued = max(self.min_queued // QUEUE_FACTOR, self.min_score)
                list_as_pending(self.counts, self.min_queued)
            else:
                return

    def _count_all_tokens(self) -> None:
        rows = self.corpus.rows
        is_wrong = self.corpus.label_codes() != self.gold.labels[rows]
        # Only wrong tokens create contexts. They go first, so that no break is missed.
        tokens = np.concatenate([rows[is_wrong], rows[~is_wrong]]).astype(np.int32)
        for number in self.template_numbers:
            template_offsets = np.array([[number, 0]], dtype=np.int64)
            for batch in self._batches(tokens, template_offsets):
                self._count(batch, template_offsets, 1)

    def _relabel(self, tokens: Array, label: int) -> None:
        """Give tokens a new label, and recount only the instances that depend on their labels."""
        index = self.corpus.index
        for batch in self._batches(tokens, self.label_offsets):
            self._count(batch, self.label_offsets, -1)
            index.codes[batch, LABEL] = label
            self._count(batch, self.label_offsets, 1)
        update_label_index(index, tokens, self.corpus.n_label_codes)

    def _batches(self, tokens: Array, template_offsets: Array) -> Iterator[Array]:
        size = max(INSTANCES_PER_CALL // self._instances_per_token(template_offsets), 1)
        return (tokens[start : start + size] for start in range(0, len(tokens), size))

    def _count(self, tokens: Array, template_offsets: Array, sign: int) -> None:
        index, templates = self.corpus.index, self.corpus.template_arrays
        count = instantiate_templates(index, templates, tokens, template_offsets, self.buffer)
        instances = TemplateInstances(*(each[:count] for each in self.buffer))
        self._make_room(count)
        scores = self.min_score, self.min_queued
        update_counts(self.counts, index, templates, self.gold, instances, sign, *scores)

    def _make_room(self, n_instances: int) -> None:
        slots, records, pending, sizes = self.counts
        n_contexts = int(sizes[N_CONTEXTS]) + n_instances
        if 3 * n_contexts > 2 * len(slots):  # Keep the hash table at most two thirds full.
            self.counts = self.counts._replace(slots=grow_slots(slots, n_contexts))
        n_candidates = int(sizes[N_CANDIDATES]) + n_instances
        if n_candidates > len(records):
            records, pending = (_with_capacity(each, n_candidates) for each in (records, pending))
            self.counts = self.counts._replace(records=records, pending=pending)

    def _instances_per_token(self, template_offsets: Array) -> int:
        return int(self.max_instances[template_offsets[:, 0]].sum())

    def _decode(self, record: list[int], label: int, score: int) -> Rule:
        template, values = self.corpus.templates[record[TEMPLATE]], self.corpus.values
        return Rule(
            template,
            tuple(values[code] for code in record[VALUES : VALUES + len(template.tests)]),
            self.corpus.target,
            str(values[label]),
            score=round(Fraction(score, self.scale)),
        )


def _label_offsets(corpus: EncodedCorpus, template_numbers: Sequence[int]) -> Array:
    """List each (template, offset) at which a change of label affects the template's counts."""
    pairs = set()
    for number in template_numbers:
        # The token's own label always does, since it decides whether the token is right.
        pairs.add((number, 0))
        for column, offsets in corpus.templates[number].tests:
            if column == corpus.target:
                pairs.update((number, offset) for offset in offsets)
    return np.array(sorted(pairs), dtype=np.int64)


def _with_capacity(array: Array, n_rows: int) -> Array:
    """Return `array`, or a longer copy if it has fewer than `n_rows` rows."""
    if n_rows <= len(array):
        return array
    grown = np.zeros((2 * n_rows, *array.shape[1:]), dtype=array.dtype)
    grown[: len(array)] = array
    return grown
