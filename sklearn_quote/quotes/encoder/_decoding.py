"""From the heads' probabilities to candidate quotations."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._flags import last_flagged, next_flagged, previous
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._targets import Anchor, Span
from sklearn_quote.quotes.encoder._windows import Window
from sklearn_quote.quotes.stages._candidates import N_SCORES, NO_ANCHOR, Candidates

# How many first and last words are tried for a span.
BEAM = 4
NO_SPAN = (0, 0)
# A quotation that seems to have no cue may have one in a later window, whose reading should win.
UNSEEN_END_PENALTY = 0.5

Bounds = tuple[int, int]


class Pointers(NamedTuple):
    """A window's likely anchors: each one's word, `Anchor`, probability, and those of its spans.

    `spans` is indexed as the result of `Heads.point` is.
    """

    anchors: Array
    kinds: Array
    chances: Array
    spans: Array


class Option(NamedTuple):
    """A span of words, or NO_SPAN, and its probability."""

    span: Bounds
    chance: float


class Decoder:
    """Makes a candidate of each reading of an anchor that is at least `min_probability` likely."""

    def __init__(self, words: Words, min_probability: float) -> None:
        self._min_probability = min_probability
        # The bounds of each word's quotation by its marks, over all the paragraphs that it runs on.
        numbers, stretches = (
            np.arange(len(words.stretches)),
            np.append(words.stretches, [[0, 0]], 0),
        )
        first = np.append(last_flagged(~previous(words.continues)), -1)
        last = np.append(next_flagged(~words.continues, numbers), -1)
        self._marked_start = stretches[first[words.stretch], 0]
        self._marked_end = stretches[last[words.stretch], 1]
        self._is_quoted = words.is_quoted

    def candidates(self, read: Iterable[tuple[Window, Pointers]]) -> Candidates:
        rows = [
            row
            for window, pointers in read
            for anchor, kind, chance, spans in zip(*pointers, strict=True)
            for row in self._readings(
                window, window.start + int(anchor), kind, float(chance), spans
            )
        ]
        table = np.array(rows, dtype=float).reshape(-1, 9 + N_SCORES)
        anchor, content, cue, source = np.split(table[:, :9].astype(np.int64), [1, 5, 7], axis=1)
        return Candidates(anchor[:, 0], content.reshape(-1, 2, 2), cue, source, *table[:, 9:].T)

    def _readings(
        self, window: Window, anchor: int, kind: int, chance: float, spans: Array
    ) -> Iterator[tuple[float, ...]]:
        """Yield the fields of `Candidates` for each reading, flattened."""
        sources = _without_variants(_options(spans[Span.SOURCE], window.start))
        if kind == Anchor.CUE:
            contents = self._contents_around_cue(window, anchor, spans)
            cues = [each.span for each in _options(spans[Span.CUE], window.start)]
            cues = [span for span in cues if span[0] <= anchor < span[1]] + [(anchor, anchor + 1)]
        else:
            contents, cues = self._contents_from(window, anchor, spans), [NO_SPAN]
        for (pieces, of_content), (source, of_source) in product(contents, sources):
            probability = chance * of_content * of_source
            if probability < self._min_probability or _overlaps(source, *pieces):
                continue
            # A source may be in the very word of its cue, as in the French "dit-il".
            cue = next((span for span in cues if not _overlaps(span, source, *pieces)), cues[-1])
            cue_score = logit(min(chance, 0.999)) / 2
            scores = cue_score, log(of_content), 0.0, log(of_source), probability
            own_anchor = anchor if kind == Anchor.CUE else NO_ANCHOR
            yield own_anchor, *pieces[0], *pieces[1], *cue, *source, *scores

    def _contents_around_cue(
        self, window: Window, anchor: int, spans: Array
    ) -> list[tuple[tuple[Bounds, Bounds], float]]:
        chances: dict[tuple[Bounds, Bounds], float] = {}
        lefts, rights = (_options(spans[side], window.start) for side in (Span.LEFT, Span.RIGHT))
        for left, right in product(lefts, rights):
            pieces = [self._completed(s, window) for s in (left.span, right.span) if s != NO_SPAN]
            if pieces and not _overlaps((anchor, anchor + 1), *pieces):
                content = pieces[0], [*pieces, NO_SPAN][1]
                chances[content] = chances.get(content, 0) + left.chance * right.chance
        return list(chances.items())

    def _contents_from(
        self, window: Window, anchor: int, spans: Array
    ) -> list[tuple[tuple[Bounds, Bounds], float]]:
        chances: dict[tuple[Bounds, Bounds], float] = {}
        of_last = spans[Span.RIGHT, 1, :-1]
        for last in _likeliest(of_last):
            start, end = self._completed((anchor, window.start + last + 1), window)
            if start == anchor < end:
                chance = float(of_last[last]) * (UNSEEN_END_PENALTY if end > window.end else 1)
                chances[(start, end), NO_SPAN] = chances.get(((start, end), NO_SPAN), 0) + chance
        return list(chances.items())

    def _completed(self, span: Bounds, window: Window) -> Bounds:
        """Extend a span to the marks of a quotation that runs out of the window."""
        start, end = span
        if self._is_quoted[start] and self._marked_start[start] < window.start:
            start = int(self._marked_start[start])
        if self._is_quoted[end - 1] and self._marked_end[end - 1] > window.end:
            end = int(self._marked_end[end - 1])
        return start, end


def _likeliest(chances: Array) -> list[int]:
    best = np.argsort(-chances, kind="stable")[:BEAM]
    return best[chances[best] > 1e-4].tolist()


def _options(pointers: Array, offset: int) -> list[Option]:
    """List the likely spans of one pair of pointers, from the likeliest."""
    (*_, of_none), of_first, of_last = pointers[0].tolist(), pointers[0, :-1], pointers[1, :-1]
    options = [Option(NO_SPAN, of_none)] + [
        Option((offset + first, offset + last + 1), float(of_first[first] * of_last[last]))
        for first, last in product(_likeliest(of_first), _likeliest(of_last))
        if first <= last
    ]
    return sorted(options, key=lambda option: -option.chance)


def _without_variants(sources: list[Option]) -> list[Option]:
    """Add each source's probability to a likelier one that it overlaps: they name the same."""
    kept: dict[Bounds, float] = {}
    for span, chance in sources:
        span = next((other for other in kept if _overlaps(span, other)), span)
        kept[span] = kept.get(span, 0) + chance
    return [Option(*each) for each in kept.items()]


def _overlaps(span: Bounds, *others: Bounds) -> bool:
    return any(max(span[0], other[0]) < min(span[1], other[1]) for other in others)
