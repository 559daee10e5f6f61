"""Quotations as spans of words, and their conversion to and from character offsets."""

import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.quotation import ROLES, Quotation, Spans, text_of
from sklearn_quote._core.samples import offsets_of, split
from sklearn_quote.quotes._character_spans import character_spans
from sklearn_quote.quotes._words import Words
from sklearn_quote.text import load_language


class Attribution(NamedTuple):
    """A quotation whose spans are word indices. Each role's spans are sorted and do not touch."""

    content: Spans
    cue: Spans = ()
    source: Spans = ()
    speaker: str | None = None
    confidence: float | None = None
    speaker_confidence: float | None = None


def merged(spans: Iterable[tuple[int, int]]) -> Spans:
    """Sort spans, drop the empty ones, and join those that touch."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if start < end and joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        elif start < end:
            joined.append((start, end))
    return tuple(joined)


def word_indices(spans: Spans) -> list[int]:
    return [word for start, end in spans for word in range(start, end)]


def gold_attributions(words: Words, y: list[list[Quotation]]) -> list[Attribution]:
    """Convert labelled quotations to attributions, in text order and the outermost only."""
    pairs = word_attributions(words, y)
    return _outermost([each._replace(speaker=given.speaker) for given, each in pairs], len(words))


def word_attributions(
    words: Words, y: list[list[Quotation]]
) -> Iterator[tuple[Quotation, Attribution]]:
    """Yield each quotation whose content has a word, and its spans as word indices."""
    starts = split(words.token_starts[words.token], words.articles.offsets)
    ends = split(words.token_ends[words.token], words.articles.offsets)

    def touched(article: int, spans: Spans) -> Spans:
        first = int(words.articles.offsets[article])
        return merged(
            (
                first + int(ends[article].searchsorted(start, side="right")),
                first + int(starts[article].searchsorted(end)),
            )
            for start, end in spans
        )

    for article, quotations in enumerate(y):
        for quotation in quotations:
            content, cue, source = (touched(article, getattr(quotation, role)) for role in ROLES)
            if content:
                yield quotation, Attribution(content, cue, source)


def _outermost(attributions: list[Attribution], n_words: int) -> list[Attribution]:
    is_taken, kept = np.zeros(n_words, dtype=bool), []
    for attribution in sorted(
        attributions, key=lambda attribution: -len(word_indices(attribution.content))
    ):
        content = word_indices(attribution.content)
        if not is_taken[content].any():
            is_taken[content] = True
            kept.append(attribution)
    if len(kept) < len(attributions):
        warnings.warn(
            f"{len(attributions) - len(kept)} of {len(attributions)} quotations overlap or lie "
            "inside another, and are left out: only the outermost is learned",
            stacklevel=4,
        )
    return sorted(kept)


def to_quotations(words: Words, attributions: Iterable[Attribution]) -> list[list[Quotation]]:
    """Convert attributions to each article's quotations, in the order of their content."""
    found: list[list[Quotation]] = [[] for _ in words.texts]
    ordered = sorted(attributions, key=attrgetter("content"))
    for attribution, quotation in zip(ordered, as_quotations(words, ordered), strict=True):
        found[words.articles.of[attribution.content[0][0]]].append(quotation)
    return found


def as_quotations(words: Words, attributions: list[Attribution]) -> Iterator[Quotation]:
    """Convert attributions one for one."""
    spans = iter(character_spans(words, [role for each in attributions for role in each[:3]]))
    forms, n_quoted_before = words.word.tolist(), offsets_of(words.is_quoted).tolist()
    # No model is trained on `thought_verbs`, so one saved without them can use the current list.
    language = (
        words.language if words.language.thought_verbs else load_language(words.language.code)
    )
    for attribution in attributions:
        text = words.texts[words.articles.of[attribution.content[0][0]]]
        content, cue, source = islice(spans, 3)
        n_quoted = sum(n_quoted_before[b] - n_quoted_before[a] for a, b in attribution.content)
        n_words = sum(end - start for start, end in attribution.content)
        is_thought = language.reports_thought(forms[word] for word in word_indices(attribution.cue))
        yield Quotation(
            content,
            cue,
            source,
            content_text=text_of(text, content),
            cue_text=text_of(text, cue),
            source_text=text_of(text, source),
            kind="direct" if n_quoted == n_words else "mixed" if n_quoted else "indirect",
            medium="thought" if is_thought else "speech",
            speaker=attribution.speaker,
            confidence=attribution.confidence,
            speaker_confidence=attribution.speaker_confidence,
        )
