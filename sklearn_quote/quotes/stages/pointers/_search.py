"""A beam search over the pointers' answers, which gives each likely cue its candidates."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from scipy.special import log_expit

from sklearn_quote._core.samples import Array, owners, ranges
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidates import Candidates, padded
from sklearn_quote.quotes.stages.pointers import _questions as ask
from sklearn_quote.quotes.stages.pointers._models import PointerModels
from sklearn_quote.quotes.stages.pointers._options import NO_WORD

# An unlikely cue gets a narrower beam, by half its log probability and at most this much.
MAX_CUE_PENALTY = 1.5
# These limits for each cue bound the work in one endless sentence.
MAX_READINGS = 8
MAX_LATER_READINGS = 3  # that go on after their first piece on the right
MAX_SOURCES = 4
MAX_PIECES_AFTER_CUE = 12
QUESTIONS: dict[str, Callable[..., ask.Questions]] = {
    "source": ask.source_questions,
    "left_end": ask.left_end_questions,
    "left_start": ask.left_start_questions,
    "right_start": ask.right_start_questions,
    "right_end": ask.right_end_questions,
}


class Readings(NamedTuple):
    """Contents in the making: each one's cue, by number, its pieces and its log probability."""

    cue: Array
    pieces: Array
    score: Array

    def take(self, rows: Array) -> Self:
        return type(self)(self.cue[rows], self.pieces[rows], self.score[rows])

    def with_piece(self, first: Array, last: Array) -> Self:
        piece = np.column_stack([first, last + 1])[:, None]
        return self._replace(pieces=np.concatenate([self.pieces, piece], axis=1))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        width = max(part.pieces.shape[1] for part in parts)
        return cls(
            np.concatenate([part.cue for part in parts]),
            np.concatenate([padded(part.pieces, width) for part in parts]),
            np.concatenate([part.score for part in parts]),
        )


class Search:
    """Follows each answer while the reading's probability stays above `min_probability`."""

    def __init__(
        self,
        models: PointerModels,
        words: Words,
        cues: Array,
        log_odds: Array,
        min_probability: float,
    ) -> None:
        self._models, self._words, self._cues, self._log_odds = models, words, cues, log_odds
        penalty = np.minimum(-log_expit(log_odds) / 2, MAX_CUE_PENALTY)
        self._floor = np.log(min_probability) + penalty

    def candidates(self) -> Candidates:
        n_cues = len(self._cues)
        blank = Readings(np.arange(n_cues), np.zeros((n_cues, 0, 2), int), np.zeros(n_cues))
        contents = self._with_right_pieces(self._with_left_piece(blank))
        sources, head = self._answered("source", blank, most=MAX_SOURCES)
        of_content, of_source = self._likely_pairs(contents, sources, head)
        contents, sources, head = (
            contents.take(of_content),
            sources.take(of_source),
            head[of_source],
        )

        anchor, log_odds = self._cues[contents.cue], self._log_odds[contents.cue]
        cue = self._extents("cue_extent", anchor, anchor)
        cue = _clipped(cue, anchor, np.column_stack([head, head + 1])[:, None])
        cue = _clipped(cue, anchor, contents.pieces)
        source, has_head = np.zeros((len(head), 2), dtype=np.int64), head != NO_WORD
        source[has_head] = self._extents("source_extent", anchor[has_head], head[has_head])
        return Candidates(
            anchor=anchor,
            content=contents.pieces,
            cue=cue,
            source=_clipped(source, head, np.hstack([contents.pieces, cue[:, None]])),
            cue_score=log_odds / 2,  # halved to fit the range that the selector clips to
            content_lead=contents.score,
            content_strength=np.zeros(len(anchor)),
            source_lead=sources.score,
            probability=np.exp(log_expit(log_odds) + contents.score + sources.score),
        )

    def _likely_pairs(
        self, contents: Readings, sources: Readings, heads: Array
    ) -> tuple[Array, Array]:
        """Pair the rows of each cue's contents and sources, where they are likely and apart."""
        bounds = (sources.cue.searchsorted(contents.cue, side) for side in ("left", "right"))
        of_source, offsets = ranges(*bounds)
        of_content = owners(offsets)
        contents, head = contents.take(of_content), heads[of_source]
        starts, ends = contents.pieces[..., 0], contents.pieces[..., 1]
        is_in_content = (starts <= head[:, None]) & (head[:, None] < ends)
        is_kept = ~is_in_content.any(axis=1) & (head != self._cues[contents.cue])
        is_kept &= contents.score + sources.score[of_source] > self._floor[contents.cue]
        return of_content[is_kept], of_source[is_kept]

    def _with_left_piece(self, blank: Readings) -> Readings:
        readings, last = self._answered("left_end", blank)
        without, readings = readings.take(last == NO_WORD), readings.take(last != NO_WORD)
        last = last[last != NO_WORD]
        readings, first = self._answered("left_start", readings.with_piece(last, last), last)
        readings.pieces[:, 0, 0] = first
        return Readings.joined([without, readings])

    def _with_right_pieces(self, readings: Readings) -> Readings:
        """Add pieces until each reading has chosen to stop. Empty pieces are moved to the end."""
        finished = list[Readings]()
        for step in range(MAX_PIECES_AFTER_CUE):
            last = np.maximum(readings.pieces[:, -1, 1] - 1, self._cues[readings.cue])
            readings, first = self._answered("right_start", readings, last, self._state(readings))
            finished.append(readings.take(first == NO_WORD))
            rows = np.flatnonzero(first != NO_WORD)
            if len(rows) == 0:
                break
            if step > 0:
                rows = rows[_ranks(readings.cue[rows]) < MAX_LATER_READINGS]
            readings, first = readings.take(rows), first[rows]
            opened, state = readings.with_piece(first, first), self._state(readings)
            readings, last = self._answered("right_end", opened, first, state)
            readings.pieces[:, -1, 1] = last + 1
        else:
            finished.append(readings)
        readings = Readings.joined(finished)
        has_no_left = readings.pieces[:, 0, 1] == 0
        readings.pieces[has_no_left] = np.roll(readings.pieces[has_no_left], -1, axis=1)
        return readings.take(readings.pieces[:, 0, 1] > 0)

    def _state(self, readings: Readings) -> Array:
        if readings.pieces.shape[1] > 1:
            return np.full(len(readings.cue), ask.State.RIGHT)
        return ask.state_after_left(self._words, *readings.pieces[:, 0].T)

    def _answered(
        self, name: str, readings: Readings, *given: Array, most: int = MAX_READINGS
    ) -> tuple[Readings, Array]:
        """Branch each reading by the answers to its question. Keep the best, in order of cues.

        A question depends only on the cue and on what is `given`, so many readings share one.
        """
        distinct, asked = _distinct(self._cues[readings.cue], *given)
        questions = QUESTIONS[name](self._words, *distinct)
        bounds = questions.table.offsets
        options, offsets = ranges(bounds[asked], bounds[asked + 1])
        branches = readings.take(owners(offsets))
        scores = branches.score + self._models.log_probabilities(name, questions.table)[options]
        rows = np.flatnonzero(scores > self._floor[branches.cue])
        rows = rows[np.lexsort((-scores[rows], branches.cue[rows]))]
        rows = rows[_ranks(branches.cue[rows]) < most]
        return branches._replace(score=scores).take(rows), questions.word[options[rows]]

    def _extents(self, name: str, cue: Array, head: Array) -> Array:
        """Find the best span around each head."""
        (cue, head), asked = _distinct(cue, head)
        questions = ask.extent_questions(self._words, name, cue, head)
        offsets, scores = questions.table.offsets, self._models.log_odds(name, questions.table)
        question = owners(offsets)
        # A model that has learned nothing takes the head alone.
        distance = np.abs(questions.word - head.repeat(2)[question])
        best = np.lexsort((distance, -scores, question))[offsets[:-1]]
        return questions.word[best].reshape(-1, 2)[asked] + np.array([0, 1])


def _distinct(*arguments: Array) -> tuple[list[Array], Array]:
    """Keep one of the questions with the same arguments, and give each its place among those."""
    keys = np.ravel_multi_index(arguments, [each.max(initial=0) + 1 for each in arguments])
    _, first, asked = np.unique(keys, return_index=True, return_inverse=True)
    return [each[first] for each in arguments], asked


def _ranks(cues: Array) -> Array:
    """Number the readings of each cue from 0. They must be in order of cues."""
    return np.arange(len(cues)) - cues.searchsorted(cues)


def _clipped(spans: Array, head: Array, others: Array) -> Array:
    """Shorten each span around its head, so that it overlaps none of its row of other spans."""
    starts, ends, head = others[..., 0], others[..., 1], head[:, None]
    low = np.where(ends <= head, ends, 0).max(axis=1)
    high = np.where(starts > head, starts, spans[:, 1:]).min(axis=1)
    return np.column_stack([np.maximum(spans[:, 0], low), np.minimum(spans[:, 1], high)])
