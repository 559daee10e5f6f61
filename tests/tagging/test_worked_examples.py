"""Is "Tiger" a name in "Tiger Woods played golf"?

The numbers are from R. T. Schirrmeister's "Machine Learning for Natural Language Processing".
"""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB

from sklearn_quote import TokenClassifier
from sklearn_quote._core.table import Table

TIGER = [[{"tiger": True, "capital": True, "proper": True, "known": True}]]


def test_naive_bayes_multiplies_the_rates_it_counted():
    rates = {
        "name": {"tiger": 0.01, "capital": 0.85, "proper": 0.8, "known": 0.1},
        "other": {"tiger": 0.01, "capital": 0.05, "proper": 0.1, "known": 0.2},
    }
    sizes = {"name": 100, "other": 1900}
    X = [
        [{key: n < round(rate * size) for key, rate in rates[label].items()} for n in range(size)]
        for label, size in sizes.items()
    ]
    y = [[label] * size for label, size in sizes.items()]
    tagger = TokenClassifier(BernoulliNB(alpha=1e-10)).fit(X, y)
    [joint] = np.exp(tagger.estimator_.predict_joint_log_proba(tagger._matrix(Table.of(TIGER))))
    assert joint == pytest.approx([0.000034, 0.0000095])
    assert tagger.predict_marginals(TIGER)[0][0]["name"] == pytest.approx(34 / (34 + 9.5))
    assert tagger.predict(TIGER)[0] == ["name"]


# The slide prints a proper-noun weight of -0.5, but its sum of 0.5 and its 0.62 need +0.5.
@pytest.mark.parametrize(("proper", "expected"), [(0.5, 0.62), (-0.5, 0.38)])
def test_logistic_regression_squashes_the_weights_it_learned(proper, expected):
    weights = {"known": -1, "tiger": 3, "proper": proper}
    flags = list(product([0, 1], repeat=3))
    X = [[dict(zip(weights, each, strict=True))] for each in flags]
    # Each kind of token is a name just as often as these weights say.
    share = expit(np.array(flags) @ list(weights.values()) - 2)
    tagger = TokenClassifier(LogisticRegression(C=1e9, tol=1e-9))
    tagger.fit(X + X, [["name"]] * 8 + [["word"]] * 8, sample_weight=[*share, *(1 - share)])
    learned = dict(zip(tagger.get_feature_names_out(), -tagger.estimator_.coef_[0], strict=True))
    assert learned == pytest.approx(weights, abs=1e-3)
    assert round(tagger.predict_marginals(TIGER)[0][0]["name"], 2) == expected
