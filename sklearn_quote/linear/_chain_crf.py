"""The linear-chain conditional random field."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.exceptions import ConvergenceWarning

from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.samples import Array, ragged, split
from sklearn_quote.linear._crf_kernels import forward_backward, potentials_of
from sklearn_quote.linear._crf_objective import Objective
from sklearn_quote.linear._learner import Examples, LinearLearner
from sklearn_quote.linear._owlqn import minimize
from sklearn_quote.solvers import Viterbi

PERIOD = 5  # how many steps back the objective is compared with
CURVATURE_POWER = 0.5
MAX_GAIN_LEFT = 0.002  # a share of the objective


class ChainCRF(LinearLearner):
    """A linear-chain conditional random field, with L1 and L2 penalties.

    It minimizes the summed negative log-likelihood plus ``c1 * |w| + c2 * w @ w``, as CRFsuite
    does. A sample is a list of token dicts or a DataFrame, and y is a list of labels.

    Parameters
    ----------
    c1 : float, default=0.0
        The L1 penalty, which sets weights to 0.
    c2 : float, default=0.3
        The L2 penalty.
    max_iter : int, default=100
        The most steps of the optimizer. Stopping there, or stalling short of the optimum, gives a
        `ConvergenceWarning`.
    tol : float, default=0.002
        Stop once five steps together lower the objective by less than this share.
    min_count : int, default=1
        Ignore features that occur fewer times than this.
    all_possible_states : bool, default=False
        Also weigh a feature with the labels that it never had in training.
    allowed : "bio" or list of pairs, default=None
        The transitions that may occur, as for `solvers.Viterbi`.
    n_jobs : int, default=None
        How many threads to train on. It does not change the model.
    verbose : bool, default=False
        Show a progress bar on standard error.

    Attributes
    ----------
    classes_ : ndarray
    state_features_, transition_features_ : dict
        The weights, by name.
    n_iter_ : int
    loss_curve_ : list of float
        The objective at the start and after each step.

    Examples
    --------
    >>> X = [[{"word": "Ana"}, {"word": "spoke"}], [{"word": "said"}, {"word": "Rui"}]]
    >>> crf = ChainCRF().fit(X, [["NAME", "VERB"], ["VERB", "NAME"]])
    >>> crf.predict(X)[0], crf.predict_marginals(X)[0][0]["NAME"] > 0.5
    (['NAME', 'VERB'], True)
    """

    def __init__(
        self,
        *,
        c1: float = 0.0,
        c2: float = 0.3,
        max_iter: int = 100,
        tol: float = 0.002,
        min_count: int = 1,
        all_possible_states: bool = False,
        allowed: Any = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.c1 = c1
        self.c2 = c2
        self.max_iter = max_iter
        self.tol = tol
        self.min_count = min_count
        self.all_possible_states = all_possible_states
        self.allowed = allowed
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the weights. A sample's weight scales its log-likelihood."""
        for name in ("c1", "c2", "tol"):
            check_number(self, name, 0)
        for name in ("max_iter", "min_count"):
            check_number(self, name, 1, whole=True)
        examples, curve = Examples.of(self._solver(), X, y, sample_weight), []
        n_threads = effective_n_jobs(self.n_jobs)
        with ThreadPoolExecutor(n_threads) as pool:
            run = pool.map if n_threads > 1 else map
            objective = Objective(examples, self.min_count, self.all_possible_states, run)
            # The more often a feature occurs, the more the loss curves along its weight.
            curvature = (0.1 * objective.squared_values) ** CURVATURE_POWER + 2 * self.c2 + 0.1
            steps = islice(minimize(objective, curvature, self.c1, self.c2), self.max_iter + 1)
            for step in progress(steps, "Training", self.verbose, self.max_iter + 1):
                parameters, total, slope = step
                curve.append(total)
                if self._has_levelled_off(curve):
                    break
        del steps
        self._warn_unless_converged(curve, slope, objective.squared_values)
        objective.release()
        self.model_ = objective.model(parameters)
        self.loss_curve_, self.n_iter_ = curve, len(curve) - 1
        return self

    def predict_proba(self, X: Any) -> Array:
        """For each sample, return each token's probability of each of `classes_`, as an array."""
        problems = self._problems(X)
        potentials = potentials_of(self.model_.allowed_transitions(problems.solver))
        samples = split(self.model_.scores(problems.table), problems.table.offsets)
        pairs = np.zeros_like(potentials[0])
        for number, scores in enumerate(samples):
            if len(scores) and forward_backward(scores, *potentials, 0.0, pairs) == -np.inf:
                raise ValueError(f"sample {number}: no path takes only allowed transitions")
        return ragged(samples)

    def predict_marginals(self, X: Any) -> Array:
        """Return `predict_proba` as sklearn-crfsuite does: a dict by label for each token."""
        samples = self.predict_proba(X)
        labels = self.classes_.tolist()
        return ragged([dict(zip(labels, row, strict=True)) for row in s.tolist()] for s in samples)

    def _has_levelled_off(self, curve: list[float]) -> bool:
        return len(curve) > PERIOD and curve[-1 - PERIOD] - curve[-1] <= self.tol * curve[-1]

    def _warn_unless_converged(self, curve: list[float], slope: Array, squares: Array) -> None:
        # The squared values stand in for the curvature, so this is what moving one weight gains.
        gains = np.square(slope, dtype=float) / (squares + 2 * self.c2 + 1)
        is_steep = gains.max() > max(self.tol, MAX_GAIN_LEFT) * max(curve[-1], 1)
        if len(curve) > self.max_iter and not self._has_levelled_off(curve):
            problem = f"had not converged at max_iter={self.max_iter}: raise that, or"
        elif is_steep or not np.isfinite(squares).all():
            problem = f"stalled after {len(curve) - 1} steps, far from the optimum:"
        else:
            return
        message = f"the CRF {problem} scale numeric features to about 1"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def _solver(self) -> Viterbi:
        return Viterbi(self.allowed)
