"""Which articles to annotate next."""

from copy import copy
from typing import Any

import numpy as np

from sklearn_quote._core.quotation import Quotation, check_articles
from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._extractor import QuoteExtractor


def rank_for_annotation(extractor: Any, X: Any) -> Array:
    """Order unlabelled articles from the one that an extractor is least sure of.

    An article's uncertainty is the sum, over its predicted quotations, of the entropy of their
    confidence p: ``-p log2(p) - (1 - p) log2(1 - p)``. A quotation adds 1 bit at 0.5, and none
    at 0 or 1. Those below the extractor's `min_confidence` count too.

    Parameters
    ----------
    extractor : fitted quotation extractor
        Its quotations need a `confidence`.
    X : list of str
        The articles.

    Returns
    -------
    ndarray of int
        Indices into `X`, the most uncertain first. Ties keep their order.

    Examples
    --------
    >>> from sklearn_quote import load_extractor
    >>> X = ["Rain fell all week.", "The mayor said the bridge is safe."]
    >>> rank_for_annotation(load_extractor("en"), X).tolist()
    [1, 0]
    """
    if not hasattr(extractor, "predict"):
        raise ValueError(f"extractor must be a fitted extractor, not {type(extractor).__name__}")
    if isinstance(extractor, QuoteExtractor):
        extractor = copy(extractor).set_params(min_confidence=0.0)
    bits = [sum(map(_entropy, found)) for found in extractor.predict(check_articles(X))]
    return np.argsort(np.negative(bits), kind="stable")


def _entropy(quotation: Quotation) -> float:
    if quotation.confidence is None:
        raise ValueError(
            "ranking needs confidences, and this extractor has none: "
            "fit it on several articles with their quotations"
        )
    return -sum(p * np.log2(p) for p in (quotation.confidence, 1 - quotation.confidence) if p > 0)
