import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline

from sklearn_quote import (
    ChainCRF,
    SelfTrainingTagger,
    StructuredPerceptron,
    TokenFeatures,
    load_model,
    save_model,
)

# "Rui" shares a feature with a labelled name, and "Eva" only with "Rui".
X = [
    [{"word": "Ana", "after": "Dr."}],
    [{"word": "rain", "after": "the"}],
    [{"word": "Eva", "before": "said"}],
    [{"word": "Rui", "after": "Dr.", "before": "said"}],
    [{"word": "rain", "after": "the"}],
    [],
]
Y = [["NAME"], ["O"], None, None, None, None]


class MarginalsOnly(BaseEstimator):
    def fit(self, X, y):
        self.crf_ = ChainCRF().fit(X, y)
        self.classes_ = list(self.crf_.classes_)
        return self

    def predict(self, X):
        return list(self.crf_.predict(X))

    def predict_marginals(self, X):
        return self.crf_.predict_marginals(X)


def added(tagger):
    return [each.tolist() for each in tagger.added_]


@pytest.mark.parametrize(
    "estimator",
    [None, make_pipeline(ChainCRF()), MarginalsOnly(), make_pipeline(MarginalsOnly())],
)
def test_each_round_builds_on_the_last(estimator):
    tagger = SelfTrainingTagger(estimator, threshold=0.55).fit(X, Y)
    assert added(tagger) == [[3, 4], [2]]
    assert tagger.n_iter_ == 2
    assert tagger.transduction_.tolist() == [["NAME"], ["O"], ["NAME"], ["NAME"], ["O"], None]
    assert tagger.predict_marginals(X)[2][0]["NAME"] > 0.55
    assert Y[2] is None


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({"max_iter": 1}, [[3, 4]]), ({"background": "O"}, [[3], [2]]), ({"threshold": 1}, [])],
)
def test_settings_limit_what_is_added(settings, expected):
    assert added(SelfTrainingTagger(threshold=0.55).set_params(**settings).fit(X, Y)) == expected


def test_one_doubtful_token_keeps_a_sample_out():
    samples = [*X[:2], X[0] + [{"word": "new"}], X[0] + X[1]]
    assert added(SelfTrainingTagger(threshold=0.65, max_iter=1).fit(samples, Y[:4])) == [[3]]


def test_with_no_rounds_it_is_its_estimator():
    alone = ChainCRF().fit(X[:2], Y[:2]).predict_proba(X)
    ours = SelfTrainingTagger(max_iter=0).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(np.vstack(ours), np.vstack(alone))


def test_features_may_come_inside_or_before_and_both_are_stored(tmp_path):
    inside = SelfTrainingTagger(make_pipeline(TokenFeatures(), ChainCRF())).fit(X, Y)
    before = make_pipeline(TokenFeatures(), SelfTrainingTagger()).fit(X, Y)
    for tagger in (inside, before):
        save_model(tagger, tmp_path / "it.model")
        assert load_model(tmp_path / "it.model").predict(X[3:5]).tolist() == [["NAME"], ["O"]]
    assert 4 in added(inside)[0]
    assert 4 in added(before[-1])[0]


def test_score_skips_unlabelled_samples():
    tagger, y = SelfTrainingTagger().fit(X, Y), [["NAME"], ["NAME"], *Y[2:]]
    assert tagger.score(X, y) == 0.5
    assert tagger.score(X, y, sample_weight=[3, 1, 9, 9, 9, 9]) == 0.75


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [
        ({"estimator": StructuredPerceptron()}, Y, "StructuredPerceptron has neither"),
        ({"estimator": make_pipeline(StructuredPerceptron())}, Y, "Perceptron has neither"),
        ({"threshold": 80}, Y, "threshold must be"),
        ({"background": "o"}, Y, "background is 'o'"),
        ({}, [None] * 6, "no sample has labels"),
        ({}, [*Y[:4], ["O", "O"], None], "sample 4: it has 1 tokens"),
        ({}, [*Y[:4], [None], None], "sample 4: give None"),
    ],
)
def test_mistakes_are_named(settings, y, message):
    with pytest.raises(ValueError, match=message):
        SelfTrainingTagger(**settings).fit(X, y)
