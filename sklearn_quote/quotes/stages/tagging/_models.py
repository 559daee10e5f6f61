"""The proposer's three models, and the candidates that follow from their scores."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table import Table
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._added_features import NO_TOKEN, adjacent_tokens, with_added_features
from sklearn_quote.quotes._window_features import Windows, window_bounds
from sklearn_quote.quotes._words import Words, cached_per_batch
from sklearn_quote.quotes.stages._candidates import Candidates, overlap
from sklearn_quote.quotes.stages._linear_proposer import lowered_threshold
from sklearn_quote.solvers import Viterbi
from sklearn_quote.solvers._kernels.paths import best_paths

MARKED_PATHS, SOURCE_PATHS, MAX_SOURCES = 4, 6, 3
MAX_PIECES = 2
WINDOW_ROWS_AT_ONCE = 100_000

# A span's words are its Beginning, Inside and End, or a Single one. The rest are Outside, and
# the tagger of sources also marks the Cue.
CONTENT_SOLVER = Viterbi(
    [*product(["O", None], ["O", "B", "S"]), *product("BI", "IE"), *product("OES", ["O", None])]
)
SOURCE_SOLVER = Viterbi(
    [*product(["O", "C", None], ["O", "C", "B", "S", None]), *product("BI", "IE"),
     *product("ES", ["O", "C", None])]
)  # fmt: skip


class Limits(NamedTuple):
    """What decides how many candidates there are. See `TaggingProposer` for the first three."""

    cue_threshold: float
    n_contents: int
    max_gap: float
    min_cues: int = 0


@dataclass(frozen=True)
class TaggingModels:
    """A model that scores words as cues, and taggers of a cue's content and of its source."""

    cues: LinearModel
    contents: LinearModel
    sources: LinearModel

    def __post_init__(self) -> None:
        if not set(self.contents.classes) <= set("BIESO") or not self.contents.transitions.size:
            raise ValueError("the model of contents must be a chain of the labels B, I, E, S and O")

    @property
    def models(self) -> dict[str, LinearModel]:
        return vars(self)

    def propose(self, words: Words, cues: Table, rows: Array, limits: Limits) -> Candidates:
        """Pair the likeliest contents and sources of each likely cue among `rows` of the words."""
        cues = cues.take_rows(rows, np.array([0, len(rows)]))
        cue_scores = self.cues.scores(cues)[:, 0] / self.cues.scale
        threshold = lowered_threshold(cue_scores, limits.cue_threshold, limits.min_cues)
        is_likely = (cue_scores >= threshold) | _are_verbs_beside_marks(words)[rows]
        likely = np.flatnonzero(is_likely)
        start, end = (bounds[rows[likely]] for bounds in window_bounds(words))
        # A part at a time, since in one endless sentence every window is as wide as can be.
        cuts = np.flatnonzero(np.diff(np.cumsum(end - start) // WINDOW_ROWS_AT_ONCE)) + 1
        parts = (
            self._pair(Windows(words, rows[part]), cue_scores[part], limits)
            for part in np.split(likely, cuts)
        )
        return Candidates.joined(list(parts))

    def _pair(self, windows: Windows, cue_scores: Array, limits: Limits) -> Candidates:
        table = window_table(windows)
        contents, content_totals, empty_total = self._contents(windows, table, limits.n_contents)
        cue, sources, source_totals = self._sources(windows, table)
        content_lead = _leads(content_totals, limits.max_gap)
        source_lead = _leads(source_totals, limits.max_gap)

        content_gap = np.maximum(-content_lead, 0)
        # Content that follows the marks is offered however far behind the best it scores.
        marked = content_gap[:, limits.n_contents :]
        marked[np.isfinite(marked)] = np.minimum(marked[np.isfinite(marked)], limits.max_gap / 2)
        gap = content_gap[:, :, None] + np.maximum(-source_lead, 0)[:, None]
        do_overlap = overlap(contents[:, :, None], sources[:, None, :, None]).any(axis=3)
        window, content, source = np.nonzero((gap < limits.max_gap) & ~do_overlap)
        anchor, pieces = windows.anchors[window], contents[window, content]
        # The two taggers may both claim a word; then the cue is only its anchor.
        cue = cue[window, source]
        is_in_content = overlap(pieces, cue[:, None]).any(axis=1)
        cue[is_in_content] = anchor[is_in_content, None] + [0, 1]
        return Candidates(
            anchor=anchor,
            content=pieces,
            cue=cue,
            source=sources[window, source],
            cue_score=cue_scores[window],
            content_lead=content_lead[window, content],
            content_strength=content_totals[window, content] - empty_total[window],
            source_lead=source_lead[window, source],
            probability=np.zeros(len(anchor)),
        )

    def _contents(self, windows: Windows, table: Table, k: int) -> tuple[Array, Array, Array]:
        """Find the k best contents, and then the best among those made of whole quoted stretches.

        Returns their spans and their scores by window, and each window's score with no content.
        """
        model, scores = self.contents, self.contents.scores(table)
        is_outside = model.classes == "O"
        steps = scores @ is_outside + model.transitions[:-1, :-1].diagonal() @ is_outside
        empty_total = np.bincount(windows.owner, steps, minlength=len(windows.anchors))
        scores[np.ix_(windows.word == windows.anchors[windows.owner], ~is_outside)] = -np.inf
        allowed = _labels_that_follow_marks(windows.words)
        is_allowed = np.column_stack([allowed[label][windows.word] for label in model.classes])
        free = _best_paths(model, CONTENT_SOLVER, scores, table, k)
        marked_scores = np.where(is_allowed, scores, -np.inf)
        marked = _best_paths(model, CONTENT_SOLVER, marked_scores, table, MARKED_PATHS)
        paths, totals = np.vstack([free[0], marked[0]]), np.hstack([free[1], marked[1]])

        pieces, counts = _runs(~is_outside[paths], windows, MAX_PIECES)
        is_same = (pieces[:, :, None] == pieces[:, None]).all(axis=(3, 4))
        is_same &= np.isfinite(totals)[:, None] & (counts <= MAX_PIECES)[:, None]
        is_repeat = np.tril(is_same, -1).any(axis=2)
        totals[(counts == 0) | (counts > MAX_PIECES) | is_repeat] = -np.inf
        return pieces, totals, empty_total / model.scale

    def _sources(self, windows: Windows, table: Table) -> tuple[Array, Array, Array]:
        """Find the cue's span, the source's span and the score of each window's best paths."""
        model = self.sources
        paths, totals = _best_paths(model, SOURCE_SOLVER, model.scores(table), table, SOURCE_PATHS)
        is_anchor = windows.word == windows.anchors[windows.owner]
        is_source = np.isin(model.classes, list("BIES"))[paths] & ~is_anchor
        sources = _runs(is_source, windows, 1)[0][:, :, 0]
        cues = _runs((model.classes == "C")[paths] | is_anchor, windows, 3)[0]
        anchors = windows.anchors[:, None, None] + [0, 1]
        holds_anchor = overlap(cues, anchors[:, None])[..., None]
        cue = np.where(holds_anchor.any(axis=2), (cues * holds_anchor).sum(axis=2), anchors)
        # Paths that differ only in where the same source starts or ends count once.
        is_same = overlap(sources[:, :, None], sources[:, None])
        is_same |= (sources[:, :, None] == sources[:, None]).all(axis=3)
        totals[np.tril(is_same, -1).any(axis=2)] = -np.inf
        totals[np.cumsum(np.isfinite(totals), axis=1) > MAX_SOURCES] = -np.inf
        return cue, sources, totals


def with_cue_features(cues: Table, words: Words) -> Table:
    """Give the table of possible cues the features that a user added."""
    # The word itself is in some twenty built-in features. An added one counts twice, or the
    # training cues would be learned by heart before it had gained any weight.
    places = {"word": words.token, **adjacent_tokens(words, np.arange(len(words)))}
    return with_added_features(cues, words, places, n_copies=2)


def window_table(windows: Windows) -> Table:
    """Describe the windows' words. A user's features count apart on each side of the cue."""
    words, table = windows.words, windows.table()
    if words.added is None:
        return table
    anchor = windows.anchors[windows.owner]
    places = adjacent_tokens(words, windows.word)
    for side, is_there in (("left", windows.word <= anchor), ("right", windows.word > anchor)):
        places[f"{side}_word"] = np.where(is_there, words.token[windows.word], NO_TOKEN)
        places[f"{side}_of_cue"] = np.where(is_there, words.token[anchor], NO_TOKEN)
    return with_added_features(table, words, places)


def _best_paths(
    model: LinearModel, solver: Viterbi, scores: Array, table: Table, k: int
) -> tuple[Array, Array]:
    paths, totals = best_paths(scores, model.allowed_transitions(solver), table.offsets, k)
    return paths, totals / model.scale


def _are_verbs_beside_marks(words: Words) -> Array:
    """Flag the speech verbs in a clause that touches a quoted stretch of the same sentence."""
    start, end = words.clauses
    follows = words.before.test(lambda gap: "”" in gap)[start]
    leads = words.after.test(lambda gap: "“" in gap or ":" in gap)[end - 1]
    return words.is_speech_verb & ~words.is_quoted & (follows | leads)


@cached_per_batch
def _labels_that_follow_marks(words: Words) -> dict[str, Array]:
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


def _leads(totals: Array, max_gap: float) -> Array:
    """Subtract from each total the best other one in its row, taken as at most `max_gap` behind."""
    floor = totals.max(axis=1, keepdims=True, initial=-1e9) - max_gap
    second, best = np.sort(np.maximum(totals, floor), axis=1)[:, -2:].T[:, :, None]
    return totals - np.where(totals == best, second, best)
