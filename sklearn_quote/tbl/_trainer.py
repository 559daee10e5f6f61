"""Greedy learning of rules."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import grow_slots
from sklearn_quote.tbl._counting import (
    BREAKS,
    N_CANDIDATES,
    N_PENDING,
    NEW_LABEL,
    REPAIRS,
    TEMPLATE,
    VALUES,
    Gold,
    RuleCounts,
    TemplateInstances,
    instantiate_templates,
    relabel,
    update_counts,
)
from sklearn_quote.tbl._encoded_corpus import EncodedCorpus
from sklearn_quote.tbl._matching import update_label_index
from sklearn_quote.tbl._notation import Rule
from sklearn_quote.tbl._queue import best_candidate
from sklearn_quote.tbl._weights import to_fixed_point

# Kernels do not grow their arrays, so each call is limited and its worst case allocated first.
CANDIDATES_PER_CALL = 20_000


class Trainer:
    """Learns rules from the templates with the given numbers, and applies each to the corpus.

    `gold` holds the code of each token's right label, and `weights` its weight, which is above 0.
    """

    def __init__(
        self, corpus: EncodedCorpus, gold: Array, weights: Array, template_numbers: Sequence[int]
    ) -> None:
        self.corpus, self.template_numbers = corpus, template_numbers
        weights, self.scale = to_fixed_point(weights)
        self.dtype = weights.dtype  # of all that holds weights or their sums
        n_rows = len(corpus.index.codes)
        self.gold = Gold(np.zeros(n_rows, dtype=np.int32), np.zeros(n_rows, dtype=self.dtype))
        self.gold.labels[corpus.rows] = gold
        self.gold.weights[corpus.rows] = weights
        self.label_offsets = _label_offsets(corpus, template_numbers)
        # For each template, the most instances that one token can give.
        self.max_instances = np.array(
            [prod(len(offsets) for _, offsets in template.tests) for template in corpus.templates]
        )
        n_fields = VALUES + max(len(template.tests) for template in corpus.templates)
        self.counts = RuleCounts(
            slots=np.zeros((2, 2), dtype=np.uint64),
            records=np.zeros((0, n_fields), dtype=self.dtype),
            pending=np.zeros(0, dtype=np.int32),
            sizes=np.zeros(2, dtype=np.int64),
        )
        capacity = max(CANDIDATES_PER_CALL, self._instances_per_token(self.label_offsets))
        self.instances = TemplateInstances(
            keys=np.zeros(capacity, dtype=np.uint64),
            rows=np.zeros((capacity, n_fields), dtype=self.dtype),
        )

    def rules(self, min_score: int) -> Iterator[Rule]:
        """Yield the best rule of each round, until none reaches `min_score`."""
        index, templates = self.corpus.index, self.corpus.template_arrays
        threshold = min(min_score * self.scale, np.iinfo(np.int64).max)
        self._count_all_tokens()
        heap, heap_size = np.zeros((0, 2), dtype=self.dtype), 0
        while True:
            heap = _with_capacity(heap, heap_size + self.counts.sizes[N_PENDING])
            candidate, tokens, heap_size = best_candidate(
                index, templates, self.counts, self.gold, heap, heap_size, threshold
            )
            if candidate < 0:
                return
            record = self.counts.records[candidate].tolist()
            self._relabel(tokens, record[NEW_LABEL])
            yield self._decode(record)

    def _count_all_tokens(self) -> None:
        index, templates, rows = self.corpus.index, self.corpus.template_arrays, self.corpus.rows
        is_wrong = self.corpus.label_codes() != self.gold.labels[rows]
        # Only wrong tokens create candidates. They go first, so that no break is missed.
        tokens = np.concatenate([rows[is_wrong], rows[~is_wrong]]).astype(np.int32)
        for number in self.template_numbers:
            template_offsets = np.array([[number, 0]], dtype=np.int64)
            for batch in self._batches(tokens, template_offsets):
                n_instances = instantiate_templates(
                    index, templates, self.gold, batch, template_offsets, self.instances
                )
                update_counts(self.counts, templates, self.instances, n_instances, 1)

    def _relabel(self, tokens: Array, label: int) -> None:
        index, templates = self.corpus.index, self.corpus.template_arrays
        offsets = self.label_offsets
        for batch in self._batches(tokens, offsets):
            relabel(index, templates, self.gold, batch, offsets, self.instances, self.counts, label)
        update_label_index(index, tokens, self.corpus.n_label_codes)

    def _batches(self, tokens: Array, template_offsets: Array) -> Iterator[Array]:
        """Yield tokens in batches, first growing `counts` for all the candidates each could add."""
        per_token = self._instances_per_token(template_offsets)
        batch_size = max(CANDIDATES_PER_CALL // per_token, 1)
        for start in range(0, len(tokens), batch_size):
            batch = tokens[start : start + batch_size]
            slots, records, pending, sizes = self.counts
            needed = sizes[N_CANDIDATES] + len(batch) * per_token
            if 3 * needed > 2 * len(slots):  # Keep the hash table at most two thirds full.
                slots = grow_slots(slots, needed)
            self.counts = RuleCounts(
                slots, _with_capacity(records, needed), _with_capacity(pending, needed), sizes
            )
            yield batch

    def _instances_per_token(self, template_offsets: Array) -> int:
        return int(self.max_instances[template_offsets[:, 0]].sum())

    def _decode(self, record: list[int]) -> Rule:
        template, values = self.corpus.templates[record[TEMPLATE]], self.corpus.values
        return Rule(
            template,
            tuple(values[code] for code in record[VALUES : VALUES + len(template.tests)]),
            self.corpus.target,
            str(values[record[NEW_LABEL]]),
            score=round(Fraction(record[REPAIRS] - record[BREAKS], self.scale)),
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
