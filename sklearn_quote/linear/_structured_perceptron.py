"""The large-margin structured perceptron."""

import warnings
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils import check_random_state

from sklearn_quote._core.parameters import check_choice, check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.samples import Array, split
from sklearn_quote.linear._learner import Examples, LinearLearner
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._perceptron_kernels import TrainingSet
from sklearn_quote.linear._perceptron_trainer import PerceptronTrainer, TrainingState
from sklearn_quote.linear._training_features import TrainingFeatures
from sklearn_quote.solvers import Solver, Viterbi


class StructuredPerceptron(LinearLearner):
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
    update : {"perceptron", "mira"}, default="perceptron"
        "perceptron" takes steps of 1. "mira" takes the shortest step after which the right
        output beats the one found by its loss.
    C : float, default=1.0
        The longest step that MIRA may take.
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
    early_stopping : bool, default=False
        Hold out some samples, stop when their score no longer rises, and keep the best pass.
    validation_fraction : float, default=0.1
        The share of the samples to hold out.
    n_iter_no_change : int, default=3
        How many passes to wait for a better score.
    warm_start : bool, default=False
        Let `fit` go on from the weights that it last reached.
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
    state_features_, transition_features_ : dict
        The weights, by name.
    n_iter_ : int
        The number of passes made.
    mistakes_ : list of int
        How many samples each pass got wrong. It ends in 0 if training converged.
    validation_scores_ : list of float
        The score on the held-out samples after each pass, with `early_stopping`.

    Examples
    --------
    >>> X = [[{"word": "Ana"}, {"word": "spoke"}], [{"word": "said"}, {"word": "Rui"}]]
    >>> y = [["NAME", "VERB"], ["VERB", "NAME"]]
    >>> StructuredPerceptron().fit(X, y).predict([[{"word": "said"}, {"word": "Ana"}]])[0]
    ['VERB', 'NAME']
    """

    _defaults: ClassVar = {"solver": Viterbi}
    _known_share = 1.0  # how far a step moves the weights that a warm start begins with

    def __init__(
        self,
        solver: Solver | None = None,
        *,
        max_iter: int = 10,
        update: str = "perceptron",
        C: float = 1.0,
        average: bool = True,
        margin: float | str = "auto",
        loss: Callable[[Array, Array], Array] | None = None,
        min_count: int = 1,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 3,
        warm_start: bool = False,
        shuffle: bool = True,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.solver = solver
        self.max_iter = max_iter
        self.update = update
        self.C = C
        self.average = average
        self.margin = margin
        self.loss = loss
        self.min_count = min_count
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.warm_start = warm_start
        self.shuffle = shuffle
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the weights. A sample's weight scales its updates, and 0 leaves it out."""
        self._check_parameters()
        earlier = getattr(self, "state_", None) if self.warm_start else None
        examples, held_out = self._examples(X, y, sample_weight, earlier), None
        random = check_random_state(self.random_state)
        if self.early_stopping:
            examples, held_out = self._hold_out(examples, random)
        return self._train(examples, held_out, earlier, self.max_iter, random)

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Make one more pass, over these samples. New features and labels are welcome.

        `classes` may list labels that are still to come.
        """
        self._check_parameters()
        if self.early_stopping:
            warnings.warn("early_stopping is ignored: partial_fit makes one pass", stacklevel=2)
        earlier = getattr(self, "state_", None)
        examples = self._examples(X, y, sample_weight, earlier, () if classes is None else classes)
        return self._train(examples, None, earlier, 1, check_random_state(self.random_state))

    def _start_from(self, model: LinearModel, margin: float, known_share: float) -> None:
        """Let the next `fit` go on from any model, whose weights move by a share of each step."""
        self.warm_start, self._known_share = True, known_share
        self.state_ = TrainingState(model, model.weights, model.transitions, steps=0, margin=margin)

    def _examples(
        self, X: Any, y: Any, sample_weight: Any, earlier: TrainingState | None, classes: Any = ()
    ) -> Examples:
        known = [*classes, *(earlier.average.classes if earlier else ())]
        return Examples.of(self._solver(), X, y, sample_weight, known)

    def _hold_out(self, examples: Examples, random: Any) -> tuple[Examples, Examples]:
        from sklearn.model_selection import train_test_split  # slow to import; only fit needs it

        filled = np.flatnonzero(np.diff(examples.table.offsets))
        count = max(round(self.validation_fraction * len(filled)), 1)
        if count >= len(filled):
            raise ValueError("early_stopping needs samples both to hold out and to learn from")
        used, held = map(np.sort, train_test_split(filled, test_size=count, random_state=random))
        return examples.take(used, examples.classes), examples.take(held, examples.classes)

    def _train(
        self,
        examples: Examples,
        held_out: Examples | None,
        earlier: TrainingState | None,
        epochs: int,
        random: Any,
    ) -> Self:
        trainer = self._trainer(examples, earlier)
        samples = np.flatnonzero(np.diff(examples.table.offsets))
        mistakes, scores, best = [], list[float](), None
        for epoch in progress(range(1, epochs + 1), "Training", self.verbose):
            mistakes.append(
                trainer.run_epoch(random.permutation(samples) if self.shuffle else samples)
            )
            if mistakes[-1] == 0:
                # The passes left would change no weight, but they still count in the average.
                trainer.skip((epochs - epoch) * len(samples))
            if held_out is not None:
                reached = trainer.state()
                scores.append(held_out.score(self._model_of(reached)))
                best = reached if np.argmax(scores) == epoch - 1 else best
            passes_since_best = epoch - 1 - np.argmax(scores) if scores else 0
            if mistakes[-1] == 0 or passes_since_best >= self.n_iter_no_change:
                break
        self.state_ = best or trainer.state()
        self.mistakes_, self.n_iter_, self.validation_scores_ = mistakes, len(mistakes), scores
        self.model_ = self._model_of(self.state_)
        return self

    def _trainer(self, examples: Examples, earlier: TrainingState | None) -> PerceptronTrainer:
        problems, _, classes, gold, weights = examples
        solver, offsets = problems.solver, problems.table.offsets
        known = earlier.average.features if earlier else None
        features = TrainingFeatures(problems.table, self.min_count, solver.layout_keys, known)
        allowed = solver._allowed(classes)
        costs = self._costs(gold, offsets, classes, is_chain=allowed.size > 0)
        if self.margin == "auto":
            margin = earlier.margin if earlier else features.mean_squared_norm() or 1.0
        else:
            margin = float(self.margin)
        data = TrainingSet(
            rows=features.rows,
            dense=features.dense,
            offsets=offsets,
            layout=problems.layout,
            gold=gold,
            weights=weights,
            costs=costs,
            margin=margin,
            allowed=allowed,
            max_step=float(self.C) if self.update == "mira" else 0.0,
        )
        return PerceptronTrainer(solver, classes, features, data, earlier, self._known_share)

    def _model_of(self, reached: TrainingState) -> LinearModel:
        return reached.average if self.average else reached.last

    def _solver(self) -> Solver:
        return self._resolved("solver")

    def _check_parameters(self) -> None:
        for name in ("max_iter", "min_count", "n_iter_no_change"):
            check_number(self, name, 1, whole=True)
        check_number(self, "validation_fraction", 0, 1)
        check_number(self, "C", 1e-12)
        check_choice(self, "update", ("perceptron", "mira"))
        if self.update == "mira" and self.margin == 0:
            raise ValueError("MIRA needs a margin above 0: its steps are sized by the loss")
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
