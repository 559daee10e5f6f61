"""From spans of words to spans of characters."""

import numpy as np

from sklearn_quote._core.quotation import Spans
from sklearn_quote._core.samples import Array, offsets_of, owners, ranges, split
from sklearn_quote.quotes._words import RangeCounter, Words


def character_spans(words: Words, roles: list[Spans]) -> list[Spans]:
    """Convert each role's spans, and split them at paragraph breaks."""
    start, end = np.array([span for role in roles for span in role], np.int64).reshape(-1, 2).T
    paragraphs = words.paragraphs
    paragraph, offsets = ranges(paragraphs.of[start], paragraphs.of[end - 1] + 1)
    first = np.maximum(start[owners(offsets)], paragraphs.offsets[paragraph])
    stop = np.minimum(end[owners(offsets)], paragraphs.offsets[paragraph + 1])
    has_words = first < stop
    left, right = _with_signs(words, *_with_marks(words, first[has_words], stop[has_words]))
    pieces = zip(words.token_starts[left].tolist(), words.token_ends[right].tolist(), strict=True)
    first_pieces = offsets_of(has_words)[offsets]
    return split(tuple(pieces), first_pieces[offsets_of(list(map(len, roles)))])


def _with_marks(words: Words, first: Array, stop: Array) -> tuple[Array, Array]:
    """Return each span's first and last token, with the marks of a whole stretch at its edge."""
    no_stretch = [[-1, -1]]  # for the words whose stretch is -1
    bounds, marks = (
        np.append(each, no_stretch, axis=0) for each in (words.stretches, words.stretch_tokens)
    )
    opening, closing = words.stretch[first], words.stretch[stop - 1]
    opens = (bounds[opening, 0] == first) & (bounds[opening, 1] <= stop)
    closes = (bounds[closing, 1] == stop) & (bounds[closing, 0] >= first)
    left = np.where(opens, marks[opening, 0], words.token[first])
    return left, np.where(closes, marks[closing, 1] - 1, words.token[stop - 1])


def _with_signs(words: Words, left: Array, right: Array) -> tuple[Array, Array]:
    """Take in a number's currency or percent sign, and a bracket that the span has one side of."""
    sentences, tokens = words.token_sentences, words.tokens
    goes_on = right + 1 < sentences.end[right]
    before, after = (
        tokens.vocabulary.strings[tokens.codes[at]] for at in (left - 1, right + goes_on)
    )
    left = left - ((left > sentences.start[left]) & np.isin(before, ["$", "£", "€", "["]))
    has_bracket = RangeCounter(tokens.test("(".__eq__)).within(left, right) > 0
    return left, right + (goes_on & ((after == "%") | ((after == ")") & has_bracket)))
