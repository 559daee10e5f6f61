"""Confidence intervals of precision and recall, on a random sample of articles."""

import numpy as np

from sklearn_quote._core.quotation import Quotation
from sklearn_quote._core.samples import Array
from sklearn_quote.metrics._matching import MEASURES, count_article

Interval = tuple[float, float]


def confidence_intervals(
    X: list[str], y_true: list[list[Quotation]], y_pred: list[list[Quotation]]
) -> dict[str, tuple[Interval, Interval]]:
    """Give each measure's 95% intervals of precision and of recall."""
    counts = np.array(list(map(count_article, X, y_true, y_pred)))
    return {
        measure: (share_interval(matched, predicted), share_interval(matched, gold))
        for measure, (matched, gold, predicted) in zip(
            MEASURES, counts.transpose(1, 2, 0), strict=True
        )
    }


def share_interval(right: Array, totals: Array) -> Interval:
    """Compute Wilson's interval of a share, from its counts in each article.

    An article's errors tend to come together, so its quotations are worth fewer independent ones.
    That effective number is from the variance between articles (Korn and Graubard, 1998).
    """
    from scipy.special import stdtrit

    n_articles, total = np.count_nonzero(totals), totals.sum()
    if n_articles < 2:
        return 0.0, 1.0
    share = right.sum() / total
    variance = np.sum((right - share * totals) ** 2) / total**2 * n_articles / (n_articles - 1)
    n = min(total, share * (1 - share) / variance) if variance > 0 else total
    t = stdtrit(n_articles - 1, 0.975)
    centre = (share + t**2 / (2 * n)) / (1 + t**2 / n)
    radius = t * np.sqrt(share * (1 - share) / n + t**2 / (4 * n**2)) / (1 + t**2 / n)
    return max(0.0, centre - radius), min(1.0, centre + radius)
