"""MIRA against one that lists every output and keeps its weights in a dict."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote import StructuredPerceptron
from sklearn_quote.solvers import Enumeration, IntervalScheduling, MaximumBranching, Solver, Viterbi
from tests.brute_force import all_schedules, all_trees

LABELS, PASSES, MARGIN = ["P", "Q", "R"], 3, 2.0
ARCS = [(head, dependent) for head in range(4) for dependent in (1, 2, 3) if head != dependent]
# Each wrong part costs something else, so that no two outputs tie.
COSTS = 1 + np.random.default_rng(0).random((len(ARCS), len(LABELS)))


class BestTwo(Solver):
    def argmax(self, scores, layout):
        return np.argsort(scores)[-2:]


def problem(solver, random):
    """Return a sample, and each of its outputs with its parts as (row, label's number)."""
    layouts = [{}] * 3
    if isinstance(solver, Viterbi):
        paths = product(range(3), repeat=3)
        outputs = [([LABELS[n] for n in path], list(enumerate(path))) for path in paths]
    elif isinstance(solver, MaximumBranching):
        layouts = [{"head": head, "dependent": dependent} for head, dependent in ARCS]
        outputs = [
            (heads, [(ARCS.index((head, n)), 0) for n, head in enumerate(heads, 1)])
            for heads in all_trees(3, solver.single_root)
        ]
    elif isinstance(solver, IntervalScheduling):
        spans = [(start, start + 2) for start in random.integers(4, size=3).tolist()]
        layouts = [{"start": start, "end": end} for start, end in spans]
        outputs = [(rows, [(row, 0) for row in rows]) for rows in all_schedules(spans)]
    elif isinstance(solver, Enumeration):
        outputs = [(row, [(row, 0)]) for row in range(3)]
    else:
        outputs = [(rows, [(row, 0) for row in rows]) for rows in [(0, 1), (0, 2), (1, 2)]]
    x = [{**each, "abc"[random.integers(3)]: 1, "size": random.normal()} for each in layouts]
    return x, outputs


def counts_of(solver, x, parts):
    is_chain, counts = isinstance(solver, Viterbi), Counter()
    for row, label in parts:
        for name in x[row].keys() - solver.layout_keys:
            counts[name, LABELS[label] if is_chain else True] += x[row][name]
    if is_chain:
        counts.update(pairwise([None, *(LABELS[label] for _, label in parts), None]))
    return counts


def naive_mira(solver, lessons, cap):
    """Return the weights after each step."""
    weights, history = Counter(), []

    def worth(x, parts, right):
        score = sum(weights[key] * n for key, n in counts_of(solver, x, parts).items())
        return score + MARGIN * sum(-1 if part in right else COSTS[part] for part in parts)

    for x, outputs, right, sample_weight in lessons * PASSES:
        highest, found = max((worth(x, parts, right), parts) for _, parts in outputs)
        difference = counts_of(solver, x, right)
        difference.subtract(counts_of(solver, x, found))
        if found != right:
            step = (highest - worth(x, right, right)) / sum(n * n for n in difference.values())
            weights.update({k: sample_weight * min(cap, step) * n for k, n in difference.items()})
        history.append(weights.copy())
    return history


def loss(gold, classes):
    costs = COSTS[: len(gold)]
    return np.where(gold, -1, costs if gold.ndim == 2 else costs[:, 0])


@pytest.mark.parametrize(
    "solver",
    [
        Viterbi(),
        Enumeration(),
        IntervalScheduling(),
        MaximumBranching(),
        MaximumBranching(single_root=True),
        BestTwo(),
    ],
    ids=repr,
)
@pytest.mark.parametrize(("cap", "average"), [(100, False), (0.7, True)])
@settings(max_examples=6)
@given(seed=st.integers(0, 10_000))
def test_weights_equal_a_naive_miras(solver, cap, average, seed):
    random, lessons, y = np.random.default_rng(seed), [], []
    for sample_weight in (1, 0.5, 1, 2):
        x, outputs = problem(solver, random)
        output, right = outputs[random.integers(len(outputs)) if y else 5 % len(outputs)]
        lessons.append((x, outputs, right, sample_weight))  # output 5 of a chain has every label
        y.append(output)
    X, _, _, sample_weights = zip(*lessons, strict=True)
    mira = StructuredPerceptron(solver, update="mira", C=cap, margin=MARGIN, loss=loss)
    mira.set_params(max_iter=PASSES, average=average, shuffle=False).fit(X, y, sample_weights)
    found, history = (
        mira.state_features_ | mira.transition_features_,
        naive_mira(solver, lessons, cap),
    )
    for key in found.keys() | history[-1].keys():
        expected = np.mean([past[key] for past in history]) if average else history[-1][key]
        assert found.get(key, 0) == pytest.approx(expected, rel=1e-3, abs=1e-3), key


def test_one_step_makes_the_right_output_win_by_the_hamming_loss():
    mira = StructuredPerceptron(Enumeration(), update="mira", C=9, margin=5, max_iter=1)
    mira.fit([[{"a": 1}, {"b": 2}]], [0])
    assert mira.state_features_ == {("a", True): 1, ("b", True): -2}


def test_outputs_with_the_same_features_move_nothing():
    mira = StructuredPerceptron(Enumeration(), update="mira").fit([[{"a": 0.3}, {"a": 0.3}]], [1])
    assert mira.state_features_ == {}


@pytest.mark.parametrize(("name", "value"), [("margin", 0), ("C", 0), ("update", "pa")])
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        StructuredPerceptron(**{"update": "mira", name: value}).fit([[{"a": 1}]], [["P"]])
