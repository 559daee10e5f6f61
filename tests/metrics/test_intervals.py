import numpy as np
import pytest
from scipy.stats import binomtest

from sklearn_quote.metrics._intervals import share_interval


def test_with_a_quotation_an_article_it_is_wilsons():
    right = (np.arange(2000) < 1600).astype(int)
    expected = binomtest(1600, 2000).proportion_ci(method="wilson")
    assert share_interval(right, np.ones(2000)) == pytest.approx(tuple(expected), abs=1e-4)


def test_no_error_in_a_few_articles_is_no_certainty():
    low, high = share_interval(np.full(5, 4), np.full(5, 4))
    assert 0.5 < low < 0.9
    assert high == pytest.approx(1)


def test_it_covers_the_true_share_where_errors_come_together():
    random, n_covered = np.random.default_rng(0), 0
    for _ in range(1000):
        totals = random.poisson(8, size=40)
        low, high = share_interval(random.binomial(totals, random.beta(2, 0.5, size=40)), totals)
        n_covered += low <= 0.8 <= high
    assert 930 <= n_covered <= 975
