"""The texts, kind and medium of quotations that have only their spans, as hand-made ones may."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from sklearn_quote._core.quotation import Quotation, Spans, with_texts
from sklearn_quote._core.samples import Array
from sklearn_quote.text import Language, analyse, load_language, recognise_language


def completed(text: str, quotations: list[Quotation]) -> list[Quotation]:
    """Fill in what is missing, by the rules that the extractors follow."""
    rules = _Rules(text)
    return [
        each if each.content_text and each.kind and each.medium else rules.complete(each)
        for each in quotations
    ]


class _Rules:
    """It analyses an article only if that is needed."""

    def __init__(self, text: str) -> None:
        self._text = text

    def complete(self, quotation: Quotation) -> Quotation:
        quotation = with_texts(self._text, quotation)
        is_thought = self._language.reports_thought(quotation.cue_text.split())
        medium = quotation.medium or ("thought" if is_thought else "speech")
        return replace(
            quotation, kind=quotation.kind or self._kind(quotation.content), medium=medium
        )

    def _kind(self, content: Spans) -> str:
        starts, ends, is_quoted = self._words
        flags = [
            flag
            for start, end in content
            for flag in is_quoted[ends.searchsorted(start, "right") : starts.searchsorted(end)]
        ]
        if not any(flags):
            return "indirect"
        return "direct" if all(flags) else "mixed"

    @cached_property
    def _language(self) -> Language:
        return load_language(recognise_language(self._text))

    @cached_property
    def _words(self) -> tuple[Array, Array, Array]:
        """Each word's start and end, and whether it stands in marks."""
        document = analyse(self._text, self._language)
        is_word = np.array([any(map(str.isalnum, token)) for token in document.tokens], dtype=bool)
        is_quoted = np.zeros(len(is_word), dtype=bool)
        for first, end in document.quoted:
            is_quoted[first:end] = True
        return document.starts[is_word], document.ends[is_word], is_quoted[is_word]
