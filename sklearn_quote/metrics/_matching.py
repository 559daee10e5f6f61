"""Which predicted quotations of one article match its gold ones."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from sklearn_quote._core.quotation import ROLES, Quotation

MEASURES = ("whole", "content", "direct", *(f"{role}_words" for role in ROLES), "named")

# Simpler than the extractors' handling of quotation marks, so that scores stay comparable when
# that changes: a passage runs to its closing mark or to the end of the line.
_CLOSING_MARKS = {"„": "“”", "“": "”", "«": "»", '"': '"'}
_MARKED_PASSAGE = re.compile(
    "|".join(f"{opening}[^{closing}\n]*[{closing}]?" for opening, closing in _CLOSING_MARKS.items())
)

Words = frozenset[int]


class Counts(NamedTuple):
    matched: int
    gold: int
    predicted: int


class _QuotationWords(NamedTuple):
    """A quotation, with the positions of the words in each role."""

    quotation: Quotation
    content: Words
    cue: Words
    source: Words


class _WordIndex:
    """Converts the character spans of one text into sets of word positions."""

    def __init__(self, text: str) -> None:
        words = list(re.finditer(r"\w+", text))
        self._starts = [word.start() for word in words]
        self._ends = [word.end() for word in words]

    def overlapping(self, spans: Iterable[tuple[int, int]]) -> Words:
        words: set[int] = set()
        for start, end in spans:
            words.update(range(bisect_right(self._ends, start), bisect_left(self._starts, end)))
        return frozenset(words)

    def quotation_words(self, quotations: list[Quotation]) -> list[_QuotationWords]:
        """Find the words of each quotation, leaving out those whose content has none."""
        converted = (
            _QuotationWords(
                quotation, *(self.overlapping(getattr(quotation, role)) for role in ROLES)
            )
            for quotation in quotations
        )
        return [quotation for quotation in converted if quotation.content]


def count_article(text: str, gold: list[Quotation], predicted: list[Quotation]) -> list[Counts]:
    """Count what matches in one article, for each of `MEASURES` in turn."""
    index = _WordIndex(text)
    truths, guesses = index.quotation_words(gold), index.quotation_words(predicted)
    inside_marks = index.overlapping(passage.span() for passage in _MARKED_PASSAGE.finditer(text))
    direct_truths = [truth for truth in truths if truth.content <= inside_marks]
    direct_guesses = [guess for guess in guesses if guess.content <= inside_marks]
    return [
        _count_quotations(truths, guesses, with_source=True),
        _count_quotations(truths, guesses, with_source=False),
        _count_quotations(direct_truths, direct_guesses, with_source=True),
        *(_count_words(truths, guesses, role) for role in ROLES),
        _count_named(truths, guesses),
    ]


def name_key(speaker: Any) -> tuple[str, ...]:
    """Reduce a name to what counts when names are compared: not letter case, and not spacing."""
    return tuple(str(speaker or "").casefold().split())


def match_article(
    text: str, gold: list[Quotation], predicted: list[Quotation], *, with_source: bool
) -> list[tuple[Quotation, Quotation | None]]:
    """Pair each prediction that has words with the gold quotation that it matches, or None."""
    index = _WordIndex(text)
    return _match(
        index.quotation_words(gold), index.quotation_words(predicted), with_source=with_source
    )


def _match(
    truths: list[_QuotationWords], guesses: list[_QuotationWords], *, with_source: bool
) -> list[tuple[Quotation, Quotation | None]]:
    unmatched = defaultdict(list)
    for truth in truths:
        unmatched[truth.content].append(truth)
    pairs = []
    for guess in guesses:
        match = None
        for truth in unmatched[guess.content]:
            if not with_source or truth.source == guess.source or truth.source & guess.source:
                unmatched[guess.content].remove(truth)
                match = truth.quotation
                break
        pairs.append((guess.quotation, match))
    return pairs


def _count_quotations(
    truths: list[_QuotationWords], guesses: list[_QuotationWords], *, with_source: bool
) -> Counts:
    pairs = _match(truths, guesses, with_source=with_source)
    return Counts(sum(truth is not None for _, truth in pairs), len(truths), len(guesses))


def _count_named(truths: list[_QuotationWords], guesses: list[_QuotationWords]) -> Counts:
    gold, predicted = (
        Counter((each.content, name_key(each.quotation.speaker)) for each in side)
        for side in (truths, guesses)
    )
    return Counts((gold & predicted).total(), len(truths), len(guesses))


def _count_words(
    truths: list[_QuotationWords], guesses: list[_QuotationWords], role: str
) -> Counts:
    gold = {word for truth in truths for word in getattr(truth, role)}
    predicted = {word for guess in guesses for word in getattr(guess, role)}
    return Counts(len(gold & predicted), len(gold), len(predicted))
