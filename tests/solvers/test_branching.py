from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote import StructuredPerceptron
from sklearn_quote.solvers import MaximumBranching
from tests.brute_force import all_trees
from tests.toy_data import arc_tables

VALUES = {
    "distinct": lambda random, shape: random.normal(size=shape),
    "ties": lambda random, shape: random.integers(0, 2, shape).astype(float),
    "all-equal": lambda _, shape: np.zeros(shape),
    "negative": lambda random, shape: -1 - 100 * random.random(shape),
    "ruled-out": lambda random, shape: random.choice([-np.inf, -np.inf, -3, 0, 1, 5], shape),
}
each_rooting = pytest.mark.parametrize("single_root", [False, True])
each_kind = pytest.mark.parametrize("values", VALUES.values(), ids=VALUES)
trees_of = cache(all_trees)


def total(heads, scores):
    return scores[heads, np.arange(np.shape(heads)[-1])].sum(axis=-1)


def scores_with_a_tree(values, random, n_tokens, single_root):
    """Draw scores under which at least one legal tree is not ruled out, and return it too."""
    scores, trees = values(random, (n_tokens + 1, n_tokens)), trees_of(n_tokens, single_root)
    arcs = trees[random.integers(len(trees))], range(n_tokens)
    scores[arcs] = np.maximum(scores[arcs], -200)
    return scores, arcs


def assert_best(heads, scores, single_root):
    trees = trees_of(scores.shape[1], single_root)
    assert heads in trees
    assert total(heads, scores) == pytest.approx(total(trees, scores).max())


@each_rooting
@each_kind
@settings(max_examples=30)
@given(n_tokens=st.integers(1, 5), seed=st.integers(0, 10_000))
def test_a_table_equals_brute_force(single_root, values, n_tokens, seed):
    scores, _ = scores_with_a_tree(values, np.random.default_rng(seed), n_tokens, single_root)
    assert_best(MaximumBranching(single_root).best_heads(scores), scores, single_root)


@each_rooting
@each_kind
@settings(max_examples=30)
@given(n_tokens=st.integers(1, 5), seed=st.integers(0, 10_000))
def test_some_arcs_in_any_order_equal_brute_force(single_root, values, n_tokens, seed):
    random, solver = np.random.default_rng(seed), MaximumBranching(single_root)
    scores, arcs = scores_with_a_tree(values, random, n_tokens, single_root)
    is_given = random.random(scores.shape) < 0.5
    is_given[arcs] = True
    places = random.permutation(np.argwhere(is_given))
    layout = places + np.array([0, 1])
    chosen = solver.argmax(scores[tuple(places.T)], layout)
    assert len(chosen) == n_tokens
    assert_best(solver.decode(chosen, layout), np.where(is_given, scores, -np.inf), single_root)


@each_rooting
def test_no_tokens_give_no_heads(single_root):
    assert MaximumBranching(single_root).best_heads(np.zeros((1, 0))) == []
    assert MaximumBranching(single_root).argmax([]).tolist() == []


@pytest.mark.parametrize(
    ("scores", "message"),
    [(np.zeros((2, 2)), r"n \+ 1 by n"), ([[np.nan], [0]], "NaN"), ([1, 2], "2 dimensions")],
)
def test_bad_scores_are_refused(scores, message):
    with pytest.raises(ValueError, match=message):
        MaximumBranching().best_heads(scores)


@each_rooting
def test_the_perceptron_learns_trees_from_tables_of_dicts(single_root):
    parser = StructuredPerceptron(MaximumBranching(single_root)).fit(*arc_tables([3, 5, 4, 6] * 4))
    X, y = arc_tables([7, 1, 0, 2, 9], seed=1)
    assert parser.predict(X).tolist() == y


def test_a_list_of_arcs_gives_the_model_of_its_table():
    X, y = arc_tables([3, 4, 2])
    flat = [
        [
            {**arc, "head": head, "dependent": dependent}
            for head, row in enumerate(table)
            for dependent, arc in enumerate(row, 1)
            if head != dependent
        ]
        for table in X
    ]
    first, second = (StructuredPerceptron(MaximumBranching()).fit(each, y) for each in (X, flat))
    assert first.state_features_ == second.state_features_ != {}


@pytest.mark.parametrize(
    ("table", "heads", "message"),
    [
        ([[{}, {}]] * 3, [2, 1], "cycle"),
        ([[{}, {}]] * 3, [0, 2], "cycle"),
        ([[{}, {}]] * 3, [0, 3], "from 0 to 2"),
        ([[{}, {}]] * 3, [0], "2 tokens and 1 heads"),
        ([[{}, {}]] * 2, [0, 1], r"n \+ 1 by n"),
        ([{"head": 0, "dependent": 1}, {"head": 0, "dependent": 2}], [0, 1], "among the sample"),
        ([{"head": 0, "dependent": 7}], [0], "must join tokens"),
    ],
)
def test_a_bad_sample_is_named(table, heads, message):
    X, y = arc_tables([2])
    with pytest.raises(ValueError, match=f"sample 1: .*{message}"):
        StructuredPerceptron(MaximumBranching()).fit([*X, table], [*y, heads])
