"""Labelling a sequence."""

from copy import copy
from itertools import chain, repeat
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, as_samples, check_labels, is_missing, ragged
from sklearn_quote.solvers._kernels import VITERBI, solve_all
from sklearn_quote.solvers._kernels.paths import best_paths
from sklearn_quote.solvers._solver import Solver, checked_scores
from sklearn_quote.solvers._transitions import first_forbidden, transition_mask


class Viterbi(Solver):
    """Give each token a label, scoring each pair of neighbouring labels too.

    A sample is a list of token dicts, and y is a list of labels. The parts are a token with a
    label, and a transition from one label to the next.

    Parameters
    ----------
    allowed : "bio" or list of pairs, default=None
        The transitions that may occur. "bio" keeps chunks well formed: ``I-X`` only follows
        ``B-X`` or ``I-X``, and if there are ``E-`` or ``S-`` labels, each chunk ends with one.
        A pair is ``(label, next label)``; None in a pair is the start or the end of a sample,
        where any label may stand unless some pair says so. The default allows all.

    Examples
    --------
    >>> stay = [[1.0, -1.0], [-1.0, 1.0]]
    >>> Viterbi().argmax([[3.0, 0.0], [0.0, 1.0]], stay).tolist()
    [0, 0]
    """

    def __init__(self, allowed: Any = None) -> None:
        self.allowed = allowed

    def argmax(self, scores: Array, transitions: Array, labels: Any = None) -> Array:
        """Return the numbers of the labels on the best path.

        Parameters
        ----------
        scores : array of shape (n_tokens, n_labels)
        transitions : array of shape (n_labels, n_labels)
            From-label by to-label. One more row and column, if given, score the first and the
            last label.
        labels : list, default=None
            What `allowed` calls each column of `scores`. None means their numbers.
        """
        scores, transitions = self._checked(scores, transitions, labels)
        offsets = np.array([0, len(scores)])
        path = solve_all(VITERBI, scores, transitions, np.empty((len(scores), 0)), offsets)
        forbidden = first_forbidden(path, offsets, transitions)
        if self.allowed is not None and forbidden is not None:
            raise ValueError("no path takes only allowed transitions")
        return path

    def k_best(
        self, scores: Array, transitions: Array, k: int, labels: Any = None
    ) -> list[tuple[Array, float]]:
        """Return up to `k` paths, as `argmax` would, each with its total score, the best first."""
        return k_best_paths(*self._checked(scores, transitions, labels), k)

    def _checked(self, scores: Any, transitions: Any, labels: Any) -> tuple[Array, Array]:
        scores, transitions = checked_scores(scores, ndim=2), checked_scores(transitions, ndim=2)
        n_labels = scores.shape[1]
        if transitions.shape == (n_labels, n_labels):
            transitions = np.pad(transitions, (0, 1))
        if n_labels == 0 or transitions.shape != (n_labels + 1, n_labels + 1):
            raise ValueError(
                f"transitions of shape {transitions.shape} do not fit {n_labels} labels"
            )
        if len(labels) != n_labels if labels is not None else isinstance(self.allowed, str):
            raise ValueError(f"labels must name the {n_labels} columns of scores")
        names = range(n_labels) if labels is None else labels
        return scores, transitions + transition_mask(self.allowed, names)

    def _classes(self, y: list[Any]) -> Array:
        return classes_of(y)

    def _allowed(self, classes: Array) -> Array:
        return transition_mask(self.allowed, classes)

    def _kernel(self) -> int | None:
        return VITERBI if type(self).argmax is Viterbi.argmax else None

    def _gold_states(self, y: Any, layout: Array, numbers: dict[Any, int]) -> list[int]:
        labels = as_samples(y, "its y")
        if len(labels) != len(layout):
            raise ValueError(f"it has {len(layout)} tokens and {len(labels)} labels")
        states = list(map(numbers.get, labels, repeat(len(numbers))))
        if len(numbers) in states and any(map(is_missing, labels)):
            raise ValueError("one of its labels is None or NaN")
        return states

    def _best_states(self, scores: Array, transitions: Array, layout: Array) -> Array:
        # The transitions already rule out what is not allowed.
        free = self if self.allowed is None else copy(self)
        free.allowed = None
        path = np.asarray(free.argmax(scores, transitions))
        if path.shape != (len(scores),) or not np.isin(path, range(scores.shape[1])).all():
            raise ValueError(f"argmax must return one label's number per token, not {path}")
        return path

    def _outputs(self, states: list[Array], layouts: list[Array], classes: Array) -> Array:
        return ragged(classes[path].tolist() for path in states)


def classes_of(y: list[Any]) -> Array:
    """Sort the distinct labels of ragged samples."""
    samples = [
        labels if type(labels) is list else as_samples(labels, f"sample {number}: its y")
        for number, labels in enumerate(y)
    ]
    try:
        labels = set(chain.from_iterable(samples))
        if any(map(is_missing, labels)):
            check_labels(samples)
        ordered = sorted(labels)
    except TypeError:
        raise _odd_label_error(samples) from None
    return ragged(label.item() if isinstance(label, np.generic) else label for label in ordered)


def _odd_label_error(samples: list[list[Any]]) -> ValueError:
    """Name the first label that cannot be hashed, or be sorted with the first of all."""
    problem, first = "labels must be all strings or all numbers", next(chain(*samples))
    for number, labels in enumerate(samples):
        for label in labels:
            try:
                sorted({first, label})
            except TypeError:
                return ValueError(f"sample {number}: {problem}, and it has {label!r}")
    return ValueError(problem)


def k_best_paths(scores: Array, transitions: Array, k: int) -> list[tuple[Array, float]]:
    if not isinstance(k, int | np.integer) or k < 1:
        raise ValueError(f"k must be a whole number from 1 up, not {k!r}")
    k = min(int(k), scores.shape[1] ** min(len(scores), 64))
    paths, [totals] = best_paths(scores, transitions, np.array([0, len(scores)]), k)
    return [pair for pair in zip(paths, totals.tolist(), strict=True) if pair[1] > -np.inf]
