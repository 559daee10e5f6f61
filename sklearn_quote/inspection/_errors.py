"""The differences between predicted and gold quotations, by kind of error."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from sklearn_quote._core.quotation import (
    ROLES,
    Quotation,
    check_articles,
    check_quotations,
    with_texts,
)
from sklearn_quote.metrics._matching import _match, _QuotationWords, _WordIndex

KINDS = ("missed", "spurious", "boundary", "wrong author")
_CONTEXT_CHARACTERS = 60


class Mistake(NamedTuple):
    """One error of an extractor.

    Attributes
    ----------
    article : int
        The position of the article in X.
    gold, predicted : Quotation or None
        The two quotations, with their texts. A missed quotation has no `predicted`, and a spurious
        one no `gold`.
    context : str
        The passage that holds both, with a few words on either side.
    """

    article: int
    gold: Quotation | None
    predicted: Quotation | None
    context: str


def quotation_errors(X: Any, y_true: Any, y_pred: Any) -> dict[str, list[Mistake]]:
    """List what the ``whole`` measure counts as wrong, by kind.

    Each gold or predicted quotation that has no ``whole`` match is in exactly one error:

    ``wrong author``
        A gold and a predicted quotation have the same content, but not the same source.
    ``boundary``
        Their contents share only some words. Those that share most are paired first.
    ``missed``, ``spurious``
        A gold quotation, or a predicted one, is left with no counterpart.

    Parameters
    ----------
    X : list of str
        The articles.
    y_true, y_pred : list of lists of Quotation
        The gold and the predicted quotations of each article.

    Returns
    -------
    dict
        For each of the four kinds, a list of :class:`Mistake` in reading order.

    Examples
    --------
    >>> X = ["The mayor said the bridge is safe."]
    >>> errors = quotation_errors(X, [[Quotation([[15, 33]])]], [[Quotation([[15, 25]])]])
    >>> [(e.gold.content_text, e.predicted.content_text) for e in errors["boundary"]]
    [('the bridge is safe', 'the bridge')]
    """
    texts = check_articles(X)
    gold, predicted = check_quotations(texts, y_true), check_quotations(texts, y_pred)
    errors: dict[str, list[Mistake]] = {kind: [] for kind in KINDS}
    for number, text in enumerate(texts):
        pairs = _pair_up(*_unmatched(text, gold[number], predicted[number]))
        for kind, *sides in sorted(pairs, key=lambda pair: _extent(*pair[1:])):
            truth, guess = (side and with_texts(text, side) for side in sides)
            errors[kind].append(Mistake(number, truth, guess, _context(text, *_extent(*sides))))
    return errors


def _unmatched(
    text: str, gold: list[Quotation], predicted: list[Quotation]
) -> tuple[list[_QuotationWords], list[_QuotationWords]]:
    index = _WordIndex(text)
    truths, guesses = index.quotation_words(gold), index.quotation_words(predicted)
    matches = [truth for _, truth in _match(truths, guesses, with_source=True)]
    words_of = {truth.quotation: truth for truth in truths}
    unmatched = Counter(truth.quotation for truth in truths) - Counter(filter(None, matches))
    return (
        [words_of[quotation] for quotation in unmatched.elements()],
        [guess for guess, match in zip(guesses, matches, strict=True) if match is None],
    )


def _pair_up(
    truths: list[_QuotationWords], guesses: list[_QuotationWords]
) -> Iterator[tuple[str, Quotation | None, Quotation | None]]:
    """Pair overlapping quotations greedily, by Jaccard similarity, and name each error."""
    overlaps = sorted(
        (-len(truth.content & guess.content) / len(truth.content | guess.content), row, column)
        for row, truth in enumerate(truths)
        for column, guess in enumerate(guesses)
        if not truth.content.isdisjoint(guess.content)
    )
    missed, spurious = dict(enumerate(truths)), dict(enumerate(guesses))
    for _, row, column in overlaps:
        if row in missed and column in spurious:
            truth, guess = missed.pop(row), spurious.pop(column)
            kind = "wrong author" if truth.content == guess.content else "boundary"
            yield kind, truth.quotation, guess.quotation
    yield from (("missed", truth.quotation, None) for truth in missed.values())
    yield from (("spurious", None, guess.quotation) for guess in spurious.values())


def _extent(*sides: Quotation | None) -> tuple[int, int]:
    spans = [span for side in sides if side for role in ROLES for span in getattr(side, role)]
    return min(start for start, _ in spans), max(end for _, end in spans)


def _context(text: str, start: int, end: int) -> str:
    """Widen a passage on both sides, by whole words."""
    first, last = max(start - _CONTEXT_CHARACTERS, 0), min(end + _CONTEXT_CHARACTERS, len(text))
    while 0 < first < start and not text[first - 1].isspace():
        first += 1
    while end < last < len(text) and not text[last].isspace():
        last -= 1
    return text[first:last].strip()
