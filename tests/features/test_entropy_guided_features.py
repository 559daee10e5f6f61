import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from sklearn_quote import EntropyGuidedFeatures, StructuredPerceptron, load_model, save_model
from sklearn_quote._core.table import Column
from sklearn_quote.features._backoff import shorter_templates
from sklearn_quote.features._induction import paths, rank_values
from sklearn_quote.solvers import Enumeration, IntervalScheduling
from tests.toy_data import intervals


def nested_problem():
    """`a` decides whether `b` or `c` gives the label, and `d` says nothing."""
    rows = [dict(zip("abcd", f"{number:04b}", strict=True)) for number in range(16)] * 10
    labels = ["b" + row["b"] if row["a"] == "0" else "c" + row["c"] for row in rows]
    return [[row] for row in rows], [[label] for label in labels]


@given(st.integers(0, 1000), st.integers(1, 4))
def test_each_split_gives_the_features_on_its_path(seed, max_size):
    random = np.random.default_rng(seed)
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
    nodes = tree.fit(random.integers(3, size=(30, 4)), random.integers(3, size=30)).tree_
    splits = np.flatnonzero(nodes.children_left >= 0)
    parent = {c[n]: n for n in splits for c in (nodes.children_left, nodes.children_right)}

    def features_down_to(node):
        return {nodes.feature[node]} | (features_down_to(parent[node]) if node else set())

    expected = [path for path in map(features_down_to, splits) if len(path) <= max_size]
    assert [set(path) for path, _ in paths(nodes, max_size)] == expected


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({}, {("a",), ("a", "b"), ("a", "c")}),
        ({"max_size": 1}, {("a",)}),
        ({"max_templates": 1}, {("a",)}),
        ({"max_templates": 0}, set()),
        ({"tree__max_depth": 1}, {("a",)}),
        ({"max_rows": 5}, set()),
    ],
)
def test_templates_are_the_paths_of_the_tree(parameters, expected):
    features = EntropyGuidedFeatures().set_params(**parameters).fit(*nested_problem())
    assert sorted(features.templates_) == sorted(expected)


def test_conjunctions_let_the_perceptron_learn_xor():
    X = [[{"a": a, "b": b}] for a in "01" for b in "01"] * 20
    y = [["same"], ["other"], ["other"], ["same"]] * 20
    assert StructuredPerceptron().fit(X, y).score(X, y) <= 0.75
    assert make_pipeline(EntropyGuidedFeatures(), StructuredPerceptron()).fit(X, y).score(X, y) == 1


def test_binned_numbers_let_the_perceptron_prefer_the_middle():
    random = np.random.default_rng(0)
    X = [[{"size": low + random.random()} for low in (0, 2, 4)] for _ in range(60)]
    y, solver = [1] * len(X), Enumeration()
    assert StructuredPerceptron(solver).fit(X, y).score(X, y) == 0
    pipeline = make_pipeline(EntropyGuidedFeatures(solver), StructuredPerceptron(solver))
    assert pipeline.fit(X, y).score(X, y) > 0.8


def test_the_solvers_layout_is_passed_on_but_never_conjoined():
    X, _ = intervals([4] * 30)
    features = EntropyGuidedFeatures(IntervalScheduling()).fit(X, [[0]] * 30)
    assert features.templates_
    assert not {"start", "end"} & {name for each in features.templates_ for name in each}
    assert [part["start"] for part in features.transform(X)[0]] == [0, 2, 4, 6]


@pytest.mark.parametrize(("min_count", "is_kept"), [(2, True), (3, False)])
def test_a_rare_conjunction_is_no_feature(min_count, is_kept):
    X, y = nested_problem()
    rare = [{"a": "0", "b": "7", "c": "0", "d": "0"}]
    features = EntropyGuidedFeatures(min_count=min_count)
    tagger = make_pipeline(features, StructuredPerceptron()).fit(
        [*X, rare, rare], [*y, ["c1"], ["c1"]]
    )
    [token] = features.transform([rare])[0]
    assert (token["a|c"], "a|b" in token) == ("0|0", is_kept)
    assert (("a|b=0|7", "c1") in tagger[-1].state_features_) == is_kept


def test_with_no_min_count_unseen_and_missing_values_are_conjoined_too():
    features = EntropyGuidedFeatures(min_count=1).fit(*nested_problem())
    assert features.transform([[{"a": "7", "b": "1"}]])[0] == [
        {"a": "7", "b": "1", "a|b": "7|1", "a|c": "7|<none>"}
    ]


def test_values_are_ranked_by_their_class_rate():
    codes = np.repeat([0, 1, 2, -1], 10)
    targets = np.concatenate([np.arange(10) < n for n in (9, 1, 6, 3)]).astype(int)
    assert np.argsort(rank_values(codes, targets)[::10]).tolist() in ([1, 3, 2, 0], [0, 2, 3, 1])


@pytest.mark.parametrize("parameters", [{"tree": "oak"}, {"max_size": 0}, {"max_rows": 0.5}])
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=f"{next(iter(parameters))} must"):
        EntropyGuidedFeatures(**parameters).fit(*nested_problem())


def cased_problem():
    """A word is a name if it has a capital and follows "by". Each is seen only a few times."""
    words = [a + b + c for a in "bcdfghjk" for b in "aeiou" for c in "lmnprst"]
    rows = [
        {"word": form, "before": before}
        for word in words
        for form in (word, word.title())
        for before in ("by", "the")
    ]
    labels = [["name" if r["word"].istitle() and r["before"] == "by" else "other"] for r in rows]
    return [[row] for row in rows], labels


@pytest.mark.parametrize(("backoff", "expected"), [(True, "name"), (False, "other")])
def test_backing_off_to_its_shape_labels_an_unseen_word(backoff, expected):
    features = EntropyGuidedFeatures(backoff=backoff)
    tagger = make_pipeline(features, StructuredPerceptron()).fit(*cased_problem())
    unseen = [[{"word": word, "before": "by"}] for word in ("Zyx", "zyx")]
    assert tagger.predict(unseen).tolist() == [[expected], ["other"]]
    [token] = features.transform(unseen)[0]
    assert token.get("word:shape") == ("Xx" if backoff else None)
    assert token.keys() <= set(features.get_feature_names_out())


def test_shorter_templates_are_pairs_and_the_keys_of_few_values():
    few, many = (Column.of(str(row % size) for row in range(300)) for size in (3, 300))
    columns = {"a": few, "b": few, "c": few, "word": many}
    shorter = shorter_templates([("a", "word"), ("a", "b", "c", "word")], columns)
    assert set(map(" ".join, shorter)) == {"a b", "a c", "b c", "b word", "c word", "a b c"}


def test_a_saved_model_backs_off_as_before(tmp_path):
    X, y = cased_problem()
    features = EntropyGuidedFeatures().fit(X, y)
    save_model(features, tmp_path / "features.model")
    assert list(load_model(tmp_path / "features.model").transform(X)) == list(features.transform(X))
