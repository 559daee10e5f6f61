import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import sklearn_quote as sq
from sklearn_quote.report import column_importance, explain, top_features

RANDOM = np.random.RandomState(0)
Y = [RANDOM.choice(["NAME", "OTHER"], 6).tolist() for _ in range(30)]
X = [[{"word": RANDOM.choice(list("abc")), "case": label[0]} for label in each] for each in Y]
WEIGHTED = {
    "perceptron": sq.StructuredPerceptron,
    "crf": sq.ChainCRF,
    "pipeline": lambda: make_pipeline(sq.TokenFeatures(ngrams=False), sq.ChainCRF()),
    "logistic": lambda: sq.TokenClassifier(),
    "bayes": lambda: sq.TokenClassifier(MultinomialNB()),
    "selection": lambda: sq.TokenClassifier(make_pipeline(SelectKBest(chi2, k=3), LinearSVC())),
    "forest": lambda: sq.TokenClassifier(RandomForestClassifier(20, random_state=0)),
}


@pytest.mark.parametrize("kind", WEIGHTED)
def test_the_telling_feature_comes_first(kind):
    tagger = WEIGHTED[kind]().fit(X, Y)
    tops = top_features(tagger, n=1)
    assert (tops["NAME"][0][0], tops["OTHER"][0][0]) == ("case=N", "case=O")
    name, weight = explain(tagger, X[0], Y[0].index("NAME"))["NAME"][0]
    assert name == "case=N"
    assert weight > 0


def test_a_trees_split_speaks_for_one_label():
    tops = top_features(sq.TokenClassifier(DecisionTreeClassifier(random_state=0)).fit(X, Y))
    [(label, [(name, _)])] = [(label, top) for label, top in tops.items() if top]
    assert name == f"case={label[0]}"


@pytest.mark.parametrize("tagger", [sq.ETLTagger(window=0), sq.ETLCommittee(n_estimators=6)])
def test_rules_stand_for_features(tagger):
    tagger.fit(X, Y)
    rules = [rule for top in top_features(tagger).values() for rule, _ in top]
    assert any("case[0]" in rule for rule in rules)
    reasons = [why for token in range(6) for why in explain(tagger, X[0], token).values()]
    assert any("case[0]" in rule for why in reasons for rule, _ in why)


def test_an_explanation_sums_to_the_lead_of_its_label():
    crf = sq.ChainCRF().fit(X, Y)
    [(label, why)] = explain(crf, X[0][:1], 0, n=99).items()
    [(best, first), (_, second)] = crf.predict_k_best([X[0][:1]], 2)[0]
    assert [label] == best
    assert 2 * sum(weight for _, weight in why) == pytest.approx(first - second, rel=1e-4)


def test_a_quotation_and_its_author_are_explained():
    extractor = sq.load_extractor("en")
    why = explain(extractor, "Ann Lee told Bo Ray that the road is shut.", 0, n=1000)
    assert sum(weight for _, weight in why["quotation"]) > 0
    assert sum(weight for _, weight in why["author"]) > 0
    assert any("source" in name for name, _ in why["author"])
    assert len(top_features(extractor, 3)["quotation"]) == 3
    with pytest.raises(ValueError, match="no quotation 0"):
        explain(extractor, "It rained.", 0)


def test_the_etl_extractor_explains_by_its_own_rules():
    # Only a name is labelled as a source, which the rule baseline does not expect.
    texts = [f"{name} said that the road is shut." for name in ("Ana", "all")] * 20
    y = [[sq.Quotation([(9, 30)], [(4, 8)], source)] for source in ([(0, 3)], [])] * 20
    extractor = sq.ETLQuoteExtractor().fit(texts, y)
    learned = {rule for top in top_features(extractor, 999).values() for rule, _ in top}
    fired = {
        rule
        for text, found in zip(texts[:5], extractor.predict(texts[:5]), strict=True)
        for index in range(len(found))
        for why in explain(extractor, text, index).values()
        for rule, _ in why
    }
    assert fired
    assert fired <= learned


def test_only_the_telling_column_is_important():
    result = column_importance(sq.ChainCRF().fit(X, Y), X, Y, n_repeats=3)
    assert result.columns == ["word", "case"]
    assert result.importances.shape == (2, 3)
    assert result.importances_mean == pytest.approx([0, 0.5], abs=0.1)
    with pytest.raises(ValueError, match="no column 'pos'"):
        column_importance(sq.ChainCRF().fit(X, Y), X, Y, columns=["pos"])
