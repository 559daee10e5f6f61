"""From the heads' probabilities to candidate quotations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._flags import last_flagged, next_flagged, previous
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._targets import Anchor, Span
from sklearn_quote.quotes.encoder._windows import Window
from sklearn_quote.quotes.stages._candidates import NO_ANCHOR, Candidates

# How many first and last words are tried for a span.
BEAM = 4
NO_SPAN = (0, 0)
NEAR_SUBJECT = 2  # words
# A quotation that seems to have no cue may have one in a later window, whose reading should win.
UNSEEN_END_PENALTY = 0.5

Bounds = tuple[int, int]
Contents = dict[tuple[Bounds, Bounds], float]  # the probability of each pair of pieces


class Pointers(NamedTuple):
    """A window's likely anchors: each one's word, `Anchor`, probability, and those of its spans.

    The likeliest comes first. `spans` is indexed as the result of `Heads.point` is.
    """

    anchors: Array
    kinds: Array
    chances: Array
    spans: Array


class Option(NamedTuple):
    """A span of words, or NO_SPAN, and its probability."""

    span: Bounds
    chance: float


class Reading(NamedTuple):
    """One row of `Candidates`."""

    anchor: int
    content: tuple[Bounds, Bounds]
    cue: Bounds
    source: Bounds
    of_anchor: float
    of_content: float
    of_source: float


class Decoder:
    """Makes a candidate of each reading of an anchor that is at least `min_probability` likely."""

    def __init__(self, words: Words, min_probability: float) -> None:
        self._min_probability, self._stretch = min_probability, words.stretch
        self._inverted_subject = _inverted_subjects(words)
        # For each stretch, the bounds of its quotation over all the paragraphs that it runs on.
        first = last_flagged(~previous(words.continues))
        last = next_flagged(~words.continues, np.arange(len(words.stretches)))
        self._marked_start, self._marked_end = words.stretches[first, 0], words.stretches[last, 1]

    def candidates(self, read: Iterable[tuple[Window, Pointers]]) -> Candidates:
        readings = list[Reading]()
        for window, pointers in read:
            for anchor, kind, chance, spans in _one_anchor_per_cue(pointers):
                readings += self._readings(window, window.start + int(anchor), kind, chance, spans)

        def column(name: str, dtype: type, *shape: int) -> Array:
            return np.array([getattr(each, name) for each in readings], dtype).reshape(-1, *shape)

        of_anchor, of_content = column("of_anchor", float), column("of_content", float)
        of_source = column("of_source", float)
        return Candidates(
            anchor=column("anchor", np.int64),
            content=column("content", np.int64, 2, 2),
            cue=column("cue", np.int64, 2),
            source=column("source", np.int64, 2),
            cue_score=logit(np.minimum(of_anchor, 0.999)) / 2,
            content_lead=np.log(of_content),
            content_strength=np.zeros(len(readings)),
            source_lead=np.log(of_source),
            probability=of_anchor * of_content * of_source,
        )

    def _readings(
        self, window: Window, anchor: int, kind: int, chance: float, spans: Array
    ) -> Iterator[Reading]:
        sources = _without_variants(_options(spans[Span.SOURCE], window.start))
        if kind == Anchor.CUE:
            contents = self._contents_around_cue(window, anchor, spans)
            cues = _cues_around(anchor, spans, window.start)
        else:
            contents, cues = self._contents_from(window, anchor, spans), [NO_SPAN]
            anchor = NO_ANCHOR
        for pieces, of_content in contents.items():
            for source, of_source in self._pronoun_of(anchor, pieces) or sources:
                is_likely = chance * of_content * of_source >= self._min_probability
                if is_likely and not _overlaps(source, *pieces):
                    free = (each for each in cues if not _overlaps(each, source, *pieces))
                    cue = next(free, cues[-1])
                    yield Reading(anchor, pieces, cue, source, chance, of_content, of_source)

    def _pronoun_of(self, anchor: int, content: tuple[Bounds, Bounds]) -> list[Option]:
        """List a cue's inverted subject as its one source, unless that is part of the content."""
        word = -1 if anchor == NO_ANCHOR else int(self._inverted_subject[anchor])
        if word < 0 or _overlaps((word, word + 1), *content):
            return []
        return [Option((word, word + 1), 1.0)]

    def _contents_around_cue(self, window: Window, anchor: int, spans: Array) -> Contents:
        chances: Contents = defaultdict(float)
        lefts, rights = (_options(spans[side], window.start) for side in (Span.LEFT, Span.RIGHT))
        for left, right in product(lefts, rights):
            pieces = [self._completed(s, window) for s in (left.span, right.span) if s != NO_SPAN]
            if pieces and not _overlaps((anchor, anchor + 1), *pieces):
                second = pieces[1] if len(pieces) == 2 else NO_SPAN
                chances[pieces[0], second] += left.chance * right.chance
        return chances

    def _contents_from(self, window: Window, anchor: int, spans: Array) -> Contents:
        chances: Contents = defaultdict(float)
        of_last = spans[Span.RIGHT, 1, :-1]
        for last in _likeliest(of_last):
            start, end = self._completed((anchor, window.start + last + 1), window)
            if start == anchor < end:
                penalty = UNSEEN_END_PENALTY if end > window.end else 1
                chances[(start, end), NO_SPAN] += float(of_last[last]) * penalty
        return chances

    def _completed(self, span: Bounds, window: Window) -> Bounds:
        """Extend a span to the marks of a quotation that runs out of the window."""
        start, end = span
        opening, closing = self._stretch[start], self._stretch[end - 1]
        if opening >= 0 and self._marked_start[opening] < window.start:
            start = int(self._marked_start[opening])
        if closing >= 0 and self._marked_end[closing] > window.end:
            end = int(self._marked_end[closing])
        return start, end


def _one_anchor_per_cue(pointers: Pointers) -> Iterator[tuple[int, int, float, Array]]:
    """Of the words of one cue, such as "according to", keep only the likeliest as an anchor."""
    cues = list[Bounds]()
    for anchor, kind, chance, spans in zip(*pointers, strict=True):
        if kind == Anchor.CUE:
            cue = _cues_around(anchor, spans, 0)[0]
            if _overlaps(cue, *cues):
                continue
            cues.append(cue)
        yield anchor, kind, chance, spans


def _cues_around(anchor: int, spans: Array, offset: int) -> list[Bounds]:
    """List the likely extents of an anchor's cue, from the likeliest, and last the word alone."""
    cues = [each.span for each in _options(spans[Span.CUE], offset)]
    return [span for span in cues if span[0] <= anchor < span[1]] + [(anchor, anchor + 1)]


def _inverted_subjects(words: Words) -> Array:
    """Give each word near the pronoun of "dit-il" or "a-t-elle dit" that pronoun, and others -1.

    It is surely the source of a cue there, and no training language has anything like it.
    """
    is_subject = words.lower.test(words.language.inverted_subjects.__contains__)
    follows_hyphen = previous(words.tokens.test(("-", "‐", "‑").__contains__))[words.token]
    subjects = np.full(len(words), -1)
    for word in np.flatnonzero(is_subject & follows_hyphen).tolist():
        start = max(word - NEAR_SUBJECT, words.sentences.start[word])
        subjects[start : min(word + NEAR_SUBJECT + 1, words.sentences.end[word])] = word
    return subjects


def _likeliest(chances: Array) -> list[int]:
    best = np.argsort(-chances, kind="stable")[:BEAM]
    return best[chances[best] > 1e-4].tolist()


def _options(pointers: Array, offset: int) -> list[Option]:
    """List the likely spans of one pair of pointers, from the likeliest."""
    of_first, of_last, of_none = pointers[0, :-1], pointers[1, :-1], float(pointers[0, -1])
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
