"""Labelling a sequence."""

from itertools import chain
from typing import Any

import numpy as np

from sklearn_quote._samples import Array, as_samples, ragged
from sklearn_quote._storage import storable
from sklearn_quote.solvers._kernels import VITERBI, solve
from sklearn_quote.solvers._solver import Solver, checked_scores


@storable
class Viterbi(Solver):
    """Give each token a label, scoring each pair of neighbouring labels too.

    A sample is a list of token dicts, and y is a list of labels. The parts are a token with a
    label, and a transition from one label to the next.

    Parameters
    ----------
    allowed : list of pairs, default=None
        The ``(label, next label)`` transitions that may occur, with None for the start and the
        end of a sample. None allows all.

    Examples
    --------
    >>> stay = [[1.0, -1.0], [-1.0, 1.0]]
    >>> Viterbi().argmax([[3.0, 0.0], [0.0, 1.0]], stay).tolist()
    [0, 0]
    """

    def __init__(self, allowed: Any = None) -> None:
        self.allowed = allowed

    def argmax(self, scores: Array, transitions: Array) -> Array:
        """Return the numbers of the labels on the best path.

        Parameters
        ----------
        scores : array of shape (n_tokens, n_labels)
        transitions : array of shape (n_labels, n_labels)
            From-label by to-label. One more row and column, if given, score the first and the
            last label.
        """
        scores, transitions = _checked(scores, transitions)
        path = np.empty(len(scores), dtype=np.int32)
        solve(VITERBI, scores, transitions, np.empty((len(scores), 0)), path)
        return path

    def _classes(self, y: list[Any]) -> Array:
        return classes_of(y)

    def _allowed(self, classes: Array) -> Array:
        labels = [*classes, None]
        if self.allowed is None:
            return np.zeros((len(labels), len(labels)))
        pairs = set(map(tuple, self.allowed))
        return np.where([[(a, b) in pairs for b in labels] for a in labels], 0.0, -np.inf)

    def _kernel(self) -> int | None:
        return VITERBI if type(self).argmax is Viterbi.argmax else None

    def _gold_states(self, y: Any, layout: Array, numbers: dict[Any, int]) -> list[int]:
        labels = as_samples(y, "its y")
        if len(labels) != len(layout):
            raise ValueError(f"it has {len(layout)} tokens and {len(labels)} labels")
        return [numbers.get(label, len(numbers)) for label in labels]

    def _best_states(self, scores: Array, transitions: Array, layout: Array) -> Array:
        path = np.asarray(self.argmax(scores, transitions))
        if path.shape != (len(scores),) or not np.isin(path, range(scores.shape[1])).all():
            raise ValueError(f"argmax must return one label's number per token, not {path}")
        return path

    def _outputs(self, states: list[Array], layouts: list[Array], classes: Array) -> Array:
        return ragged(classes[path].tolist() for path in states)


def classes_of(y: list[Any]) -> Array:
    """Sort the distinct labels of ragged samples."""
    samples = [as_samples(labels, f"sample {number}: its y") for number, labels in enumerate(y)]
    try:
        labels = sorted(set(chain.from_iterable(samples)))
    except TypeError as error:
        raise ValueError(f"labels must be all strings or all numbers: {error}") from None
    return ragged(label.item() if isinstance(label, np.generic) else label for label in labels)


def _checked(scores: Any, transitions: Any) -> tuple[Array, Array]:
    scores, transitions = checked_scores(scores, ndim=2), checked_scores(transitions, ndim=2)
    n_labels = scores.shape[1]
    if transitions.shape == (n_labels, n_labels):
        transitions = np.pad(transitions, (0, 1))
    if n_labels == 0 or transitions.shape != (n_labels + 1, n_labels + 1):
        raise ValueError(f"transitions of shape {transitions.shape} do not fit {n_labels} labels")
    return scores, transitions
