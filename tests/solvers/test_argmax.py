import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sklearn_quote._core.samples import offsets_of, split
from sklearn_quote.solvers import Enumeration, IntervalScheduling, Solver, Viterbi
from sklearn_quote.solvers._kernels import VITERBI, solve_all
from sklearn_quote.solvers._kernels.paths import best_paths
from tests.brute_force import all_paths, all_schedules, path_total

# Few whole numbers make ties common and sums exact.
SCORES = {
    "mixed": st.integers(-3, 3).map(float),
    "tied": st.sampled_from([0.0, 1.0]),
    "negative": st.integers(-4, -1).map(float),
    "ruled-out": st.sampled_from([-np.inf, -1.0, 0.0, 2.0]),
}
each_kind_of_score = pytest.mark.parametrize("values", SCORES.values(), ids=SCORES)
intervals = st.tuples(st.integers(-2, 6), st.integers(1, 4)).map(lambda p: (p[0], p[0] + p[1]))


def matrix(data, values, *shape):
    return data.draw(arrays(float, shape, elements=values, fill=st.nothing()))


def chains(data, values):
    lengths = data.draw(st.lists(st.integers(0, 4), max_size=3))
    n_labels = data.draw(st.integers(1, 3))
    scores = matrix(data, values, sum(lengths), n_labels)
    return scores, matrix(data, values, n_labels + 1, n_labels + 1), offsets_of(lengths)


def totals_of_all_paths(scores, transitions):
    return [path_total(path, scores, transitions) for path in all_paths(*scores.shape)]


@each_kind_of_score
@given(data=st.data())
def test_enumeration_takes_the_earliest_of_the_best(values, data):
    scores = data.draw(st.lists(values, max_size=6))
    expected = [scores.index(max(scores))] if scores else []
    assert Enumeration().argmax(scores).tolist() == expected


@each_kind_of_score
@given(data=st.data())
def test_interval_scheduling_equals_brute_force(values, data):
    layout = data.draw(st.lists(intervals, max_size=7))
    scores = matrix(data, values, len(layout))
    chosen = IntervalScheduling().argmax(scores, layout)
    legal = all_schedules(layout)
    assert tuple(chosen) in legal
    assert scores[chosen].sum() == max(scores[list(each)].sum() for each in legal)
    assert (scores[chosen] > 0).all()


@each_kind_of_score
@given(data=st.data())
def test_viterbi_equals_brute_force_alone_and_in_a_batch(values, data):
    scores, transitions, offsets = chains(data, values)
    batch = solve_all(VITERBI, scores, transitions, np.empty((len(scores), 0)), offsets)
    for sample, states in zip(split(scores, offsets), split(batch, offsets), strict=True):
        path = Viterbi().argmax(sample, transitions)
        assert path.tolist() == states.tolist()
        best = max(totals_of_all_paths(sample, transitions))
        assert path_total(path, sample, transitions) == best


@each_kind_of_score
@given(data=st.data(), k=st.integers(1, 10))
def test_best_paths_are_the_top_of_the_brute_force_ranking(values, data, k):
    scores, transitions, offsets = chains(data, values)
    paths, totals = best_paths(scores, transitions, offsets, k)
    for sample, found, claimed in zip(
        split(scores, offsets), split(paths.T, offsets), totals, strict=True
    ):
        ranking = sorted(totals_of_all_paths(sample, transitions), reverse=True)
        assert claimed.tolist() == (ranking + [-np.inf] * k)[:k]
        real = [tuple(path) for path in found.T[np.isfinite(claimed)]]
        assert len(set(real)) == len(real)
        assert [path_total(path, sample, transitions) for path in real] == ranking[: len(real)]


@given(n_tokens=st.integers(0, 5))
@example(n_tokens=0)
def test_viterbi_gives_a_full_tie_to_the_first_label(n_tokens):
    assert Viterbi().argmax(np.ones((n_tokens, 3)), np.ones((3, 3))).tolist() == [0] * n_tokens


@pytest.mark.parametrize(
    ("solver", "arguments", "message"),
    [
        (Enumeration(), ([1.0, np.nan],), "NaN"),
        (Enumeration(), ([[1.0]],), "1 dimensions"),
        (IntervalScheduling(), ([np.inf], [(0, 1)]), r"\+inf"),
        (IntervalScheduling(), ([1.0],), "layout must have the shape"),
        (IntervalScheduling(), ([1.0, 1.0], [(0, 1)]), "layout must have the shape"),
        (IntervalScheduling(), ([1.0, 1.0], [(0, 1), (2, 2)]), "part 1 must start before"),
        (Viterbi(), (np.ones((2, 3)), np.ones((2, 2))), "do not fit 3 labels"),
        (Viterbi(), (np.ones((2, 0)), np.ones((0, 0))), "do not fit 0 labels"),
    ],
)
def test_what_a_kernel_cannot_take_is_refused(solver, arguments, message):
    with pytest.raises(ValueError, match=message):
        solver.argmax(*arguments)


def test_a_solver_without_argmax_says_what_to_write():
    with pytest.raises(NotImplementedError, match="must define argmax"):
        Solver().argmax(np.ones(1), np.empty((1, 0)))
