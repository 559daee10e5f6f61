"""The large-margin structured perceptron."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._base import RaggedEstimator
from sklearn_quote._parameters import check_number
from sklearn_quote._progress import progress
from sklearn_quote._samples import Array, as_samples, check_weights, owners, split
from sklearn_quote._storage import storable
from sklearn_quote.linear._feature_index import TrainingFeatures
from sklearn_quote.linear._perceptron_kernels import Lessons
from sklearn_quote.linear._perceptron_trainer import PerceptronTrainer
from sklearn_quote.linear._rows import Rows
from sklearn_quote.solvers import Solver, Viterbi
from sklearn_quote.solvers._kernels import OFF
from sklearn_quote.solvers._problems import Problems


@storable
class StructuredPerceptron(RaggedEstimator):
    """A large-margin structured perceptron with a pluggable argmax solver.

    An output is a set of parts and a part has features. For each sample the solver finds the
    set that scores highest once the loss is added; if it is not the right one, the weights
    gain the right parts' features and lose those of the parts found.

    Parameters
    ----------
    solver : Solver, default=None
        Decides what a sample and its y are. None means ``Viterbi()``.
    max_iter : int, default=10
        The most passes over the samples. Training stops after a pass with no mistake.
    average : bool, default=True
        Keep the average of the weights over all steps, not the last ones.
    margin : float or "auto", default="auto"
        The weight of the loss; 0 gives the plain perceptron. "auto" is the mean squared norm
        of a part's features, which is how far one update moves that part's score.
    loss : callable, default=None
        ``loss(gold, classes)`` gets a boolean array that marks a sample's right parts, of shape
        (n_parts,), or (n_tokens, n_classes) for `Viterbi`. It returns what choosing each part
        adds to the loss. None is the Hamming loss, ``np.where(gold, -0.5, 0.5)``.
    min_count : int, default=1
        Ignore features that occur fewer times than this.
    shuffle : bool, default=True
        Take the samples in a new order on each pass.
    random_state : int, RandomState or None, default=0
        Seeds the shuffling.
    verbose : bool, default=False
        Show a progress bar on standard error.

    Attributes
    ----------
    classes_ : ndarray
        The labels, for `Viterbi`. Other solvers only choose parts, and have the one class True.
    n_iter_ : int
        The number of passes made.
    mistakes_ : list of int
        How many samples each pass got wrong. It ends in 0 if training converged.

    Examples
    --------
    >>> X = [[{"word": "Ana"}, {"word": "spoke"}], [{"word": "said"}, {"word": "Rui"}]]
    >>> y = [["NAME", "VERB"], ["VERB", "NAME"]]
    >>> StructuredPerceptron().fit(X, y).predict([[{"word": "said"}, {"word": "Ana"}]])[0]
    ['VERB', 'NAME']
    """

    _defaults: ClassVar = {"solver": Viterbi}

    def __init__(
        self,
        solver: Solver | None = None,
        *,
        max_iter: int = 10,
        average: bool = True,
        margin: float | str = "auto",
        loss: Callable[[Array, Array], Array] | None = None,
        min_count: int = 1,
        shuffle: bool = True,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.solver = solver
        self.max_iter = max_iter
        self.average = average
        self.margin = margin
        self.loss = loss
        self.min_count = min_count
        self.shuffle = shuffle
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the weights. A sample's weight scales its updates, and 0 leaves it out."""
        self._check_parameters()
        problems, y = Problems.of(self._resolved("solver"), X), as_samples(y, "y")
        solver, table = problems.solver, problems.table
        classes = solver._classes(y)
        gold = problems.gold(y, classes)
        weights = check_weights(sample_weight, len(table))
        samples = np.flatnonzero((weights > 0) & (np.diff(table.offsets) > 0))
        if len(samples) == 0:
            raise ValueError("there is nothing to learn from: every sample is empty or weighs 0")
        if not weights.all():
            # Otherwise those samples would still count in the classes, min_count and the margin.
            kept = np.flatnonzero(weights)
            return self.fit(table.take(kept), [y[sample] for sample in kept], weights[kept])

        features = TrainingFeatures(table, self.min_count, ignore=solver.layout_keys)
        allowed = solver._allowed(classes)
        costs = self._costs(gold, table.offsets, classes, is_chain=allowed.size > 0)
        margin = _mean_squared_norm(features.rows) if self.margin == "auto" else float(self.margin)
        lessons = Lessons(table.offsets, problems.layout, gold, weights, costs, margin, allowed)
        trainer = PerceptronTrainer(solver, classes, features, lessons)

        random, mistakes = check_random_state(self.random_state), []
        for _ in progress(range(self.max_iter), "Training", self.verbose):
            order = random.permutation(samples) if self.shuffle else samples
            mistakes.append(trainer.run_epoch(order))
            if mistakes[-1] == 0:
                # The passes left would change no weight, but they still count in the average.
                trainer.skip((self.max_iter - len(mistakes)) * len(samples))
                break
        self.model_ = trainer.model(self.average)
        self.classes_, self.mistakes_, self.n_iter_ = classes, mistakes, len(mistakes)
        return self

    def predict(self, X: Any) -> Array:
        """Return the best output of each sample."""
        check_is_fitted(self)
        problems = Problems.of(self._resolved("solver"), X)
        return problems.outputs(self.model_.states(problems), self.classes_)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the F1 of the predicted parts.

        That is token accuracy for `Viterbi`, and accuracy for `Enumeration`.
        """
        check_is_fitted(self)
        problems = Problems.of(self._resolved("solver"), X)
        gold, found = problems.gold(y, self.classes_), self.model_.states(problems)
        weights = check_weights(sample_weight, len(problems.table))[owners(problems.table.offsets)]
        total = weights @ (gold != OFF) + weights @ (found != OFF)
        return float(2 * weights @ ((gold == found) & (gold != OFF)) / total) if total else 0.0

    def _check_parameters(self) -> None:
        check_number(self, "max_iter", 1, whole=True)
        check_number(self, "min_count", 1, whole=True)
        if self.margin != "auto":
            check_number(self, "margin", 0)
        if not (self.loss is None or callable(self.loss)):
            raise ValueError(f"loss must be a function or None, not {self.loss!r}")

    def _costs(self, gold: Array, offsets: Array, classes: Array, is_chain: bool) -> Array:
        if self.loss is None:
            return np.empty((0, 0))
        is_right = gold[:, None] == np.arange(len(classes))
        costs = []
        for sample, parts in enumerate(split(is_right if is_chain else is_right[:, 0], offsets)):
            costs.append(np.asarray(self.loss(parts, classes), dtype=np.float64))
            if costs[-1].shape != parts.shape or not np.isfinite(costs[-1]).all():
                raise ValueError(f"sample {sample}: loss must give {parts.shape} finite numbers")
        return np.ascontiguousarray(np.concatenate(costs).reshape(is_right.shape))


def _mean_squared_norm(rows: Rows) -> float:
    total = np.square(rows.values).sum(dtype=float) if len(rows.values) else len(rows.features)
    return float(total / (len(rows.offsets) - 1))
