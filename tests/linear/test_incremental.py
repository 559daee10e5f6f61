"""partial_fit, warm_start and early stopping."""

import numpy as np
import pytest
from sklearn.base import clone

from sklearn_quote import StructuredPerceptron, load_model, save_model
from sklearn_quote.linear._learner import Examples
from sklearn_quote.solvers import Enumeration, IntervalScheduling, MaximumBranching, Viterbi
from tests.toy_data import arc_tables, choices, intervals, sentences

SIZES = [3, 5, 0, 4, 2, 6]


def noise(n_samples):
    random = np.random.default_rng(0)
    X = [[{"word": word} for word in row] for row in random.choice([*"abcdefgh"], (n_samples, 4))]
    return X, random.choice([*"PQR"], (n_samples, 4)).tolist()


def in_order(solver=None, **parameters):
    return StructuredPerceptron(solver, shuffle=False, **parameters)


def assert_same_weights(first, second):
    found, expected = (it.state_features_ | it.transition_features_ for it in (first, second))
    assert expected
    for key in found.keys() | expected.keys():
        assert found.get(key, 0) == pytest.approx(expected.get(key, 0), abs=1e-4), key


@pytest.mark.parametrize(
    "parameters", [{}, {"average": False}, {"update": "mira"}], ids=["average", "last", "mira"]
)
@pytest.mark.parametrize(
    ("solver", "data"),
    [
        (Viterbi(), noise(6)),
        (Viterbi("bio"), sentences(SIZES)),
        (Enumeration(), choices(SIZES)),
        (IntervalScheduling(), intervals(SIZES)),
        (MaximumBranching(), arc_tables(SIZES)),
    ],
    ids=["noise", "bio", "choices", "intervals", "trees"],
)
def test_partial_fit_n_times_equals_fit_with_n_passes(solver, data, parameters):
    stepwise = in_order(solver, **parameters)
    for _ in range(5):
        stepwise.partial_fit(*data)
    assert_same_weights(stepwise, in_order(solver, max_iter=5, **parameters).fit(*data))


def test_batches_with_new_features_equal_one_pass_over_all():
    X, y = noise(8)
    stepwise = in_order(margin=2)
    for x, labels in zip(X, y, strict=True):
        stepwise.partial_fit([x], [labels], classes=["R", "Q", "P"])
    assert_same_weights(stepwise, in_order(margin=2, max_iter=1).fit(X, y))


def test_a_new_label_leaves_the_old_weights_with_their_labels():
    tagger = in_order(average=False).fit([[{"w": "m"}, {"w": "z"}]], [["M", "Z"]])
    states, step = tagger.state_features_, tagger.transition_features_["M", "Z"]
    for _ in range(5):
        tagger.partial_fit([[{"w": "a"}]], [["A"]])
    assert tagger.classes_.tolist() == ["A", "M", "Z"]
    assert states.items() < tagger.state_features_.items()
    assert tagger.transition_features_["M", "Z"] == step
    assert tagger.predict([[{"w": "a"}]])[0] == ["A"]


def test_a_saved_model_goes_on_learning(tmp_path):
    save_model(in_order(max_iter=2).fit(*noise(6)), tmp_path / "it.model")
    resumed = load_model(tmp_path / "it.model").partial_fit(*noise(6))
    assert_same_weights(resumed, in_order(max_iter=3).fit(*noise(6)))


@pytest.mark.parametrize(("warm_start", "passes"), [(True, 6), (False, 3)])
def test_only_a_warm_start_goes_on_from_the_last_fit(warm_start, passes):
    twice = in_order(max_iter=3, warm_start=warm_start).fit(*noise(6)).fit(*noise(6))
    assert_same_weights(twice, in_order(max_iter=passes).fit(*noise(6)))


def test_early_stopping_waits_and_then_keeps_the_best_pass(monkeypatch):
    scores = [0.2, 0.1, 0.6, 0.6, 0.5]
    script = iter(scores + scores)
    monkeypatch.setattr(Examples, "score", lambda *_: next(script))
    stopped = StructuredPerceptron(early_stopping=True, n_iter_no_change=2).fit(*noise(30))
    assert (stopped.n_iter_, stopped.validation_scores_) == (5, scores)
    assert_same_weights(stopped, clone(stopped).set_params(max_iter=3).fit(*noise(30)))


def test_held_out_samples_are_scored_and_not_learned():
    X, y = [[{f"own{n}": 1}] for n in range(20)], [["PQ"[n % 2]] for n in range(20)]
    tagger = StructuredPerceptron(early_stopping=True, validation_fraction=0.25, margin=99)
    learned = {name for name, _ in tagger.fit(X, y).state_features_}
    held = [n for n in range(20) if f"own{n}" not in learned]
    assert len(held) == 5
    score = tagger.score([X[n] for n in held], [y[n] for n in held])
    assert max(tagger.validation_scores_) == score


def test_early_stopping_needs_two_samples():
    with pytest.raises(ValueError, match="hold out"):
        StructuredPerceptron(early_stopping=True).fit(*noise(1))
