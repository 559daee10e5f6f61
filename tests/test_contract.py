"""What scikit-learn's users expect of every estimator. The entries are in contract_cases.py."""

import pickle
from copy import deepcopy
from functools import cache
from inspect import isclass

import numpy as np
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score, learning_curve
from sklearn.utils import estimator_checks
from sklearn.utils.validation import check_is_fitted

import sklearn_quote
from sklearn_quote import EntropyGuidedTemplates, TBLTagger, load_model, save_model
from tests.contract_cases import CASES

SIZES = {
    "ragged": [3, 1, 5, 2, 4, 6, 2, 5, 3],
    "equal-length": [3] * 9,
    "some-empty": [4, 0, 3, 0, 5, 2, 3, 4, 0],
}
# The other public checks feed matrices to the estimator.
SKLEARN_CHECKS = [
    "check_do_not_raise_errors_in_init_or_set_params",
    "check_estimator_cloneable",
    "check_estimator_repr",
    "check_estimator_tags_renamed",
    "check_get_params_invariance",
    "check_mixin_order",
    "check_no_attributes_set_in_init",
    "check_parameters_default_constructible",
    "check_set_params",
    "check_valid_tag_types",
]
each_shape = pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)


@pytest.fixture(params=[pytest.param(name, marks=case.marks) for name, case in CASES.items()])
def name(request):
    return request.param


@pytest.fixture
def case(name):
    return CASES[name]


@pytest.fixture
def fitted(name):
    """The estimator after `fit`, shared between tests, which must leave it as it is."""
    return _fit_once(name)


@cache
def _fit_once(name):
    return CASES[name].new().fit(*training_data(CASES[name]))


def training_data(case):
    return case.task.make(SIZES["ragged"])


def outputs(estimator, X):
    if isinstance(estimator, EntropyGuidedTemplates):
        check_is_fitted(estimator)
        estimator = TBLTagger(estimator.templates_).fit(*training_data(CASES["entropy-templates"]))
    method = estimator.predict if hasattr(estimator, "predict") else estimator.transform
    return [as_plain(sample) for sample in method(X)]


def as_plain(sample):
    """Turn the vectors of a sample's dicts into lists, so that `==` compares samples."""
    if not (isinstance(sample, list) and sample and isinstance(sample[0], dict)):
        return sample
    return [{key: np.asarray(value).tolist() for key, value in part.items()} for part in sample]


def new_outputs(case, estimator):
    return outputs(estimator, case.task.make(SIZES["some-empty"], seed=1)[0])


def settings_of(estimator):
    return {key: repr(value) for key, value in estimator.get_params().items()}


def saved_bytes(estimator, folder):
    save_model(estimator, folder / "saved.model")
    return (folder / "saved.model").read_bytes()


def test_every_public_estimator_has_an_entry():
    public = [getattr(sklearn_quote, name) for name in sklearn_quote.__all__]
    estimators = {each for each in public if isclass(each) and issubclass(each, BaseEstimator)}
    assert estimators == {type(case.estimator) for case in CASES.values()}


@pytest.mark.parametrize("check", SKLEARN_CHECKS)
def test_scikit_learns_own_checks(case, check):
    getattr(estimator_checks, check)(type(case.estimator).__name__, case.new())


def test_parameters_can_be_set_read_and_shown(case):
    estimator = case.new()
    assert repr(estimator).startswith(f"{type(estimator).__name__}(")
    for key, values in case.grid.items():
        shown = set()
        for value in values:
            assert estimator.set_params(**{key: value}) is estimator
            assert clone(estimator).get_params()[key] == value
            shown.add(repr(estimator))
        assert len(shown) == len(values)
    with pytest.raises(ValueError, match="no_such_parameter"):
        estimator.set_params(no_such_parameter=1)


def test_a_clone_has_the_parameters_but_not_the_fit(case, fitted):
    twin = clone(fitted)
    assert settings_of(twin) == settings_of(fitted)
    if case.needs_fit:
        with pytest.raises(NotFittedError):
            new_outputs(case, twin)
    else:
        assert new_outputs(case, twin) == new_outputs(case, case.new())


def test_fit_changes_neither_parameters_nor_input(case):
    estimator, data = case.new(), training_data(case)
    parameters, before = estimator.get_params(deep=False), deepcopy(data)
    pickled = pickle.dumps(parameters)
    assert estimator.fit(*data) is estimator
    outputs(estimator, data[0])
    assert data == before
    assert all(getattr(estimator, key) is value for key, value in parameters.items())
    assert pickle.dumps(parameters) == pickled


def test_the_same_seed_gives_the_same_model_whatever_was_fitted_before(case, tmp_path):
    first, second = case.new(), case.new()
    if "random_state" in first.get_params():
        first.set_params(random_state=7)
        second.set_params(random_state=7)
    second.fit(*case.task.make([2, 4, 3], seed=2))
    first.fit(*training_data(case))
    second.fit(*training_data(case))
    if case.fits_model_file:
        assert saved_bytes(first, tmp_path) == saved_bytes(second, tmp_path)
    else:
        assert pickle.dumps(first) == pickle.dumps(second)


def test_pickling(case, fitted):
    assert new_outputs(case, pickle.loads(pickle.dumps(fitted))) == new_outputs(case, fitted)


def test_model_file(case, fitted, tmp_path):
    if not case.fits_model_file:
        with pytest.raises(ValueError, match=r"cannot hold a fitted .* pickle"):
            save_model(fitted, tmp_path / "it.model")
        assert not list(tmp_path.iterdir())
        return
    save_model(fitted, tmp_path / "it.model")
    loaded = load_model(tmp_path / "it.model")
    assert settings_of(loaded) == settings_of(fitted)
    assert new_outputs(case, loaded) == new_outputs(case, fitted)


@each_shape
def test_a_samples_output_does_not_depend_on_its_batch(case, fitted, sizes):
    X, _ = case.task.make(sizes, seed=1)
    assert [outputs(fitted, [x])[0] for x in X] == outputs(fitted, X)
    assert outputs(fitted, []) == []


def test_a_pipeline_predicts_as_its_steps_do_and_beats_chance(case, fitted):
    pipeline = case.pipeline().fit(*training_data(case))
    assert new_outputs(case, pipeline["it"]) == new_outputs(case, fitted)
    X, y = case.task.make(SIZES["some-empty"], seed=1)
    assert pipeline.predict(X).shape == (len(X),)
    assert 0.5 < pipeline.score(X, y) <= 1


def test_a_single_sample_and_an_empty_one(case):
    X, y = case.task.make([6])
    predictor = case.predictor().fit(X, y)
    assert predictor.predict(X).shape == (1,)
    assert 0 <= predictor.score(X, y) <= 1
    X, y = case.task.make([0])
    assert predictor.predict(X).tolist() == y


@each_shape
def test_cross_validation_scores_and_predicts(case, sizes):
    X, y = case.task.make(sizes)
    scores = cross_val_score(case.predictor(), X, y, cv=3, error_score="raise")
    predicted = cross_val_predict(case.predictor(), X, y, cv=3)
    assert predicted.shape == (len(X),)
    first_fold = case.predictor().fit(X[3:], y[3:])
    assert scores[0] == first_fold.score(X[:3], y[:3])
    assert predicted[:3].tolist() == first_fold.predict(X[:3]).tolist()


@each_shape
def test_grid_search_in_two_processes(case, sizes):
    X, y = case.task.make(sizes)
    grid = case.pipeline_grid()
    search = GridSearchCV(case.pipeline(), grid, cv=2, n_jobs=2, error_score="raise").fit(X, y)
    assert 0 < search.best_score_ <= 1
    assert search.predict(X).shape == (len(X),)


@each_shape
def test_learning_curve(case, sizes):
    X, y = case.task.make(sizes)
    fold = [(np.arange(6), np.arange(6, 9))]
    _, *scores = learning_curve(
        case.predictor(), X, y, train_sizes=[3, 6], cv=fold, error_score="raise"
    )
    assert np.shape(scores) == (2, 2, 1)
    assert 0 <= np.min(scores) <= np.max(scores) <= 1


@pytest.mark.parametrize("method", ["fit", "score"])
def test_a_y_that_does_not_match_is_named(case, fitted, method):
    X, y = training_data(case)
    predictor = case.predictor()
    if method == "score":
        predictor = predictor.fit(X, y) if case.is_transformer else fitted
    with pytest.raises(ValueError, match=rf"sample {len(y) - 1}\b"):
        getattr(predictor, method)(X, y[:-1])
    y[2] = case.task.misfit(X[2])
    with pytest.raises(ValueError, match=r"sample 2\b"):
        getattr(predictor, method)(X, y)


def test_an_x_that_is_no_sample_is_named(case, fitted):
    X, _ = training_data(case)
    with pytest.raises(ValueError, match=r"sample 1\b"):
        outputs(fitted, [X[0], None])
