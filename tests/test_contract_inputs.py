"""What users pass to estimators is used, or named in a warning or an error: never dropped."""

import inspect
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import sklearn_quote as sq
from sklearn_quote.solvers import Viterbi
from tests.contract_cases import CASES, PARSING, QUOTING, TAGGING

SIZES = [3, 1, 5, 2, 4, 6, 2, 5, 3]


def cases(is_wanted):
    wanted = [pytest.param(c, id=name, marks=c.marks) for name, c in CASES.items() if is_wanted(c)]
    return pytest.mark.parametrize("case", wanted)


def takes_weights(case):
    return "sample_weight" in inspect.signature(case.estimator.fit).parameters


def learner_of(case):
    names = case.estimator.get_params(deep=False).keys() & {"perceptron", "learner"}
    return names.pop() if names else None


taggers = cases(lambda case: case.task is TAGGING)
transformers = cases(lambda case: case.is_transformer and not case.is_inducer)
with_features = cases(lambda case: "features" in case.estimator.get_params(deep=False))
with_learner = cases(lambda case: learner_of(case) is not None)


class ItemSequence:
    """Like pycrfsuite's: it has a length and `items`, and cannot be iterated."""

    def __init__(self, tokens):
        self._tokens = tokens

    def __len__(self):
        return len(self._tokens)

    def items(self):
        return self._tokens


@cases(lambda case: True)
def test_default_settings_give_no_warning(case):
    X, y = case.task.make(SIZES)
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert len(case.pipeline().fit(X, y).predict(X)) == len(X)


@cases(lambda case: case.task in (TAGGING, PARSING))
def test_a_mistyped_key_is_named(case):
    X, y = case.task.make(SIZES)
    predictor = case.predictor().fit(X, y)
    mistyped = [[{"wrod": token["word"], "pos": token["pos"]} for token in x] for x in X]
    with (
        warnings.catch_warnings(action="error", category=UserWarning),
        pytest.raises((UserWarning, ValueError), match="'word'"),
    ):
        predictor.predict(mistyped)


@taggers
@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA], ids=repr)
@pytest.mark.parametrize(
    "as_label", [str, lambda label: sum(map(ord, label))], ids=["text", "numbers"]
)
def test_a_missing_label_is_named(case, missing, as_label):
    X, y = TAGGING.make(SIZES)
    y = [list(map(as_label, labels)) for labels in y]
    fitted = case.predictor().fit(X, y)
    y[4][1] = missing
    for method in (case.predictor().fit, fitted.score):
        with pytest.raises(ValueError, match=r"sample 4\b"):
            method(X, y)


@taggers
def test_an_item_sequence_is_a_sample(case):
    X, y = TAGGING.make(SIZES)
    wrapped = list(map(ItemSequence, X))
    expected = case.predictor().fit(X, y).predict(X)
    assert case.predictor().fit(wrapped, y).predict(wrapped).tolist() == expected.tolist()


@transformers
def test_a_transformer_names_its_keys(case):
    X, y = case.task.make(SIZES * 4)
    pipeline = make_pipeline(case.new()).fit(X, y)
    keys = {key for sample in pipeline.transform(X) for token in sample for key in token}
    names = pipeline.get_feature_names_out().tolist()
    assert (set(names), len(names), names[:2]) == (keys, len(keys), ["word", "pos"])


@transformers
def test_pandas_output_gives_a_frame_a_sample_and_the_same_predictions(case):
    X, y = case.task.make([*SIZES, 0])
    plain = case.pipeline().set_output(transform="default").fit(X, y)
    framed = clone(case.pipeline().set_output(transform="pandas")).fit(X, y)
    frames = framed["it"].transform(X)
    assert [len(frame) for frame in frames] == [*SIZES, 0]
    assert {tuple(frame) for frame in frames} == {tuple(framed["it"].get_feature_names_out())}
    assert framed[-1].state_features_ == plain[-1].state_features_
    with pytest.raises(ValueError, match="polars"):
        case.pipeline().set_output(transform="polars")


@cases(takes_weights)
def test_a_sample_of_weight_0_is_left_out(case):
    (X, y), new = case.task.make(SIZES), case.task.make(SIZES, seed=1)[0]
    weighted = case.new().fit(X, y, sample_weight=[0, 0, 0] + [1] * 6)
    assert weighted.predict(new).tolist() == case.new().fit(X[3:], y[3:]).predict(new).tolist()


@cases(takes_weights)
def test_weights_arrive_through_metadata_routing(case):
    X, y = case.task.make(SIZES)
    weights, fold = np.ones(len(X)), [(np.arange(6), np.arange(6, 9))]
    weights[2] = -1
    with config_context(enable_metadata_routing=True):
        estimator = case.new().set_fit_request(sample_weight=True)
        estimator.set_score_request(sample_weight=False)
        options = {"params": {"sample_weight": weights}, "error_score": "raise"}
        with pytest.raises(ValueError, match="sample 2: its weight -1"):
            cross_validate(estimator, X, y, cv=fold, **options)


@cases(lambda case: case.task is QUOTING and hasattr(case.estimator, "min_confidence"))
@pytest.mark.parametrize("heavy", [0, 1])
def test_an_extractor_follows_the_heavier_articles(case, heavy):
    text = "Ana said the road is open, for now."
    both = [sq.Quotation([(9, end)], [(4, 8)], [(0, 3)]) for end in (34, 25)]
    X, y = [text] * 24, [[both[0]], [both[1]]] * 12
    weights = np.where(np.arange(24) % 2 == heavy, 10, 0.5)
    [[found]] = case.new().fit(X, y, sample_weight=weights).predict([text])
    if case.needs_fit:
        assert found.content == both[heavy].content
    else:
        assert (found.confidence > 0.5) == (found.content == both[heavy].content)


@with_learner
def test_a_solver_that_cannot_be_used_is_named(case):
    name = learner_of(case)
    with pytest.warns(UserWarning, match=f"{name}__solver is ignored"):
        case.new().set_params(**{f"{name}__solver": Viterbi()}).fit(*case.task.make(SIZES))


@with_learner
def test_a_learner_of_another_kind_is_named(case):
    name = learner_of(case)
    with pytest.raises(ValueError, match=f"{name}.* must be a StructuredPerceptron"):
        case.new().set_params(**{name: sq.ETLTagger()}).fit(*case.task.make(SIZES))


@with_learner
def test_warm_start_is_honoured_or_named(case):
    X, y = case.task.make(SIZES)
    estimator = case.new().set_params(**{f"{learner_of(case)}__warm_start": True})
    if case.task is PARSING:
        with pytest.warns(UserWarning, match="perceptron__warm_start is ignored"):
            estimator.fit(X, y)
        return
    adapted = case.new().fit(X, y).partial_fit(X[:2], y[:2])
    assert estimator.fit(X, y).fit(X[:2], y[:2]).predict(X).tolist() == adapted.predict(X).tolist()


def without_tags(samples):
    return [[{k: v for k, v in part.items() if "tag" not in k} for part in x] for x in samples]


@with_features
@pytest.mark.parametrize(
    "features",
    [
        "passthrough",
        make_pipeline(FunctionTransformer(without_tags), sq.EntropyGuidedFeatures(max_size=2)),
    ],
    ids=["passthrough", "pipeline"],
)
def test_features_may_be_any_transformer_or_none(case, features):
    X, y = case.task.make(SIZES)
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert case.new().set_params(features=features).fit(X, y).score(X, y) > 0.8


@with_features
def test_features_that_are_no_transformer_are_named(case):
    with pytest.raises(ValueError, match="features must be a transformer"):
        case.new().set_params(features=without_tags).fit(*case.task.make(SIZES))


def test_a_baseline_that_cannot_be_used_is_named():
    extractor = sq.ETLQuoteExtractor().set_params(etl__baseline=sq.MostFrequentLabel("tag"))
    with pytest.warns(UserWarning, match="etl__baseline is ignored"):
        extractor.fit(*QUOTING.make(SIZES))


@cases(lambda case: hasattr(case.estimator, "predict_proba"))
def test_held_out_probabilities_have_a_column_for_every_label(case):
    X, y = TAGGING.make([*SIZES, 0])
    y[0][0] = "A-RARE"
    found = sq.cross_val_predict_proba(case.new(), X, y, cv=2)
    assert [each.shape for each in found] == [(size, 4) for size in [*SIZES, 0]]
    [expected] = case.new().fit(X[5:], y[5:]).predict_proba(X[:1])
    assert found[0].tolist() == np.insert(expected, 0, 0, axis=1).tolist()
