from itertools import chain, pairwise, product

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from sklearn_quote import ETLTagger, TokenClassifier, TokenFeatures, load_model, save_model
from sklearn_quote._core.table import Table
from sklearn_quote.solvers import Enumeration, Viterbi
from tests.toy_data import sentences

X, y = sentences([3, 5, 0, 4, 6, 2, 5])
BIO = Viterbi(allowed="bio")
CLASSIFIERS = [
    MultinomialNB(),
    LogisticRegression(),
    LinearSVC(),
    SVC(),
    DecisionTreeClassifier(random_state=0),
    RandomForestClassifier(5, random_state=0),
    make_pipeline(SelectKBest(chi2, k=4), MultinomialNB()),
]
each_classifier = pytest.mark.parametrize("classifier", CLASSIFIERS, ids=lambda c: type(c).__name__)


def is_well_formed(labels):
    return all(b != "I-NP" or a in ("B-NP", "I-NP") for a, b in pairwise([None, *labels]))


@each_classifier
def test_any_classifier_learns_and_a_solver_makes_it_well_formed(classifier):
    tagger = TokenClassifier(classifier).fit(X, y)
    assert tagger.predict(X).tolist() == y
    assert tagger.classes_.tolist() == tagger.estimator_.classes_.tolist()
    backwards = [x[::-1] for x in X]
    assert not all(map(is_well_formed, tagger.predict(backwards)))
    tagger.set_params(solver=BIO)
    assert all(map(is_well_formed, tagger.predict(backwards)))
    assert tagger.predict(X).tolist() == y
    assert tagger.predict([[], []]).tolist() == [[], []]


def test_the_solver_finds_the_likeliest_well_formed_labels():
    tagger = TokenClassifier(solver=BIO).fit(X, y)
    sample = X[1][::-1]
    [marginals] = tagger.predict_marginals([sample])

    def likelihood(labels):
        return np.prod([each[label] for each, label in zip(marginals, labels, strict=True)])

    paths = filter(is_well_formed, product(tagger.classes_, repeat=len(sample)))
    assert likelihood(tagger.predict([sample])[0]) == pytest.approx(max(map(likelihood, paths)))


@pytest.mark.parametrize("solver", [None, Viterbi()])
def test_two_classes_that_are_numbers(solver):
    numbers = [[int(label == "B-VP") * 7 for label in labels] for labels in y]
    tagger = TokenClassifier(LinearSVC(), solver=solver).fit(X, numbers)
    assert tagger.predict(X).tolist() == numbers


def test_the_matrix_is_what_dict_vectorizer_makes():
    samples = [[{"word": "a", "size": 2.5, "tags": ["x", "x"]}, {"word": "b", "size": -1}]]
    table = TokenFeatures(columns=[]).fit_transform(samples)
    tagger, peer = TokenClassifier().fit(table, [["A", "B"]]), DictVectorizer(sparse=False)
    expected = peer.fit_transform(table[0])
    order = np.argsort(tagger.get_feature_names_out())
    assert tagger.get_feature_names_out()[order].tolist() == peer.feature_names_
    assert (tagger._matrix(table).toarray()[:, order] == expected).all()


def test_rare_and_unseen_features_get_no_column():
    tagger = TokenClassifier(min_count=2).fit([["a", "b", "a"]], [["A", "B", "A"]])
    assert tagger.get_feature_names_out().tolist() == ["word=a"]
    assert tagger._matrix(Table.of([["b", "a", "c"]])).toarray().tolist() == [[0], [1], [0]]


def test_selection_in_a_pipeline_can_be_set_and_named():
    tagger = TokenClassifier(make_pipeline(SelectKBest(chi2), MultinomialNB()))
    tagger.set_params(estimator__selectkbest__k=3).fit(X, y)
    kept = tagger.estimator_[:-1].get_feature_names_out(tagger.get_feature_names_out())
    assert sorted(kept) == ["pos=DET", "pos=NOUN", "pos=VERB"]


def test_probabilities_are_ragged_and_exist_only_if_the_classifier_has_them():
    tagger = TokenClassifier().fit(X, y)
    probabilities = tagger.predict_proba([pd.DataFrame(x) for x in X])
    assert [each.shape for each in probabilities] == [(len(x), 3) for x in X]
    assert tagger.classes_[np.vstack(probabilities).argmax(axis=1)].tolist() == [*chain(*y)]
    assert tagger.predict_proba([[]])[0].shape == (0, 3)
    for svm in TokenClassifier(LinearSVC()), TokenClassifier(LinearSVC()).fit(X, y):
        assert not hasattr(svm, "predict_proba")
        assert not hasattr(svm, "predict_marginals")


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("depth", [0, 1, 2])
def test_a_weight_counts_as_repeating_the_sample(depth, routing):
    weights = [2, 0, 1, 3, 1, 0, 1]
    repeats = np.repeat(range(len(X)), weights)
    repeated = TokenClassifier(MultinomialNB())
    repeated.fit([X[n] for n in repeats], [y[n] for n in repeats])
    with config_context(enable_metadata_routing=routing):
        bayes = MultinomialNB().set_fit_request(sample_weight=True) if routing else MultinomialNB()
        for _ in range(depth):
            bayes = make_pipeline(bayes)
        weighted = TokenClassifier(bayes).fit(X, y, sample_weight=weights)
    assert np.allclose(np.vstack(weighted.predict_proba(X)), np.vstack(repeated.predict_proba(X)))


def test_class_weight_names_labels():
    tagger = TokenClassifier(LogisticRegression(class_weight={"B-VP": 100})).fit(X, y)
    assert tagger.predict([["unseen"]])[0] == ["B-VP"]


@pytest.mark.parametrize(
    ("tagger", "message"),
    [
        (TokenClassifier(LinearRegression()), "must be a scikit-learn classifier"),
        (TokenClassifier(LinearSVC), "must be a scikit-learn classifier"),
        (TokenClassifier("svm"), "must be a scikit-learn classifier"),
        (TokenClassifier(solver=Enumeration()), "must be a Viterbi"),
        (TokenClassifier(OutputCodeClassifier(SVC()), solver=BIO), "needs predict_proba"),
        (TokenClassifier(min_count=0), "min_count must be"),
        (TokenClassifier(min_count=99), "no feature reaches min_count=99"),
    ],
)
def test_bad_parameters_are_named(tagger, message):
    with pytest.raises(ValueError, match=message):
        tagger.fit(X, y)


def test_a_sample_with_no_allowed_path_is_named():
    solver = Viterbi([(None, "A"), ("A", "B"), ("B", None)])
    tagger = TokenClassifier(solver=solver).fit([["a", "b"]], [["A", "B"]])
    with pytest.raises(ValueError, match="sample 1: no path"):
        tagger.predict([["a", "b"], ["a"]])


@each_classifier
def test_a_model_file_refuses_a_fitted_classifier(classifier, tmp_path):
    model = make_pipeline(TokenFeatures(), TokenClassifier(classifier)).fit(X, y)
    with pytest.raises(ValueError, match=r"cannot hold .* pickle"):
        save_model(model, tmp_path / "it.model")
    assert not list(tmp_path.iterdir())


def test_a_fitted_tree_is_saved_only_where_its_settings_are_all_that_counts(tmp_path):
    tree, path = DecisionTreeClassifier(max_depth=2).fit([[0], [1]], [0, 1]), tmp_path / "it.model"
    with pytest.raises(ValueError, match="a fitted DecisionTreeClassifier"):
        save_model(make_pipeline(tree), path)
    save_model(ETLTagger(tree=tree), path)
    assert load_model(path).tree.max_depth == 2
