import pytest

from sklearn_quote import (
    PerceptronQuoteExtractor,
    Quotation,
    RuleQuoteExtractor,
    rank_for_annotation,
)
from tests.articles import articles


class Echo:
    """Reads an article as a list of confidences."""

    def predict(self, X):
        return [[Quotation([(0, 1)], confidence=float(p)) for p in text.split()] for text in X]


def test_articles_are_ranked_by_summed_entropy():
    X = ["", "0.99", "0.5", "1 0", "0.8 0.2", "0.1"]
    assert rank_for_annotation(Echo(), X).tolist() == [4, 2, 5, 1, 0, 3]
    assert rank_for_annotation(Echo(), []).tolist() == []


def test_quotations_below_the_minimum_confidence_count():
    extractor = RuleQuoteExtractor(min_confidence=1.0).fit(*articles([4, 5, 6]))
    assert rank_for_annotation(extractor, articles([0, 5])[0]).tolist() == [1, 0]
    assert extractor.min_confidence == 1.0


def test_an_extractor_without_confidences_is_refused():
    with pytest.raises(ValueError, match="needs confidences"):
        rank_for_annotation(RuleQuoteExtractor(), articles([3])[0])


def test_rules_teach_a_perceptron_with_no_labels():
    X, _ = articles([4, 5, 6, 3])
    model = PerceptronQuoteExtractor().fit(X, RuleQuoteExtractor().predict(X))
    assert model.score(*articles([5, 5], seed=1)) > 0.8
