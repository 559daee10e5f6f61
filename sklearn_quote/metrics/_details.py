"""How good the confidences and the speakers of predicted quotations are."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np

from sklearn_quote._core.quotation import Quotation, check_articles, check_quotations
from sklearn_quote.metrics._matching import match_article, name_key


def calibration_error(
    X: Any, y_true: Any, y_pred: Any, n_bins: int = 10, *, of: str = "confidence"
) -> float:
    """Compute the expected calibration error of `confidence`, or of `speaker_confidence`.

    Predictions are binned by confidence. The error is the gap between a bin's mean confidence and
    its share of right quotations, averaged over the bins by their size.

    Parameters
    ----------
    X : list of str
        The articles.
    y_true, y_pred : list of lists of Quotation
        The gold and the predicted quotations of each article. Each prediction needs a confidence.
    n_bins : int, default=10
        The number of bins of equal width, each of which includes its lower edge.
    of : {"confidence", "speaker_confidence"}, default="confidence"
        The first is set against ``whole`` matches. The second is set against the gold speakers of
        the predictions that have a speaker and the right content.

    Returns
    -------
    float
        From 0, the best, to 1. It is 0 with no predictions.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> X, gold = ["The mayor said the bridge is safe."], [[Quotation([[15, 33]])]]
    >>> calibration_error(X, gold, [[Quotation([[15, 33]], confidence=0.75)]])
    0.25
    """
    if not isinstance(n_bins, Integral) or n_bins < 1:
        raise ValueError(f"n_bins must be a whole number from 1 up, not {n_bins!r}")
    confidences, is_right = [], []
    for confidence, verdict in confidence_verdicts(X, y_true, y_pred, of):
        if confidence is None or not 0 <= confidence <= 1:
            raise ValueError(
                f"each predicted quotation needs a {of} from 0 to 1, not {confidence!r}"
            )
        confidences.append(confidence)
        is_right.append(verdict)
    if not confidences:
        return 0.0
    bins = np.digitize(confidences, np.arange(1, n_bins) / n_bins)
    gaps = np.bincount(bins, weights=np.subtract(confidences, is_right))
    return float(np.abs(gaps).sum() / len(confidences))


def confidence_verdicts(X: Any, y_true: Any, y_pred: Any, of: str) -> list[tuple[Any, bool]]:
    """List the confidences that `calibration_error` counts, each with whether it came true."""
    if of == "confidence":
        pairs = matches(X, y_true, y_pred, with_source=True)
        return [(guess.confidence, truth is not None) for guess, truth in pairs]
    if of == "speaker_confidence":
        return [
            (guess.speaker_confidence, name_key(guess.speaker) == name_key(truth.speaker))
            for guess, truth in matches(X, y_true, y_pred, with_source=False)
            if truth is not None and guess.speaker
        ]
    raise ValueError(f'of must be "confidence" or "speaker_confidence", not {of!r}')


def speaker_accuracy(X: Any, y_true: Any, y_pred: Any) -> float:
    """Compute the share of right speakers, where the content is right and the gold names one.

    Names must be equal but for letter case and spacing. The result is 0 with nothing to count.
    See :func:`quotation_scores` for the parameters.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> X = ["Ana Reis left. She said the bridge is safe."]
    >>> gold = [[Quotation([[24, 42]], speaker="Ana Reis")]]
    >>> speaker_accuracy(X, gold, [[Quotation([[24, 42]], speaker="Reis")]])
    0.0
    """
    verdicts = speaker_verdicts(X, y_true, y_pred)
    return sum(verdicts) / len(verdicts) if verdicts else 0.0


def speaker_verdicts(X: Any, y_true: Any, y_pred: Any) -> list[bool]:
    """Tell for each quotation that `speaker_accuracy` counts whether its speaker is right."""
    return [
        name_key(guess.speaker) == name_key(truth.speaker)
        for guess, truth in matches(X, y_true, y_pred, with_source=False)
        if truth is not None and truth.speaker
    ]


def matches(
    X: Any, y_true: Any, y_pred: Any, *, with_source: bool
) -> Iterator[tuple[Quotation, Quotation | None]]:
    """Pair the predictions of all articles with the gold quotations that they match, or None."""
    texts = check_articles(X)
    gold, predicted = check_quotations(texts, y_true), check_quotations(texts, y_pred)
    for article in zip(texts, gold, predicted, strict=True):
        yield from match_article(*article, with_source=with_source)
