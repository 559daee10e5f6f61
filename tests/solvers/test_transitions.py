"""Viterbi's allowed transitions and k best paths, against enumeration."""

import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote import ChainCRF, StructuredPerceptron
from sklearn_quote.solvers import Viterbi
from tests.brute_force import all_paths, path_total


def matching(chunk):
    return lambda labels: bool(re.fullmatch(f"(O|{chunk})*", "".join(labels)))


PAIRS = [("a", "b"), ("b", "c"), ("c", "a"), ("b", "b")]
EDGED = [*PAIRS, (None, "b"), ("b", None), ("c", None)]
SCHEMES = {
    "free": (None, "a b c", lambda _: True),
    "bio": ("bio", "I-X B-X O B-Y I-Y", matching(r"B-(.)(I-\2)*")),
    "untyped": ("BIO", "I B O", matching("BI*")),
    "iobes": ("bio", "B-X I-X E-X S-X B-Y E-Y O", matching(r"S-.|B-(.)(I-\2)*E-\2")),
    "bilou": ("bio", "B-X I-X L-X U-X O", matching("U-X|B-X(I-X)*L-X")),
    "pairs": (PAIRS, "a b c", lambda labels: set(pairwise(labels)) <= set(PAIRS)),
    "edges": (EDGED, "a b c", lambda labels: set(pairwise([None, *labels, None])) <= set(EDGED)),
}
each_scheme = pytest.mark.parametrize(
    ("allowed", "labels", "is_legal"),
    [(allowed, labels.split(), is_legal) for allowed, labels, is_legal in SCHEMES.values()],
    ids=SCHEMES,
)
each_learner = pytest.mark.parametrize(
    "learner",
    [lambda allowed: StructuredPerceptron(Viterbi(allowed)), lambda a: ChainCRF(allowed=a)],
    ids=["perceptron", "crf"],
)


def legal_paths(n_tokens, labels, is_legal):
    return [p for p in all_paths(n_tokens, len(labels)) if is_legal([labels[n] for n in p])]


@each_scheme
@settings(max_examples=15)
@given(n_tokens=st.integers(1, 4), k=st.sampled_from([1, 3, 500]), seed=st.integers(0, 10_000))
def test_the_best_paths_are_the_best_legal_ones(allowed, labels, is_legal, n_tokens, k, seed):
    random, solver = np.random.default_rng(seed), Viterbi(allowed)
    scores = random.normal(size=(n_tokens, len(labels)))
    transitions = random.normal(size=(len(labels) + 1,) * 2)
    paths = legal_paths(n_tokens, labels, is_legal)
    totals = {path: path_total(path, scores, transitions) for path in paths}
    ranking = sorted(paths, key=totals.get, reverse=True)[:k]
    found = solver.k_best(scores, transitions, k, labels)
    assert tuple(solver.argmax(scores, transitions, labels)) == ranking[0]
    assert [tuple(path) for path, _ in found] == ranking
    assert [total for _, total in found] == pytest.approx([totals[path] for path in ranking])


def test_tied_paths_are_each_listed_once():
    found = Viterbi().k_best(np.zeros((3, 2)), np.zeros((2, 2)), 20)
    assert sorted(tuple(path) for path, _ in found) == all_paths(3, 2)


@each_learner
@each_scheme
def test_a_learner_predicts_only_legal_labels(learner, allowed, labels, is_legal):
    y = [[labels[n] for n in path] for path in legal_paths(3, labels, is_legal)]
    tagger = learner(allowed).fit([[{"hint": label} for label in each] for each in y], y)
    hints = np.random.default_rng(0).choice(labels, (40, 4)).tolist()
    X = [[{"hint": label} for label in each] for each in hints]
    assert allowed is None or not all(map(is_legal, hints))
    assert all(map(is_legal, tagger.predict(X)))
    assert all(is_legal(path) for best in tagger.predict_k_best(X, 5) for path, _ in best)


@each_learner
@pytest.mark.parametrize(
    ("allowed", "good", "bad"),
    [
        ("bio", "B-X I-X", "I-X O"),
        ("bio", "B-X I-X", "B-Y I-X"),
        ("bio", "B-X E-X", "O B-X"),
        (PAIRS, "a b", "b a"),
        (EDGED, "b c", "a b"),
    ],
)
def test_training_labels_that_are_not_allowed_are_named(learner, allowed, good, bad):
    tokens = [{"word": "a"}, {"word": "b"}]
    with pytest.raises(ValueError, match=r"sample 2: .*not allowed"):
        learner(allowed).fit([tokens, [], tokens, tokens], [*map(str.split, [good, "", bad, good])])


@each_learner
def test_a_sample_with_no_legal_path_is_named(learner):
    tagger = learner([("a", "b")]).fit([[{"n": 1}, {"n": 2}]], [["a", "b"]])
    for method in {"predict", "predict_proba"} & set(dir(tagger)):
        with pytest.raises(ValueError, match="sample 1: no path"):
            getattr(tagger, method)([[{}] * 2, [{}] * 3])
    assert tagger.predict_k_best([[{}] * 3], 2)[0] == []


@pytest.mark.parametrize(
    ("allowed", "k", "labels", "message"),
    [
        ("iob", 1, "BO", "allowed must be"),
        ([1, 2], 1, None, "pairs"),
        ("bio", 1, None, "labels must name"),
        (None, 0, None, "k must be"),
        (None, 1.5, None, "k must be"),
    ],
)
def test_bad_arguments_are_refused(allowed, k, labels, message):
    with pytest.raises(ValueError, match=message):
        Viterbi(allowed).k_best(np.zeros((2, 2)), np.zeros((2, 2)), k, labels)
