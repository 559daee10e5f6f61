"""The CRF against enumeration, finite differences and SciPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import logsumexp, softmax
from sklearn.exceptions import ConvergenceWarning

from sklearn_quote import ChainCRF
from sklearn_quote.linear import _crf_objective
from sklearn_quote.linear._crf_kernels import (
    forward_backward,
    potentials_of,
    sum_residuals,
    sum_squared_values,
    transpose,
)
from sklearn_quote.linear._crf_objective import Objective
from sklearn_quote.linear._learner import Examples
from sklearn_quote.linear._rows import Rows, blank_weights
from sklearn_quote.solvers import Viterbi
from tests.brute_force import all_paths, path_total
from tests.toy_data import sentences

LABELS, NAMES = ["B", "I", "O"], ["a", "b", "size"]
Y = [["B", "I", "O"], ["O"], [], ["B", "B", "I"], ["O", "B"], ["B", "I"], ["O", "O"]]
SAMPLE_WEIGHTS = [1, 2, 3, 0.5, 1.5, 1, 0.25]
seeds = st.integers(0, 10_000)
each_allowed = pytest.mark.parametrize("allowed", [None, "bio"])


def tokens(seed):
    random = np.random.default_rng(seed)
    return [[{"ab"[n % 2]: 1, "size": random.normal()} for n in range(len(y))] for y in Y]


def counts_of(x, path):
    """Count a path's features by label, then its transitions, as one vector."""
    states, steps = np.zeros((3, 3)), np.zeros((4, 4))
    for token, label in zip(x, path, strict=True):
        states[:, label] += [token.get(name, 0) for name in NAMES]
    np.add.at(steps, ([-1, *path], [*path, -1]), 1 if path else 0)
    return np.append(states, steps)


def paths_of(x, allowed):
    spelt = {path: "O" + "".join(LABELS[n] for n in path) for path in all_paths(len(x), 3)}
    return [path for path, text in spelt.items() if not (allowed and "OI" in text)]


def enumerated_loss(X, allowed):
    """Return the negative log-likelihood as a function of the vector that `counts_of` fits."""
    rivals = [np.array([counts_of(x, path) for path in paths_of(x, allowed)]) for x in X]
    gold = [counts_of(x, [*map(LABELS.index, y)]) for x, y in zip(X, Y, strict=True)]

    def loss(vector):
        partitions = [np.logaddexp.reduce(each @ vector) for each in rivals]
        return (partitions - np.dot(gold, vector)) @ SAMPLE_WEIGHTS

    return loss


def vector_of(model):
    named = model.named_weights()
    return np.append(
        [named.get((n, label), 0) for n in NAMES for label in LABELS], model.transitions
    )


@each_allowed
@pytest.mark.parametrize("all_states", [False, True])
@settings(max_examples=4)
@given(seed=seeds)
def test_loss_equals_enumeration_and_gradient_finite_differences(allowed, all_states, seed):
    X = tokens(seed)
    objective = Objective(Examples.of(Viterbi(allowed), X, Y, SAMPLE_WEIGHTS), 1, all_states)
    point = (
        np.random.default_rng(seed).normal(size=len(objective.squared_values)).astype(np.float32)
    )
    loss, gradient = objective(point)
    expected = enumerated_loss(X, allowed)(vector_of(objective.model(point)))
    assert loss == pytest.approx(expected, rel=1e-5)
    steps = np.eye(len(point), dtype=np.float32) / 128  # wide enough for single precision
    slopes = [(objective(point + step)[0] - objective(point - step)[0]) * 64 for step in steps]
    assert gradient == pytest.approx(slopes, abs=2e-3)


@settings(max_examples=30)
@given(st.integers(1, 3), st.sampled_from([1, 2, 3, 8, 9]), st.sampled_from([1, 30]), seeds)
def test_forward_backward_equals_enumeration(n_tokens, n_labels, scale, seed):
    random = np.random.default_rng(seed)
    scores = scale * random.normal(size=(n_tokens, n_labels))
    transitions = scale * random.normal(size=(n_labels + 1,) * 2)
    transitions[1:-1][random.random((n_labels - 1, n_labels + 1)) < 0.3] = -np.inf
    paths = all_paths(n_tokens, n_labels)
    totals = [path_total(path, scores, transitions) for path in paths]
    marginals, steps = np.zeros_like(scores), np.zeros_like(transitions)
    for path, share in zip(paths, softmax(totals), strict=True):
        marginals[range(n_tokens), path] += share
        np.add.at(steps, ([-1, *path], [*path, -1]), 2 * share)
    potentials = potentials_of(transitions)
    pairs = np.zeros_like(potentials[0])
    found = forward_backward(scores, *potentials, 2.0, pairs)
    assert found == pytest.approx(logsumexp(totals), abs=1e-4)
    assert scores == pytest.approx(marginals, abs=1e-4)
    assert (pairs * potentials[0])[: len(steps), : len(steps)] == pytest.approx(steps, abs=1e-4)


@each_allowed
def test_marginals_and_k_best_equal_enumeration(allowed):
    crf, X = ChainCRF(allowed=allowed).fit(tokens(0), Y, SAMPLE_WEIGHTS), tokens(1)
    answers = crf.predict_proba(X), crf.predict_marginals(X), crf.predict_k_best(X, 4)
    for x, array, dicts, best in zip(X, *answers, strict=True):
        paths = paths_of(x, allowed)
        totals = [counts_of(x, path) @ vector_of(crf.model_) for path in paths]
        expected = np.zeros((len(x), 3))
        for path, share in zip(paths, softmax(totals), strict=True):
            expected[range(len(x)), list(path)] += share
        assert array == pytest.approx(expected, abs=1e-5)
        assert dicts == [dict(zip(LABELS, row, strict=True)) for row in array]
        assert [total for _, total in best] == pytest.approx(sorted(totals)[::-1][:4], abs=1e-5)


@each_allowed
@pytest.mark.parametrize(("c1", "c2"), [(0, 0.3), (0.4, 0.05), (0.4, 0)])
def test_the_optimum_is_scipys_and_l1_makes_zeros(allowed, c1, c2):
    X = tokens(0)
    loss = enumerated_loss(X, allowed)

    def penalized(halves):
        # As a positive less a negative half, the L1 penalty is smooth.
        vector = halves[:25] - halves[25:]
        return loss(vector) + c1 * halves.sum() + c2 * vector @ vector

    best = minimize(penalized, np.zeros(50), method="L-BFGS-B", bounds=[(0, None)] * 50)
    crf = ChainCRF(c1=c1, c2=c2, tol=0, max_iter=300, all_possible_states=True, allowed=allowed)
    found = vector_of(crf.fit(X, Y, SAMPLE_WEIGHTS).model_)
    assert crf.loss_curve_ == sorted(crf.loss_curve_, reverse=True)
    assert crf.loss_curve_[-1] == pytest.approx(best.fun, rel=1e-4)
    assert (len(crf.state_features_) < 9) == (c1 > 0)
    if c2:  # without it, several vectors are equally good
        assert found == pytest.approx(best.x[:25] - best.x[25:], abs=0.02)


def test_a_penalty_that_leaves_no_weight_still_predicts():
    crf = ChainCRF(c1=1000).fit(tokens(0), Y)
    assert crf.state_features_ == crf.transition_features_ == {}
    assert crf.predict_proba(tokens(0))[0] == pytest.approx(np.full((3, 3), 1 / 3))


def test_a_sequence_of_100_000_tokens_stays_finite():
    X, y = sentences([100_000])
    crf = ChainCRF(max_iter=5).fit(X, y)
    assert crf.loss_curve_[0] == pytest.approx(100_000 * np.log(3))
    assert 0 < crf.loss_curve_[-1] < crf.loss_curve_[0] / 2
    [marginals] = crf.predict_proba(X)
    assert np.allclose(marginals.sum(axis=1), 1)
    assert crf.classes_[marginals.argmax(axis=1)].tolist() == y[0]


@pytest.mark.parametrize("c1", [0, 0.1])
def test_threads_do_not_change_the_model(monkeypatch, c1):
    X, y = sentences([3, 0, 7, 5, 1] * 8)
    whole = ChainCRF(c1=c1, max_iter=4).fit(X, y)
    monkeypatch.setattr(_crf_objective, "WORK_PER_TASK", 50)
    objective = Objective(Examples.of(Viterbi(), X, y, None), 1, False)
    assert min(len(objective.sample_tasks), len(objective.feature_tasks)) > 3
    one, *others = (ChainCRF(c1=c1, max_iter=4, n_jobs=n).fit(X, y) for n in (1, 2, 3, -1))
    assert one.loss_curve_ == pytest.approx(whole.loss_curve_, rel=1e-4)
    for other in others:
        assert other.state_features_ == one.state_features_
        assert other.transition_features_ == one.transition_features_


@settings(max_examples=20)
@given(st.sampled_from([1, 5, 600]), st.sampled_from([1, 3, 25]), st.booleans(), seeds)
def test_the_sums_by_feature_equal_scipys(n_features, n_labels, is_weighted, seed):
    random = np.random.default_rng(seed)
    dense = random.integers(0, 4 if is_weighted else 2, (6, n_features)).astype(np.float32)
    matrix, flipped = csr_array(dense), csr_array(dense.T)
    values = matrix.data if is_weighted else matrix.data[:0]
    rows = Rows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), values)
    columns = transpose(rows, n_features)
    assert columns.offsets.tolist() == flipped.indptr.tolist()
    assert columns.features.tolist() == flipped.indices.tolist()
    assert columns.values.tolist() == (flipped.data.tolist() if is_weighted else [])

    residuals, start = blank_weights(6, n_labels), int(random.integers(n_features)) // 4
    residuals[1:7] = random.integers(-3, 4, (6, n_labels))
    pairs = np.flatnonzero(random.random(n_features * n_labels) < 0.5)
    pairs = pairs[pairs >= start * n_labels]
    out = np.full(len(pairs), np.nan, dtype=np.float32)
    sum_residuals(
        columns, start, n_features, np.arange(1, 7, dtype=np.int32), residuals, pairs, out
    )
    assert out.tolist() == (flipped @ residuals[1:7]).ravel()[pairs].tolist()

    gold, mass = random.integers(n_labels, size=6), np.zeros((n_features, n_labels), np.float32)
    sum_squared_values(rows, gold.astype(np.int32), np.arange(6.0), mass)
    assert mass.tolist() == (flipped**2 * np.arange(6) @ np.eye(n_labels)[gold]).tolist()


@pytest.mark.parametrize("name", ["c1", "c2", "tol", "max_iter", "min_count", "allowed"])
def test_a_bad_parameter_is_named(name):
    with pytest.raises(ValueError, match=name):
        ChainCRF(**{name: -1}).fit(tokens(0), Y)


@pytest.mark.parametrize(
    ("scale", "max_iter", "message"),
    [(1, 2, "not converged at max_iter=2"), (1e9, 100, "stalled"), (1e15, 100, "stalled after 0")],
)
def test_stopping_short_of_the_optimum_gives_a_warning(scale, max_iter, message):
    X, y = sentences([3, 5, 2, 4] * 3)
    random = np.random.default_rng(0)
    X = [[token | {"a": scale * random.random(), "b": scale} for token in x] for x in X]
    with pytest.warns(ConvergenceWarning, match=message):
        ChainCRF(max_iter=max_iter).fit(X, y)
