"""The compiled perceptron against one that keeps its weights in a dict."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote import StructuredPerceptron
from sklearn_quote.solvers import Enumeration, IntervalScheduling, Viterbi
from tests.brute_force import all_paths, all_schedules

EDGE, PASSES = "edge", 4


def features_of(part):
    return {
        f"{key}={value}" if isinstance(value, str) else key: 1 if isinstance(value, str) else value
        for key, value in part.items()
        if key not in ("start", "end")
    }


def parts_of(solver, y):
    """Write an output as (row, label) pairs."""
    if isinstance(solver, Viterbi):
        return list(enumerate(y))
    return [(row, True) for row in ([y] if isinstance(solver, Enumeration) else y)]


def outputs_of(solver, x, labels):
    """List every output, in the order in which the solver breaks ties."""
    if isinstance(solver, Viterbi):
        paths = all_paths(len(x), len(labels))
        return [[labels[number] for number in reversed(path)] for path in paths]
    if isinstance(solver, Enumeration):
        return list(range(len(x)))
    schedules = all_schedules([(part["start"], part["end"]) for part in x])
    order = sorted(range(len(x)), key=lambda row: x[row]["end"])
    return sorted(schedules, key=lambda chosen: [row in chosen for row in reversed(order)])


def counts_of(solver, x, y):
    counts = Counter()
    for row, label in parts_of(solver, y):
        counts.update({(name, label): value for name, value in features_of(x[row]).items()})
    if isinstance(solver, Viterbi):
        counts.update(("transition", a, b) for a, b in pairwise([EDGE, *y, EDGE]))
    return counts


def naive_perceptron(solver, X, y, steps, margin, costs, average):
    labels = sorted({label for gold in y for _, label in parts_of(solver, gold)})
    weights, history = Counter(), []
    for x, gold, step in list(zip(X, y, steps, strict=True)) * PASSES:
        right, outputs = parts_of(solver, gold), outputs_of(solver, x, labels)
        totals = [
            sum(weights[key] * count for key, count in counts_of(solver, x, output).items())
            + margin * sum(costs[part in right] for part in parts_of(solver, output))
            for output in outputs
        ]
        found = outputs[totals.index(max(totals))]
        for output, sign in [(gold, step), (found, -step)]:
            weights.update({key: sign * n for key, n in counts_of(solver, x, output).items()})
        history.append(weights.copy())
    if average:
        return {key: np.mean([past[key] for past in history]) for key in weights}
    return dict(weights)


def weights_of(perceptron):
    model, labels = perceptron.model_, [*perceptron.classes_, EDGE]
    names = model.features.names()
    weights = {(names[row], labels[k]): w for (row, k), w in np.ndenumerate(model.weights)}
    steps = np.ndenumerate(model.transitions)
    return weights | {("transition", labels[a], labels[b]): w for (a, b), w in steps}


def random_problem(solver, seed):
    random = np.random.default_rng(seed)
    X, y = [], []
    for size in random.integers(1, 4, size=4):
        x = [
            {"word": "abc"[word], "size": (number - 2) / 2, "flag": bool(flag % 2)}
            for word, number, flag in random.integers(0, [3, 6, 2], size=(size, 3)).tolist()
        ]
        if isinstance(solver, IntervalScheduling):
            for part in x:
                part["start"] = int(random.integers(4))
                part["end"] = part["start"] + int(random.integers(1, 4))
        outputs = outputs_of(solver, x, "PQR")
        X.append(x)
        y.append(outputs[random.integers(len(outputs))])
    return X, y


HAMMING, LOPSIDED, EVEN = {True: -0.5, False: 0.5}, {True: -2.0, False: 0.25}, [1, 1, 1, 1]
SETTINGS = {
    "plain": (EVEN, 0, HAMMING, False),
    "averaged": (EVEN, 0, HAMMING, True),
    "margin": (EVEN, 3, HAMMING, False),
    "own-loss": (EVEN, 2, LOPSIDED, True),
    "sample-weights": ([0.5, 2, 1, 3], 1, HAMMING, True),
}


@pytest.mark.parametrize("solver", [Enumeration(), Viterbi(), IntervalScheduling()], ids=repr)
@pytest.mark.parametrize(("steps", "margin", "costs", "average"), SETTINGS.values(), ids=SETTINGS)
@settings(max_examples=15)
@given(seed=st.integers(0, 10_000))
def test_weights_equal_a_naive_perceptrons(solver, steps, margin, costs, average, seed):
    X, y = random_problem(solver, seed)
    perceptron = StructuredPerceptron(
        solver, max_iter=PASSES, average=average, margin=margin, shuffle=False
    )
    if costs is not HAMMING:
        perceptron.set_params(loss=lambda gold, _: np.where(gold, costs[True], costs[False]))
    found = weights_of(perceptron.fit(X, y, sample_weight=steps))
    expected = naive_perceptron(solver, X, y, steps, margin, costs, average)
    for key in found.keys() | expected.keys():
        assert found.get(key, 0) == pytest.approx(expected.get(key, 0), abs=1e-5), key


class PythonEnumeration(Enumeration):
    def argmax(self, scores, layout):
        self.calls_ += 1
        return [max(range(len(scores)), key=scores.__getitem__)]


class PythonScheduling(IntervalScheduling):
    def argmax(self, scores, layout):
        self.calls_ += 1
        x = [{"start": start, "end": end} for start, end in layout]
        return max(outputs_of(self, x, None), key=lambda chosen: scores[list(chosen)].sum())


class PythonViterbi(Viterbi):
    def argmax(self, scores, transitions):
        self.calls_ += 1
        best = [(transitions[-1, k] + score, [k]) for k, score in enumerate(scores[0])]

        def reach(label):
            options = [(total + transitions[path[-1], label], path) for total, path in best]
            return max(options, key=lambda option: round(option[0], 5))

        for row in scores[1:]:
            best = [(reach(k)[0] + score, [*reach(k)[1], k]) for k, score in enumerate(row)]
        return reach(-1)[1]


@pytest.mark.parametrize("twin", [PythonEnumeration, PythonScheduling, PythonViterbi])
@pytest.mark.parametrize("seed", range(5))
def test_a_python_solver_gives_the_model_of_its_compiled_twin(twin, seed):
    solver, compiled = twin(), twin.__base__()
    solver.calls_ = 0
    X, y = random_problem(compiled, seed)
    slow = StructuredPerceptron(solver, margin=2, average=False).fit(X, y)
    fast = StructuredPerceptron(compiled, margin=2, average=False).fit(X, y)
    assert solver.calls_ == len(X) * slow.n_iter_
    assert weights_of(slow) == weights_of(fast)
    assert slow.predict([*X, []]).tolist() == fast.predict([*X, []]).tolist()
