"""The kind and medium of quotations that have only their spans, as hand-made ones may."""

from dataclasses import replace

import numpy as np

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.text import analyse, load_language, recognise_language


def completed(text: str, quotations: list[Quotation]) -> list[Quotation]:
    """Fill in each missing `kind` and `medium`, by the rules that the extractors follow."""
    if all(each.kind and each.medium for each in quotations):
        return quotations
    language = load_language(recognise_language(text))
    kinds = [each.kind for each in quotations]
    if not all(kinds):
        document = analyse(text, language)
        is_word = np.array([any(map(str.isalnum, token)) for token in document.tokens], dtype=bool)
        is_quoted = np.zeros(len(is_word), dtype=bool)
        for first, end in document.quoted:
            is_quoted[first:end] = True
        starts, ends, is_quoted = (
            document.starts[is_word],
            document.ends[is_word],
            is_quoted[is_word],
        )
        for number, quotation in enumerate(quotations):
            pieces = (
                is_quoted[ends.searchsorted(start, "right") : starts.searchsorted(end)]
                for start, end in quotation.content
            )
            kinds[number] = quotation.kind or _kind([flag for piece in pieces for flag in piece])
    return [
        replace(
            each,
            kind=kind,
            medium=each.medium
            or ("thought" if language.reports_thought(each.cue_text.split()) else "speech"),
        )
        for each, kind in zip(quotations, kinds, strict=True)
    ]


def _kind(is_quoted: list[bool]) -> str:
    if not any(is_quoted):
        return "indirect"
    return "direct" if all(is_quoted) else "mixed"
