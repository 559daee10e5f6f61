"""Candidates from cues: score each word as a cue, then tag its surroundings once per cue."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table import Table
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._window_features import Windows, window_bounds
from sklearn_quote.quotes._words import Words, cached_per_batch
from sklearn_quote.quotes.stages._candidates import MAX_PIECES, Candidates, overlap
from sklearn_quote.quotes.stages._proposer_training_set import ProposerLessons
from sklearn_quote.solvers import IntervalScheduling, Viterbi
from sklearn_quote.solvers._kernels.paths import best_paths

CUE_THRESHOLD = -1.2
CONTENT_PATHS, MARKED_PATHS, FRAME_PATHS, MAX_SOURCES = 7, 4, 6, 3
MAX_TRAIL = 3.5
WINDOW_ROWS_AT_ONCE = 100_000

# The frame is what stands around the content: the cue and the source.
CONTENT_SOLVER = Viterbi(
    [*product(["O", None], ["O", "B", "S"]), *product("BI", "IE"), *product("OES", ["O", None])]
)
FRAME_SOLVER = Viterbi(
    [*product(["O", "C", None], ["O", "C", "B", "S", None]), *product("BI", "IE"),
     *product("ES", ["O", "C", None])]
)  # fmt: skip


@dataclass(frozen=True)
class Proposer:
    """Three models: of cues, and of the content and the frame that go with a cue."""

    cues: LinearModel
    contents: LinearModel
    frames: LinearModel

    def __post_init__(self) -> None:
        if not set(self.contents.classes) <= set("BIESO") or not self.contents.transitions.size:
            raise ValueError("the model of contents must be a chain of the labels B, I, E, S and O")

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
        likely = np.flatnonzero((cue_scores > CUE_THRESHOLD) | _reports_marks(words)[rows])
        start, end = (limits[rows[likely]] for limits in window_bounds(words))
        # A part at a time, since in one endless sentence every window is as wide as can be.
        cuts = np.flatnonzero(np.diff(np.cumsum(end - start) // WINDOW_ROWS_AT_ONCE)) + 1
        parts = (self._pair(Windows(words, rows[p]), cue_scores[p]) for p in np.split(likely, cuts))
        return Candidates.joined(list(parts))

    def _pair(self, windows: Windows, cue_scores: Array) -> Candidates:
        table = windows.table()
        contents, content_lead, strength = self._contents(windows, table)
        cue, sources, source_lead = self._frames(windows, table)

        content_trail = np.minimum(content_lead, 0)
        # Content that follows the marks is offered however far it trails.
        marked = content_trail[:, CONTENT_PATHS:]
        marked[np.isfinite(marked)] = np.maximum(marked[np.isfinite(marked)], -MAX_TRAIL / 2)
        trail = content_trail[:, :, None] + np.minimum(source_lead, 0)[:, None]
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
            cue_scores[owner],
            content_lead[owner, content],
            strength[owner, content],
            source_lead[owner, source],
        )

    def _contents(self, windows: Windows, table: Table) -> tuple[Array, Array, Array]:
        """Find the best contents, and then the best among those made of whole quoted stretches."""
        model, scores = self.contents, self.contents.scores(table)
        is_outside = model.classes == "O"
        steps = scores @ is_outside + model.transitions[:-1, :-1].diagonal() @ is_outside
        empty = np.bincount(windows.owner, steps, minlength=len(windows.anchors))
        scores[np.ix_(windows.word == windows.anchors[windows.owner], ~is_outside)] = -np.inf
        fits = _fits_marks(windows.words)
        fitting = np.where(
            np.column_stack([fits[label][windows.word] for label in model.classes]), scores, -np.inf
        )
        free = _paths(model, CONTENT_SOLVER, scores, table, CONTENT_PATHS)
        marked = _paths(model, CONTENT_SOLVER, fitting, table, MARKED_PATHS)
        paths, totals = np.vstack([free[0], marked[0]]), np.hstack([free[1], marked[1]])
        pieces, counts = _runs(~is_outside[paths], windows, MAX_PIECES)
        is_same = (pieces[:, :, None] == pieces[:, None]).all(axis=(3, 4))
        is_same &= np.isfinite(totals)[:, None] & (counts <= MAX_PIECES)[:, None]
        totals[(counts == 0) | (counts > MAX_PIECES) | np.tril(is_same, -1).any(axis=2)] = -np.inf
        return pieces, _leads(totals), totals - _in_margins(empty, table)[:, None]

    def _frames(self, windows: Windows, table: Table) -> tuple[Array, Array, Array]:
        scores = self.frames.scores(table)
        paths, totals = _paths(self.frames, FRAME_SOLVER, scores, table, FRAME_PATHS)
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


def _in_margins(scores: Array, table: Table) -> Array:
    """Rescale scores so that the margin that training asks for is about 1."""
    return scores / len(table.templates)


def _paths(
    model: LinearModel, solver: Viterbi, scores: Array, table: Table, k: int
) -> tuple[Array, Array]:
    paths, totals = best_paths(scores, model.allowed_transitions(solver), table.offsets, k)
    return paths, _in_margins(totals, table)


def _reports_marks(words: Words) -> Array:
    """Flag the speech verbs in a clause that touches a quoted stretch of the same sentence."""
    start, end = words.clauses
    follows = words.before.test(lambda gap: "”" in gap)[start]
    leads = words.after.test(lambda gap: "“" in gap or ":" in gap)[end - 1]
    return words.is_speech_verb & ~words.is_quoted & (follows | leads)


@cached_per_batch
def _fits_marks(words: Words) -> dict[str, Array]:
    """Tell which labels each word may have in content that is made of whole quoted stretches."""
    opens, closes = np.zeros((2, len(words)), dtype=bool)
    opens[words.stretches[:, 0]] = closes[words.stretches[:, 1] - 1] = True
    return {"B": opens, "I": words.is_quoted, "E": closes, "S": opens & closes, "O": opens | True}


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
