"""Features whose value is a vector."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import sklearn_quote as sq
from sklearn_quote._core.table import Table
from sklearn_quote.inspection import explain
from sklearn_quote.linear._crf_objective import Objective
from sklearn_quote.linear._dense import (
    add_dense_scores,
    dense_rows,
    fit_scaler,
    sum_dense_residuals,
)
from sklearn_quote.linear._learner import Examples
from sklearn_quote.linear._rows import blank_weights
from sklearn_quote.solvers import IntervalScheduling, Viterbi

LEARNERS = {
    "perceptron": sq.StructuredPerceptron(),
    "mira": sq.StructuredPerceptron(update="mira"),
    "crf": sq.ChainCRF(),
    "classifier": sq.TokenClassifier(),
    "pipeline": make_pipeline(sq.TokenFeatures(), sq.EntropyGuidedFeatures(), sq.ChainCRF()),
}
each_learner = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


def clusters(seed, convert=lambda vector: vector, n_samples=60):
    """Tokens whose label only their vector tells."""
    random, centres = np.random.default_rng(seed), 3 * np.eye(3, 7)
    y = [random.integers(3, size=random.integers(1, 7)).tolist() for _ in range(n_samples)]
    X = [
        [{"word": "x", "v": convert(centres[label] + random.normal(0, 0.5, 7))} for label in labels]
        for labels in y
    ]
    return X, y


@each_learner
@pytest.mark.parametrize(
    "convert",
    [
        lambda v: v,
        lambda v: v.tolist(),
        lambda v: tuple(v.astype(np.float32)),
        pd.Series,
        lambda v: v * 1e-9,
        lambda v: v * 1e9,
        lambda v: v + 1e4,
        lambda v: v * 10.0 ** np.arange(-6, 8, 2),
    ],
    ids=["array", "list", "tuple", "series", "tiny", "huge", "shifted", "uneven"],
)
def test_a_vector_is_learned_whatever_its_form_and_scale(learner, convert):
    assert clone(learner).fit(*clusters(0, convert)).score(*clusters(1, convert)) > 0.97


@each_learner
def test_vectors_may_be_nested_in_frames_or_missing(learner):
    (X, y), (new, _) = clusters(0), clusters(1, n_samples=5)
    expected = clone(learner).fit(X, y).predict(new).tolist()
    for form in (pd.DataFrame, lambda x: [{"word": "x", "in": {"v": t["v"]}} for t in x]):
        fitted = clone(learner).fit(list(map(form, X)), y)
        assert fitted.predict(list(map(form, new))).tolist() == expected
    X[0][0]["v"] = None
    del X[1][0]["v"]
    assert clone(learner).fit(X, y).score(X[2:], y[2:]) > 0.97


@each_learner
@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([1.0, 2.0], "needs a vector of 7 numbers"),
        (0.5, "needs a vector of 7 numbers"),
        (np.full(7, np.nan), "has NaN"),
        (np.full(7, 1e40), "has NaN, or a number past"),
        (np.ones((7, 1)), "is not a vector"),
        ([1.0, None], "is not a vector"),
    ],
)
def test_a_bad_vector_is_named(learner, value, message):
    X, y = clusters(0)
    X[3][0]["v"] = value
    with pytest.raises(ValueError, match=f"sample 3: .*{message}"):
        clone(learner).fit(X, y)


@each_learner
def test_another_length_than_in_fit_is_refused(learner):
    with pytest.raises(ValueError, match="'v' have 3 numbers, and had 7 in fit"):
        clone(learner).fit(*clusters(0)).predict(clusters(0, lambda v: v[:3])[0])
    with pytest.raises(ValueError, match="'v' holds no vectors"):
        clone(learner).fit(*clusters(0)).predict(clusters(0, lambda v: v[0])[0])


def test_a_threshold_away_from_the_mean_is_learned():
    X = [[{"start": 0, "end": 1, "v": [float(n)]}] for n in range(40)]
    y = [[0] * (n >= 32) for n in range(40)]
    chooser = sq.StructuredPerceptron(IntervalScheduling(), max_iter=50).fit(X, y)
    assert chooser.predict([X[25], X[39]]).tolist() == [[], [0]]


def test_a_saved_perceptron_goes_on_with_the_same_scaling(tmp_path):
    (X, y), whole = clusters(0), sq.StructuredPerceptron(max_iter=2, shuffle=False)
    sq.save_model(clone(whole).partial_fit(X, y), tmp_path / "half.model")
    resumed = sq.load_model(tmp_path / "half.model").partial_fit(X, y)
    assert resumed.state_features_ == pytest.approx(whole.fit(X, y).state_features_, abs=1e-4)
    scaler = resumed.model_.features.scalers["v"]
    resumed.partial_fit(*clusters(1, lambda v: 5 * v))
    assert resumed.model_.features.scalers["v"].tolist() == scaler.tolist()


@each_learner
def test_a_dimension_explains_its_label(learner):
    fitted = clone(learner).fit(*clusters(0))
    [reasons] = explain(fitted, [{"word": "x", "v": 3 * np.eye(7)[2]}], 0).values()
    assert reasons[0][0] == "v[2]"


def test_rules_cannot_use_a_vector_and_say_so():
    with pytest.warns(UserWarning, match="'v' is ignored"):
        sq.ETLTagger().fit(*clusters(0))
    with pytest.raises(ValueError, match="'v'"):
        sq.TBLTagger(["v[0]"]).fit(*clusters(0))


@given(st.integers(0, 10_000), st.sampled_from([1, 2, 7, 35]), st.sampled_from([1, 3, 8, 9, 25]))
def test_the_kernels_equal_matrix_products(seed, n_rows, n_labels):
    random, widths = np.random.default_rng(seed), {"a": 131, "b": 1}
    rows = [
        {key: random.normal(3, 2, width) for key, width in widths.items() if random.random() < 0.8}
        for _ in range(n_rows)
    ]
    rows[0] = {key: random.normal(size=width) for key, width in widths.items()}
    table = Table.of([rows])
    scalers = {key: fit_scaler(table.vectors, key) for key in widths}
    matrix = np.array(
        [
            np.concatenate(
                [(row.get(key, mean) - mean) * factor for key, (mean, factor) in scalers.items()]
            )
            for row in rows
        ]
    )
    assert matrix.sum(axis=0) == pytest.approx(0, abs=0.01)

    features, slots = (
        random.integers(-1, 6, size=132, dtype=np.int32),
        random.integers(7, size=6, dtype=np.int32),
    )
    dense, weights = dense_rows(table, scalers, features), blank_weights(6, n_labels)
    weights[1:7] = random.normal(size=(6, n_labels))
    start = int(random.integers(n_rows))
    scores = np.ones((n_rows - start, n_labels))
    add_dense_scores(dense, start, slots, weights, scores, start + len(scores))
    used = weights[np.where(features < 0, 0, slots[features])]
    assert scores == pytest.approx(1 + matrix[start:] @ used, abs=0.01)

    residuals = random.normal(size=(n_rows, n_labels)).astype(np.float32)
    sums = sum_dense_residuals(dense, start, n_rows, residuals)
    assert sums == pytest.approx(residuals[start:].T @ matrix[start:], abs=0.01)


def test_an_update_equals_that_of_the_same_numbers_as_single_features():
    X, y = clusters(0, n_samples=20)
    fitted = sq.StructuredPerceptron(margin=3, max_iter=2).fit(X, y)
    mean, factor = fitted.model_.features.scalers["v"]
    spelled = [
        [
            {"word": "x", "v": True}
            | {f"v[{n}]": z for n, z in enumerate((token["v"] - mean) * factor)}
            for token in x
        ]
        for x in X
    ]
    expected = sq.StructuredPerceptron(margin=3, max_iter=2).fit(spelled, y).state_features_
    assert fitted.state_features_ == pytest.approx(expected, abs=1e-3)


def test_the_crfs_gradient_equals_finite_differences():
    objective = Objective(Examples.of(Viterbi(), *clusters(0, n_samples=3), None), 1, False)
    point = np.random.default_rng(0).normal(size=len(objective.squared_values)).astype(np.float32)
    steps = np.eye(len(point), dtype=np.float32) / 128
    slopes = [(objective(point + step)[0] - objective(point - step)[0]) * 64 for step in steps]
    assert objective(point)[1] == pytest.approx(slopes, abs=5e-3)
