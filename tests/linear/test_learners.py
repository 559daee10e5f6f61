"""What the perceptron and the CRF both promise."""

import pickle
import pkgutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

import pytest
from numba.extending import is_jitted
from sklearn.base import clone

from sklearn_quote import ChainCRF, StructuredPerceptron
from sklearn_quote.linear import _crf_objective, _perceptron_trainer
from sklearn_quote.solvers import Enumeration
from tests.toy_data import choices, sentences

LEARNERS = {"perceptron": StructuredPerceptron(margin=2), "crf": ChainCRF(n_jobs=2)}
each_learner = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)
X, Y = sentences([3, 5, 0, 4])


@each_learner
@pytest.mark.parametrize(
    ("token", "features"),
    [
        ({"word": "Ana"}, {"word=Ana": 1}),
        ({"size": -0.5, "count": 3, "none": 0}, {"size": -0.5, "count": 3}),
        ({"title": True, "digit": False}, {"title": 1}),
        ({"tags": ["a", "b"]}, {"tags=a": 1, "tags=b": 1}),
        ({"tags": {"a", "b"}}, {"tags=a": 1, "tags=b": 1}),
        (
            {"left": {"pos": "N", "size": 2.0, "far": {"tags": ["a"]}}},
            {"left:pos=N": 1, "left:size": 2, "left:far:tags=a": 1},
        ),
        (["bias", "word=Ana"], {"bias": 1, "word=Ana": 1}),
    ],
)
def test_sklearn_crfsuites_tokens_give_the_model_of_their_features(learner, token, features):
    given, flat = (
        clone(learner).fit([[each, {"other": 1}]], [["P", "Q"]]) for each in (token, features)
    )
    assert {name for name, _ in given.state_features_} == {*features, "other"}
    assert given.state_features_ == pytest.approx(flat.state_features_, abs=1e-3)
    assert given.predict([[token, {"other": 1}]])[0] == ["P", "Q"]


@each_learner
def test_the_named_weights_add_up_to_the_scores_of_the_k_best(learner):
    fitted = clone(learner).fit(X, Y)
    states, steps = fitted.state_features_, fitted.transition_features_
    [best] = fitted.predict_k_best(X[:1], 100)
    assert best[0][0] == fitted.predict(X)[0]
    assert len({tuple(labels) for labels, _ in best}) == 3**3
    for labels, total in best:
        pairs = zip(X[0], labels, strict=True)
        weights = [states.get((f"{k}={v}", label), 0) for x, label in pairs for k, v in x.items()]
        weights += [
            steps.get(pair, 0) for pair in zip([None, *labels], [*labels, None], strict=True)
        ]
        assert total == pytest.approx(sum(weights), abs=1e-4)


def test_only_a_chain_has_k_best_outputs():
    chooser = StructuredPerceptron(Enumeration()).fit(*choices([2, 3]))
    with pytest.raises(ValueError, match="Viterbi"):
        chooser.predict_k_best(choices([2])[0], 2)


def test_models_go_through_a_process_pool_and_leave_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        for learner in LEARNERS.values():
            here, there = clone(learner).fit(X, Y), pool.submit(learner.fit, X, Y).result()
            assert there.state_features_ == here.state_features_
            assert pool.submit(here.predict, X).result().tolist() == Y
            assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("package", ["linear", "solvers", "_core.table"])
def test_every_kernel_releases_the_gil(package):
    root = import_module(f"sklearn_quote.{package}")
    found = pkgutil.walk_packages(root.__path__, f"{root.__name__}.")
    members = [each for module in found for each in vars(import_module(module.name)).values()]
    kernels = [each for each in members if is_jitted(each)]
    assert kernels
    holding = {each.__name__ for each in kernels if not each.targetoptions.get("nogil")}
    # These read Python's objects, which is safe only with the GIL.
    assert holding == ({"_hash_pairs", "_pick_pairs"} if package == "_core.table" else set())


@pytest.mark.parametrize(
    ("learner", "module", "kernel"),
    [
        (StructuredPerceptron(margin=50), _perceptron_trainer, "learn"),
        (StructuredPerceptron(margin=50, warm_start=True), _perceptron_trainer, "learn"),
        (ChainCRF(), _crf_objective, "compute_residuals"),
        (ChainCRF(n_jobs=2), _crf_objective, "compute_residuals"),
    ],
    ids=["perceptron", "warm-start", "crf", "threads"],
)
def test_an_interrupted_fit_leaves_the_earlier_one(learner, module, kernel, monkeypatch):
    fitted, real, calls = clone(learner).fit(X, Y), getattr(module, kernel), []
    before = pickle.dumps(fitted)

    def interrupted(*arguments):
        calls.append(real(*arguments))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return calls[-1]

    monkeypatch.setattr(module, kernel, interrupted)
    with pytest.raises(KeyboardInterrupt):
        fitted.fit(X, [["NEW", *labels[1:]] if labels else [] for labels in Y])
    assert pickle.dumps(fitted) == before
