"""Candidates from cues: score each word as a cue, then tag its surroundings once per cue."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from sklearn_quote._samples import Array, offsets_of, ragged, split
from sklearn_quote._storage import storable
from sklearn_quote._table import Table
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._candidates import MAX_PIECES, Candidates, overlap
from sklearn_quote.quotes._cues import cue_table, gold_anchors
from sklearn_quote.quotes._readings import Reading
from sklearn_quote.quotes._windows import Windows
from sklearn_quote.quotes._words import Words
from sklearn_quote.solvers import IntervalScheduling, Viterbi
from sklearn_quote.solvers._kernels.paths import best_paths

CUE_THRESHOLD = -1.2
CONTENT_PATHS, FRAME_PATHS, MAX_SOURCES = 6, 6, 3
MAX_TRAIL = 3.0

# The frame is what stands around the content: the cue and the source.
CONTENT_SOLVER = Viterbi(
    [*product(["O", None], ["O", "B", "S"]), *product("BI", "IE"), *product("OES", ["O", None])]
)
FRAME_SOLVER = Viterbi(
    [*product(["O", "C", None], ["O", "C", "B", "S", None]), *product("BI", "IE"),
     *product("ES", ["O", "C", None])]
)  # fmt: skip


class ProposerLessons:
    """The tables and labels that a proposer learns from, built once for all folds."""

    def __init__(self, words: Words, readings: list[Reading]) -> None:
        self.words, self.cues = words, cue_table(words)
        anchors = gold_anchors(words, readings)
        readings = [reading for reading, a in zip(readings, anchors, strict=True) if a >= 0]
        self.anchors = anchors[anchors >= 0]
        is_anchor = np.isin(np.arange(len(words)), self.anchors)
        self.cue_labels = ragged(map(np.flatnonzero, split(is_anchor, self.cues.offsets)))

        windows = Windows(words, self.anchors)
        self.windows = windows.table()
        limits = list(zip(readings, windows.start.tolist(), windows.end.tolist(), strict=True))
        self.content_labels = ragged(_labels(r.content, (), *window) for r, *window in limits)
        self.frame_labels = ragged(_labels(r.source[:1], r.cue, *window) for r, *window in limits)


@storable
@dataclass(frozen=True)
class Proposer:
    """Three models: of cues, and of the content and the frame that go with a cue."""

    cues: LinearModel
    contents: LinearModel
    frames: LinearModel

    @classmethod
    def learn(
        cls, lessons: ProposerLessons, is_used: Array, perceptron: StructuredPerceptron
    ) -> Self | None:
        """Learn from the words that `is_used` flags; None if they hold no cue."""
        cued = np.flatnonzero(is_used[lessons.anchors])
        if len(cued) == 0:
            return None
        paragraphs = np.unique(lessons.words.paragraphs.of[is_used])
        windows = lessons.windows.take(cued)
        tasks = (
            (IntervalScheduling(), lessons.cues.take(paragraphs), lessons.cue_labels[paragraphs]),
            (CONTENT_SOLVER, windows, lessons.content_labels[cued]),
            (FRAME_SOLVER, windows, lessons.frame_labels[cued]),
        )
        return cls(*(perceptron.set_params(solver=s).fit(X, y).model_ for s, X, y in tasks))

    def propose(self, words: Words, cues: Table, rows: Array) -> Candidates:
        """Pair the likeliest contents and authors of each likely cue among `rows` of the words."""
        cues = cues.take_rows(rows, np.array([0, len(rows)]))
        cue_scores = _in_margins(self.cues.scores(cues)[:, 0], cues)
        likely = np.flatnonzero(cue_scores > CUE_THRESHOLD)
        windows = Windows(words, rows[likely])
        table = windows.table()
        contents, content_lead, strength = self._contents(windows, table)
        cue, sources, source_lead = self._frames(windows, table)

        trail = np.minimum(content_lead, 0)[:, :, None] + np.minimum(source_lead, 0)[:, None]
        clash = overlap(contents[:, :, None], sources[:, None, :, None]).any(axis=3)
        owner, content, source = np.nonzero((trail > -MAX_TRAIL) & ~clash)
        anchor, pieces = windows.anchors[owner], contents[owner, content]
        # The two taggers may disagree on a word; then the cue falls back to its anchor.
        cue = cue[owner, source]
        is_clashing = overlap(pieces, cue[:, None]).any(axis=1)
        cue[is_clashing] = anchor[is_clashing, None] + [0, 1]
        return Candidates(
            anchor,
            pieces,
            cue,
            sources[owner, source],
            cue_scores[likely][owner],
            content_lead[owner, content],
            strength[owner, content],
            source_lead[owner, source],
        )

    def _contents(self, windows: Windows, table: Table) -> tuple[Array, Array, Array]:
        paths, totals, empty = _paths(self.contents, CONTENT_SOLVER, table, CONTENT_PATHS)
        is_inside = (self.contents.classes != "O")[paths]
        pieces, counts = _runs(is_inside, windows, MAX_PIECES)
        anchors = windows.anchors[:, None, None, None] + [0, 1]
        totals[(counts == 0) | (counts > MAX_PIECES) | overlap(pieces, anchors).any(2)] = -np.inf
        return pieces, _leads(totals), totals - empty[:, None]

    def _frames(self, windows: Windows, table: Table) -> tuple[Array, Array, Array]:
        paths, totals, _ = _paths(self.frames, FRAME_SOLVER, table, FRAME_PATHS)
        is_anchor = windows.word == windows.anchors[windows.owner]
        is_source = np.isin(self.frames.classes, list("BIES"))[paths] & ~is_anchor
        sources = _runs(is_source, windows, 1)[0][:, :, 0]
        cues = _runs((self.frames.classes == "C")[paths] | is_anchor, windows, 3)[0]
        anchors = windows.anchors[:, None, None] + [0, 1]
        holds_anchor = overlap(cues, anchors[:, None])[..., None]
        cue = np.where(holds_anchor.any(axis=2), (cues * holds_anchor).sum(axis=2), anchors)
        # Paths that differ only in where the same author's words end are one author.
        is_same = overlap(sources[:, :, None], sources[:, None])
        is_same |= (sources[:, :, None] == sources[:, None]).all(axis=3)
        totals[np.tril(is_same, -1).any(axis=2)] = -np.inf
        totals[np.cumsum(np.isfinite(totals), axis=1) > MAX_SOURCES] = -np.inf
        return cue, sources, _leads(totals)


def _labels(spans: tuple, cue: tuple, start: int, end: int) -> list[str]:
    """Mark each span's Beginning, Inside and End, or its Single word, and the Cue's words."""
    labels = ["O"] * (end - start)
    for first, stop in cue:
        first, stop = max(first, start) - start, min(stop, end) - start
        labels[first : max(first, stop)] = "C" * (stop - first)
    for first, stop in spans:
        first, stop = max(first, start) - start, min(stop, end) - start
        if first < stop:
            labels[first:stop] = "S" if stop - first == 1 else f"B{'I' * (stop - first - 2)}E"
    return labels


def _in_margins(scores: Array, table: Table) -> Array:
    """Rescale scores so that the margin that training asks for is about 1."""
    return scores / len(table.templates)


def _paths(model: LinearModel, solver: Viterbi, table: Table, k: int) -> tuple[Array, Array, Array]:
    """Return the k best paths, their totals, and the total of tagging no word at all."""
    scores, transitions = model.scores(table), model.allowed_transitions(solver)
    paths, totals = best_paths(scores, transitions, table.offsets, k)
    outside = int(np.argmax(model.classes == "O"))
    steps = scores[:, outside] + model.transitions[outside, outside]
    empty = np.add.reduceat(steps, table.offsets[:-1]) if len(steps) else steps
    return paths, _in_margins(totals, table), _in_margins(empty, table)


def _runs(flags: Array, windows: Windows, most: int) -> tuple[Array, Array]:
    """Find each path's first runs of flagged words, as (window, path, run, 2), and count them."""
    n_paths, n_windows = len(flags), len(windows.anchors)
    is_first = windows.word == windows.start[windows.owner]
    is_last = windows.word == windows.end[windows.owner] - 1
    path, first = np.nonzero(flags & (is_first | ~np.roll(flags, 1, axis=1)))
    last = np.nonzero(flags & (is_last | ~np.roll(flags, -1, axis=1)))[1]
    group = path * n_windows + windows.owner[first]
    counts = np.bincount(group, minlength=n_paths * n_windows)
    rank = np.arange(len(group)) - offsets_of(counts)[group]
    spans = np.zeros((n_windows, n_paths, most + 1, 2), dtype=np.int64)
    found = np.column_stack([windows.word[first], windows.word[last] + 1])
    spans[windows.owner[first], path, np.minimum(rank, most)] = found
    return spans[:, :, :most], counts.reshape(n_paths, n_windows).T


def _leads(totals: Array) -> Array:
    """Compare each total with the best other one in its row."""
    floor = totals.max(axis=1, keepdims=True, initial=-1e9) - MAX_TRAIL
    second, best = np.sort(np.maximum(totals, floor), axis=1)[:, -2:].T[:, :, None]
    return totals - np.where(totals == best, second, best)
