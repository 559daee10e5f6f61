"""Quotations as ranges of words, and the way to and from characters."""

import warnings
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.quotation import ROLES, Quotation, Spans, text_of
from sklearn_quote._core.samples import split
from sklearn_quote.quotes._words import Words
from sklearn_quote.text import load_language


class Reading(NamedTuple):
    """A quotation whose spans count words. They are in order, and none touches the next."""

    content: Spans
    cue: Spans = ()
    source: Spans = ()
    speaker: str | None = None
    confidence: float | None = None


def merged(spans: Iterable[tuple[int, int]]) -> Spans:
    """Sort spans, drop the empty ones, and join those that touch."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if start < end and joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        elif start < end:
            joined.append((start, end))
    return tuple(joined)


def members(spans: Spans) -> list[int]:
    return [word for start, end in spans for word in range(start, end)]


def gold_readings(words: Words, y: list[list[Quotation]]) -> list[Reading]:
    """Turn each article's quotations into readings, in order and the outermost only."""
    starts = split(words.token_starts[words.token], words.articles.offsets)
    ends = split(words.token_ends[words.token], words.articles.offsets)
    readings = []
    for article, quotations in enumerate(y):
        first = int(words.articles.offsets[article])
        for quotation in quotations:
            roles = (
                merged(
                    (
                        first + int(ends[article].searchsorted(start, side="right")),
                        first + int(starts[article].searchsorted(end)),
                    )
                    for start, end in getattr(quotation, role)
                )
                for role in ROLES
            )
            content, cue, source = roles
            readings.append(Reading(content, cue, source, quotation.speaker))
    return _outermost([reading for reading in readings if reading.content], len(words))


def _outermost(readings: list[Reading], n_words: int) -> list[Reading]:
    is_taken, kept = np.zeros(n_words, dtype=bool), []
    for reading in sorted(readings, key=lambda reading: -len(members(reading.content))):
        content = members(reading.content)
        if not is_taken[content].any():
            is_taken[content] = True
            kept.append(reading)
    if len(kept) < len(readings):
        warnings.warn(
            f"{len(readings) - len(kept)} of {len(readings)} quotations overlap or lie inside "
            "another, and are left out: only the outermost is learned",
            stacklevel=4,
        )
    return sorted(kept)


def to_quotations(words: Words, readings: Iterable[Reading]) -> list[list[Quotation]]:
    """Turn readings into each article's quotations, in the order of their content."""
    found: list[list[Quotation]] = [[] for _ in words.texts]
    forms, codes = words.word.vocabulary.strings, words.word.codes
    # No model learns from the words of thought, so one that was saved without them can have them.
    language = (
        words.language if words.language.thought_verbs else load_language(words.language.code)
    )
    for reading in sorted(readings):
        article = words.articles.of[reading.content[0][0]]
        text = words.texts[article]
        content, cue, source = (tuple(_characters(words, spans)) for spans in reading[:3])
        n_quoted = sum(np.count_nonzero(words.is_quoted[a:b]) for a, b in reading.content)
        n_words = sum(end - start for start, end in reading.content)
        is_thought = language.reports_thought(forms[codes[word]] for word in members(reading.cue))
        found[article].append(
            Quotation(
                content,
                cue,
                source,
                content_text=text_of(text, content),
                cue_text=text_of(text, cue),
                source_text=text_of(text, source),
                kind="direct" if n_quoted == n_words else "mixed" if n_quoted else "indirect",
                medium="thought" if is_thought else "speech",
                speaker=reading.speaker,
                confidence=reading.confidence,
            )
        )
    return found


def _characters(words: Words, spans: Spans) -> Iterator[tuple[int, int]]:
    """Give spans their offsets, with the marks and brackets that they hold one side of."""
    paragraphs = words.paragraphs
    for start, end in spans:
        cuts = paragraphs.offsets[paragraphs.of[start] + 1 : paragraphs.of[end - 1] + 1].tolist()
        for first, stop in pairwise(dict.fromkeys([start, *cuts, end])):
            left, right = _tokens(words, first, stop)
            yield int(words.token_starts[left]), int(words.token_ends[right])


def _tokens(words: Words, first: int, stop: int) -> tuple[int, int]:
    left, right = words.token[first], words.token[stop - 1]
    opening, closing = words.stretch[first], words.stretch[stop - 1]
    if (
        opening >= 0
        and words.stretches[opening, 0] == first
        and words.stretches[opening, 1] <= stop
    ):
        left = words.stretch_tokens[opening, 0]
    if (
        closing >= 0
        and words.stretches[closing, 1] == stop
        and words.stretches[closing, 0] >= first
    ):
        right = words.stretch_tokens[closing, 1] - 1
    forms, codes = words.tokens.vocabulary.strings, words.tokens.codes
    # Signs that belong to a number or close a bracket are part of the words beside them.
    if left > words.token_sentences.start[left] and forms[codes[left - 1]] in ("$", "£", "€", "["):
        left -= 1
    if right + 1 < words.token_sentences.end[right]:
        sign, inside = forms[codes[right + 1]], codes[left:right]
        right += sign == "%" or (sign == ")" and "(" in forms[inside])
    return left, right
