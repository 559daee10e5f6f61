from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from sklearn_quote import StructuredPerceptron, TokenFeatures
from sklearn_quote._core.table import Table
from sklearn_quote.solvers import Enumeration, IntervalScheduling, Solver, Viterbi
from tests.toy_data import choices, intervals, sentences

SIZES = [3, 1, 5, 0, 4, 2, 6, 3]
X, y = sentences(SIZES)


def weights_of(perceptron):
    model = perceptron.model_
    return dict(zip(model.features.names(), model.weights.tolist(), strict=True))


@pytest.mark.parametrize(
    ("solver", "make"),
    [(Viterbi(), sentences), (Enumeration(), choices), (IntervalScheduling(), intervals)],
)
def test_training_stops_once_separable_data_is_learned(solver, make):
    X, y = make(SIZES)
    perceptron = StructuredPerceptron(solver, max_iter=100).fit(X, y)
    assert 1 < perceptron.n_iter_ == len(perceptron.mistakes_) < 100
    assert perceptron.mistakes_.index(0) == perceptron.n_iter_ - 1
    assert perceptron.predict(X).tolist() == y
    assert perceptron.score(X, y) == 1


def test_training_on_contradictions_stops_at_max_iter():
    perceptron = StructuredPerceptron(max_iter=7).fit([["a"], ["a"]], [["P"], ["Q"]])
    assert perceptron.n_iter_ == 7
    assert min(perceptron.mistakes_) > 0


@pytest.mark.parametrize("verbose", [False, True])
def test_progress_goes_to_standard_error_on_request(capsys, verbose):
    StructuredPerceptron(verbose=verbose).fit(X, y)
    out, err = capsys.readouterr()
    assert out == ""
    assert "Training" in err if verbose else err == ""


def test_the_seed_decides_the_order():
    first, second = (StructuredPerceptron(random_state=seed).fit(X, y) for seed in (1, 2))
    assert weights_of(first) != weights_of(second)


def test_a_sample_of_weight_zero_leaves_no_trace():
    odd = [{"word": "odd", "size": 40.0}]
    weighted = StructuredPerceptron().fit([odd, *X], [["ODD"], *y], [0] + [1] * len(X))
    assert weights_of(weighted) == weights_of(StructuredPerceptron().fit(X, y))


def test_the_automatic_margin_is_the_mean_squared_norm():
    given = StructuredPerceptron(margin=2).fit(X, y)
    assert weights_of(StructuredPerceptron().fit(X, y)) == weights_of(given)


def test_data_frames_give_the_model_of_their_dicts():
    framed = StructuredPerceptron().fit([pd.DataFrame(x) for x in X], pd.Series(y))
    assert weights_of(framed) == weights_of(StructuredPerceptron().fit(X, y))


@pytest.mark.parametrize("min_count", [1, 3])
def test_computed_features_give_the_model_of_their_dicts(min_count):
    table = TokenFeatures().transform(X)
    computed = StructuredPerceptron(min_count=min_count).fit(table, y)
    spelled = StructuredPerceptron(min_count=min_count).fit(list(table), y)
    assert weights_of(computed) == weights_of(spelled)
    np.testing.assert_allclose(
        computed.model_.scores(Table.of(list(table))), spelled.model_.scores(table), atol=1e-4
    )


def test_a_given_and_a_computed_feature_of_one_name_share_a_weight():
    X = [[{"word": "Ana", "shape": "x"}, {"word": "ran", "shape": "Xx"}]]
    table = TokenFeatures(columns=[]).transform(X)
    perceptron = StructuredPerceptron().fit(table, [["N", "V"]])
    assert perceptron.model_.features.names().count("shape=x") == 1
    assert weights_of(perceptron)["shape=x"] == [0, 0]


def test_min_count_drops_rare_features():
    perceptron = StructuredPerceptron(min_count=2).fit([["a", "b", "a"]], [["P", "Q", "P"]])
    assert list(weights_of(perceptron)) == ["word=a"]


def test_score_weighs_tokens_by_sample_and_counts_an_unseen_label_as_wrong():
    perceptron = StructuredPerceptron().fit([["a"], ["b"]], [[1], [2]])
    assert perceptron.score([["a"], ["b"]], [[1], [9]], sample_weight=[3, 1]) == 0.75


def test_a_compact_model_keeps_the_strongest_features_and_the_decisions():
    table = TokenFeatures().transform(X)
    model = StructuredPerceptron().fit(table, y).model_
    small = model.compact(40)
    assert len(small.features) == 40 < len(model.features)
    assert (small.scores(table).argmax(axis=1) == model.scores(table).argmax(axis=1)).all()


class TopWords(Solver):
    """All four duties: a sample is a string, and y is its two best words."""

    layout_keys = ("place",)

    def parts(self, x):
        return [{"word": word, "place": 10 * n} for n, word in enumerate(x.split())]

    def encode(self, y, layout):
        return [place // 10 for place in y]

    def argmax(self, scores, layout):
        return np.argsort(-scores)[:2]

    def decode(self, chosen, layout):
        return layout[chosen, 0].tolist()


def test_a_solver_may_define_its_own_samples_and_outputs():
    perceptron = StructuredPerceptron(TopWords()).fit(["a X b Y", "Y X c"], [[10, 30], [0, 10]])
    assert perceptron.predict(["b a Y c X", ""]).tolist() == [[20, 40], []]
    assert "place" not in weights_of(perceptron)


SPAN = {"start": 0, "end": 2}


@pytest.mark.parametrize(
    ("solver", "x", "output", "message"),
    [
        (Enumeration(), [{}], -1, "no part -1"),
        (Enumeration(), [{}], 0.5, "integer"),
        (IntervalScheduling(), [SPAN, SPAN], [0, 1], "overlap"),
        (IntervalScheduling(), [{"start": 0}], [], "needs a number under 'end'"),
        (IntervalScheduling(), [{"start": "0", "end": 1}], [], "needs a number under 'start'"),
        (IntervalScheduling(), [{"start": 2, "end": 1}], [], "start before it ends"),
        (Viterbi(), ["a", "b"], "PQ", "must be a list"),
    ],
)
def test_a_bad_sample_is_named(solver, x, output, message):
    empty = -1 if isinstance(solver, Enumeration) else []
    with pytest.raises(ValueError, match=f"sample 1: .*{message}"):
        StructuredPerceptron(solver).fit([[], x], [empty, output])


@pytest.mark.parametrize(
    "parameters",
    [
        {"solver": Viterbi},
        {"max_iter": 0},
        {"margin": -1},
        {"margin": "wide"},
        {"min_count": 1.5},
        {"loss": "hamming"},
        {"loss": lambda gold, classes: 1.0},
    ],
    ids=lambda parameters: next(iter(parameters)),
)
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=f"{next(iter(parameters))} must"):
        StructuredPerceptron(**parameters).fit(X, y)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1], "shape"),
        ([1, -1], "sample 1"),
        ([np.nan, 1], "sample 0"),
        ([0, 0], "nothing to learn"),
    ],
)
def test_bad_sample_weights_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        StructuredPerceptron().fit(X[:2], y[:2], weights)


def test_another_kind_of_solver_after_fit_is_refused():
    perceptron = StructuredPerceptron().fit(X, y).set_params(solver=Enumeration())
    with pytest.raises(ValueError, match="not fitted for Enumeration"):
        perceptron.predict(X)


@pytest.mark.parametrize("number", [lambda n: n / 8, lambda n: Fraction(n, 7), np.float32])
def test_fractional_intervals_overlap_as_they_are_given(number):
    X = [[{"start": number(a), "end": number(b), "x": "x"} for a, b in ((0, 3), (2, 4), (3, 5))]]
    assert StructuredPerceptron(IntervalScheduling()).fit(X, [[0, 2]]).predict(X)[0] == [0, 2]
    with pytest.raises(ValueError, match="overlap"):
        StructuredPerceptron(IntervalScheduling()).fit(X, [[0, 1]])


def test_a_model_with_only_sparse_keys_notices_that_none_is_known():
    X, y = [[["word:Ana"], ["word:left"]]], [["NAME", "VERB"]]
    with pytest.warns(UserWarning, match="X lacks 'word:Ana'"):
        StructuredPerceptron().fit(X, y).predict([[{"word": "Ana"}]])


def test_partial_fit_says_that_it_cannot_stop_early():
    with pytest.warns(UserWarning, match="early_stopping is ignored"):
        StructuredPerceptron(early_stopping=True).partial_fit([["Ana"]], [["NAME"]])
