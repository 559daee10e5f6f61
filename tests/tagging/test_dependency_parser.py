from functools import cache
from random import Random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote import DependencyParser, load_model, save_model
from sklearn_quote.tagging import _parser_model
from sklearn_quote.tagging._arcs import MAX_ARC_LENGTH
from tests import toy_data

RELATIONS = {"DET": "det", "NOUN": "nsubj", "VERB": "ccomp"}
each_rooting = pytest.mark.parametrize("single_root", [True, False])


def noise(length, seed=0):
    random = Random(seed)
    words, tags = ["the", "plan", "fails", ",", "Ünseen"], [*RELATIONS, "PUNCT", "CCONJ"]
    return [{"word": random.choice(words), "pos": random.choice(tags)} for _ in range(length)]


def random_tree(length, seed):
    random, heads = Random(seed), [0] * length
    order = random.sample(range(1, length + 1), length)
    for place, token in enumerate(order[1:], 1):
        heads[token - 1] = random.choice(order[:place])
    return heads


def relations_of(X, y):
    return [
        [RELATIONS[token["pos"]] if head else "root" for token, head in zip(*pair, strict=True)]
        for pair in zip(X, y, strict=True)
    ]


@cache
def erratic_parser(single_root):
    """Trained on noise, so that the best heads alone would form cycles and many roots."""
    X, y = [noise(12, seed) for seed in range(30)], [random_tree(12, seed) for seed in range(30)]
    relations = [[f"r{head % 3}" for head in heads] for heads in y]
    return DependencyParser(single_root=single_root).fit(X, y, relations)


@pytest.fixture(scope="module")
def parser():
    X, y = toy_data.trees([3, 0, 5, 2, 4, 6, 1, 7])
    return DependencyParser().fit(X, y, relations=relations_of(X, y))


def assert_tree(heads, length, single_root):
    assert len(heads) == length
    reached, level = 0, {0}
    while level := {token for token, head in enumerate(heads, 1) if head in level}:
        reached += len(level)
    assert reached == length
    assert not single_root or heads.count(0) == min(length, 1)


@each_rooting
@settings(max_examples=20)
@given(lengths=st.lists(st.integers(0, 80), max_size=4), seed=st.integers(0, 99))
def test_any_sentences_get_trees(single_root, lengths, seed):
    found = erratic_parser(single_root).predict([noise(length, seed) for length in lengths])
    for heads, length in zip(found, lengths, strict=True):
        assert_tree(heads, length, single_root)


@each_rooting
@pytest.mark.parametrize(
    "length", [0, 1, 2, MAX_ARC_LENGTH + 1, MAX_ARC_LENGTH + 2, 2 * MAX_ARC_LENGTH + 2, 2000]
)
def test_lengths_at_the_limits_get_trees(single_root, length):
    X = [noise(length), [{"word": "same", "pos": "NEW"}] * length]
    for heads in erratic_parser(single_root).predict(X):
        assert_tree(heads, length, single_root)


@each_rooting
@pytest.mark.parametrize("length", [MAX_ARC_LENGTH + 2, 3 * MAX_ARC_LENGTH])
def test_gold_arcs_may_be_out_of_reach_at_either_end(single_root, length):
    y = [[0] + [1] * (length - 1), [length] * (length - 1) + [0], random_tree(length, 0)]
    X = [noise(length, seed) for seed in range(3)]
    for heads in DependencyParser(single_root=single_root).fit(X, y).predict(X):
        assert_tree(heads, length, single_root)


def test_several_roots_are_predicted_only_if_allowed():
    X, y = [noise(4, seed) for seed in range(5)], [[0] * 4] * 5
    assert DependencyParser(single_root=False).fit(X, y).predict(X).tolist() == y
    assert_tree(erratic_parser(True).predict(X)[0], 4, single_root=True)


def test_heads_and_relations_are_learned_and_saved(parser, tmp_path):
    X, y = toy_data.trees([4, 0, 1, 6], seed=1)
    save_model(parser, tmp_path / "parser.model")
    for each in (parser, load_model(tmp_path / "parser.model")):
        assert each.predict(X).tolist() == y
        assert each.predict_relations(X).tolist() == relations_of(X, y)


def test_relations_follow_the_heads_given():
    X, y = [[{"word": "a", "pos": "X"}] * 2] * 6, [[2, 0], [0, 1]] * 3
    relations = [["before", "root"], ["root", "after"]] * 3
    assert DependencyParser().fit(X, y, relations).predict_relations(X, y).tolist() == relations


def test_a_fit_without_relations_forgets_them():
    X, y = toy_data.trees([3, 4])
    parser = DependencyParser().fit(X, y, relations_of(X, y)).fit(X, y)
    with pytest.raises(ValueError, match="pass relations="):
        parser.predict_relations(X)


def test_data_frames_are_read_as_dicts_are():
    X, y = toy_data.trees([3, 5, 0, 4])
    frames, relations = [pd.DataFrame(x) for x in X], relations_of(X, y)
    parser = DependencyParser().fit(frames, [pd.Series(heads) for heads in y], relations)
    assert parser.state_features_ == DependencyParser().fit(X, y).state_features_
    assert parser.predict(frames).tolist() == y
    assert parser.predict_relations(frames).tolist() == relations


@each_rooting
@pytest.mark.parametrize("tokens_per_batch", [10, 3000])
def test_a_result_does_not_depend_on_the_batch(single_root, tokens_per_batch, monkeypatch):
    monkeypatch.setattr(_parser_model, "TOKENS_PER_BATCH", tokens_per_batch)
    X = [noise(length, seed) for seed, length in enumerate([0, 9, 1, 0, 45, *range(2, 20), 0])]
    parser = erratic_parser(single_root)
    for method in (parser.predict, parser.predict_relations):
        assert method(X).tolist() == [method([x])[0] for x in X]


@pytest.mark.parametrize(
    ("heads", "message"),
    [
        ([2, 0], "3 tokens and 2 heads"),
        ([2, 4, 0], "from 0 to 3"),
        ([2, -1, 0], "from 0 to 3"),
        ([2, 1, 0], "cycle"),
        ([1, 3, 0], "cycle"),
        (["2", "3", "0"], "integer"),
        (None, "must be a list"),
    ],
)
def test_bad_heads_are_named(parser, heads, message):
    X, y = toy_data.trees([2, 3])
    for method in (DependencyParser().fit, parser.predict_relations):
        with pytest.raises(ValueError, match=f"sample 1: .*{message}"):
            method(X, [y[0], heads])


def test_bad_tokens_and_relations_are_named(parser):
    X, y = toy_data.trees([2, 3])
    with pytest.raises(ValueError, match=r"sample 1: .*'pos'"):
        parser.predict([X[0], [{"word": "plan"}]])
    for relations in ([["a", "b"], ["a"]], [["a", "b"]]):
        with pytest.raises(ValueError, match=r"sample 1\b"):
            DependencyParser().fit(X, y, relations)
    with pytest.raises(ValueError, match="nothing to learn"):
        DependencyParser().fit([[]], [[]])
