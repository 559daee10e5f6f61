"""Precision, recall and F1 of quotations, as functions and as scorers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from sklearn_quote._core.quotation import check_articles, check_quotations
from sklearn_quote._core.samples import check_weights
from sklearn_quote.metrics._matching import MEASURES, Counts, count_article

_METRICS = ("precision", "recall", "f1")


class Scores(NamedTuple):
    """The figures of one measure. `support` is the weighted count of gold items."""

    precision: float
    recall: float
    f1: float
    support: float


def quotation_scores(
    X: Any, y_true: Any, y_pred: Any, sample_weight: Any = None
) -> dict[str, Scores]:
    """Compare predicted quotations with gold ones, by every measure.

    A span stands for the words that it touches, so punctuation and quotation marks at its
    edges change nothing. Each gold quotation can be matched once. The measures are:

    ``whole``
        The content has exactly the gold words, and the source shares a word with the
        gold source, or neither has one.
    ``content``
        The content has exactly the gold words.
    ``direct``
        As ``whole``, over the quotations whose words all stand between double marks or
        guillemets, which are paired line by line.
    ``content_words``, ``cue_words``, ``source_words``
        Word by word, for one role.
    ``named``
        The content has exactly the gold words, and the speaker is the gold name but for letter
        case and spacing, or neither has one.

    Parameters
    ----------
    X : list of str
        The articles.
    y_true, y_pred : list of lists of Quotation
        The gold and the predicted quotations of each article.
    sample_weight : array-like of shape (n_articles,), optional
        How much each article's quotations count.

    Returns
    -------
    dict
        For each measure, a named tuple ``(precision, recall, f1, support)``. The first three
        run from 0 to 1, and are 0 with nothing to count; `support` counts the gold items.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> X = ["The mayor said the bridge is safe."]
    >>> gold = [[Quotation(content=[[15, 33]], source=[[0, 9]])]]
    >>> scores = quotation_scores(X, gold, [[Quotation(content=[[15, 34]])]])
    >>> scores["content"].f1, scores["whole"].f1
    (1.0, 0.0)
    """
    texts = check_articles(X)
    articles = zip(
        texts, check_quotations(texts, y_true), check_quotations(texts, y_pred), strict=True
    )
    weights = check_weights(sample_weight, len(texts))
    totals = np.zeros((len(MEASURES), len(Counts._fields)))
    for article, weight in zip(articles, weights, strict=True):
        totals += weight * np.array(count_article(*article))
    return {
        measure: Scores(
            precision=_share(matched, predicted),
            recall=_share(matched, gold),
            f1=_share(2 * matched, gold + predicted),
            support=int(gold) if sample_weight is None else gold,
        )
        for measure, (matched, gold, predicted) in zip(MEASURES, totals.tolist(), strict=True)
    }


def quotation_precision(
    X: Any, y_true: Any, y_pred: Any, *, measure: str = "whole", sample_weight: Any = None
) -> float:
    """Compute the share of predicted quotations that are right.

    See :func:`quotation_scores` for the parameters and the measures.
    """
    _check_choice("measure", measure, MEASURES)
    return quotation_scores(X, y_true, y_pred, sample_weight)[measure].precision


def quotation_recall(
    X: Any, y_true: Any, y_pred: Any, *, measure: str = "whole", sample_weight: Any = None
) -> float:
    """Compute the share of gold quotations that were found.

    See :func:`quotation_scores` for the parameters and the measures.
    """
    _check_choice("measure", measure, MEASURES)
    return quotation_scores(X, y_true, y_pred, sample_weight)[measure].recall


def quotation_f1(
    X: Any, y_true: Any, y_pred: Any, *, measure: str = "whole", sample_weight: Any = None
) -> float:
    """Compute the harmonic mean of precision and recall.

    See :func:`quotation_scores` for the parameters and the measures.
    """
    _check_choice("measure", measure, MEASURES)
    return quotation_scores(X, y_true, y_pred, sample_weight)[measure].f1


def quotation_scorer(metric: str = "f1", measure: str = "whole") -> Callable[..., float]:
    """Make a scorer for the ``scoring`` parameter of scikit-learn's tools.

    ``make_scorer`` does not serve, because the measures need the articles' text.

    Parameters
    ----------
    metric : {"precision", "recall", "f1"}, default="f1"
        The figure to return.
    measure : str, default="whole"
        One of the measures of :func:`quotation_scores`.

    Returns
    -------
    callable
        A picklable ``scorer(estimator, X, y, sample_weight=None)``. Under metadata routing, its
        ``set_score_request(sample_weight=True)`` asks for the weights.
    """
    _check_choice("metric", metric, _METRICS)
    _check_choice("measure", measure, MEASURES)
    return _QuotationScorer(metric, measure)


@dataclass(unsafe_hash=True)
class _QuotationScorer:
    metric: str
    measure: str
    weight_request: bool | str | None = field(default=False, repr=False, compare=False)

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        scores = quotation_scores(X, y, estimator.predict(X), sample_weight)
        return getattr(scores[self.measure], self.metric)

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether metadata routing gives the scorer the weights, as for scikit-learn's."""
        self.weight_request = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest  # slow to import

        request = MetadataRequest(owner="quotation_scorer")
        request.score.add_request(param="sample_weight", alias=self.weight_request)
        return request


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
