"""Greedy learning of rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import grow_slots
from sklearn_quote.tbl._counting import (
    BREAKS,
    N_CANDIDATES,
    N_TOUCHED,
    NEW_LABEL,
    REPAIRS,
    TEMPLATE,
    VALUES,
    Ledger,
    Sightings,
    book,
    relabel,
    sight,
)
from sklearn_quote.tbl._matching import note_moved
from sklearn_quote.tbl._notation import Rule
from sklearn_quote.tbl._queue import best_candidate
from sklearn_quote.tbl._workspace import Workspace

# Room is made for the worst case before each kernel call, so a call may add only so many.
CANDIDATES_PER_CALL = 20_000


class Trainer:
    """Learns rules from some of a workspace's templates, and applies each as it goes."""

    def __init__(self, space: Workspace, gold: Array, templates: Sequence[int]) -> None:
        self.space, self.templates = space, templates
        self.gold = np.zeros(len(space.grid.cells), dtype=np.int32)
        self.gold[space.rows] = gold
        tests = [template.tests for template in space.templates]
        self.combinations = np.array([np.prod([len(o) for _, o in each]) for each in tests])
        # A token's own label matters to every template, since it decides right or wrong.
        watchers = {(number, 0) for number in templates} | {
            (number, offset)
            for number in templates
            for column, offsets in tests[number]
            for offset in offsets
            if column == space.target
        }
        self.watchers = np.array(sorted(watchers), dtype=np.int64)
        self.ledger = Ledger(
            slots=np.zeros((2, 2), dtype=np.uint64),
            records=np.zeros((0, VALUES + max(map(len, tests))), dtype=np.int32),
            touched=np.zeros(0, dtype=np.int32),
            sizes=np.zeros(2, dtype=np.int64),
        )
        size = max(CANDIDATES_PER_CALL, self.combinations[self.watchers[:, 0]].sum())
        facts = np.zeros((size, self.ledger.records.shape[1]), dtype=np.int32)
        self.room = Sightings(np.zeros(size, dtype=np.uint64), facts)

    def rules(self, min_score: int) -> Iterator[Rule]:
        """Yield the best rule of each round, until none reaches `min_score`."""
        grid, patterns = self.space.grid, self.space.patterns
        self._count_everything()
        heap, size = np.zeros((0, 2), dtype=np.int32), 0
        while True:
            heap = _with_room(heap, size + self.ledger.sizes[N_TOUCHED])
            candidate, tokens, size = best_candidate(
                grid, patterns, self.ledger, self.gold, heap, size, min_score
            )
            if candidate < 0:
                return
            record = self.ledger.records[candidate].tolist()
            for batch in self._batches(tokens, self.watchers):
                view = (grid, patterns, self.gold, batch, self.watchers, self.room)
                relabel(*view, self.ledger, record[NEW_LABEL])
            note_moved(grid, tokens, self.space.n_labels)
            yield self._rule(record)

    def _count_everything(self) -> None:
        grid, patterns, rows = self.space.grid, self.space.patterns, self.space.rows
        is_wrong = self.space.labels() != self.gold[rows]
        # Right tokens add no candidate, and come last so that all existing ones count them.
        tokens = np.concatenate([rows[is_wrong], rows[~is_wrong]]).astype(np.int32)
        for template in self.templates:
            watcher = np.array([[template, 0]], dtype=np.int64)
            for batch in self._batches(tokens, watcher):
                count = sight(grid, patterns, self.gold, batch, watcher, self.room)
                book(self.ledger, patterns, self.room, count, 1)

    def _batches(self, tokens: Array, watchers: Array) -> Iterator[Array]:
        """Yield a few tokens at a time, having made room for all that they could add."""
        per_token = int(self.combinations[watchers[:, 0]].sum())
        step = max(CANDIDATES_PER_CALL // per_token, 1)
        for start in range(0, len(tokens), step):
            batch, (slots, records, touched, sizes) = tokens[start : start + step], self.ledger
            needed = sizes[N_CANDIDATES] + len(batch) * per_token
            if 3 * needed > 2 * len(slots):
                slots = grow_slots(slots, needed)
            self.ledger = Ledger(
                slots, _with_room(records, needed), _with_room(touched, needed), sizes
            )
            yield batch

    def _rule(self, record: list[int]) -> Rule:
        template, values = self.space.templates[record[TEMPLATE]], self.space.values
        return Rule(
            template,
            tuple(values[code] for code in record[VALUES : VALUES + len(template.tests)]),
            self.space.target,
            str(values[record[NEW_LABEL]]),
            score=record[REPAIRS] - record[BREAKS],
        )


def _with_room(array: Array, needed: int) -> Array:
    if needed <= len(array):
        return array
    grown = np.zeros((2 * needed, *array.shape[1:]), dtype=array.dtype)
    grown[: len(array)] = array
    return grown
