"""One run of perceptron training."""

from dataclasses import dataclass, replace

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._perceptron_kernels import (
    TrainingSet,
    Weights,
    augmented_scores,
    learn,
    update,
)
from sklearn_quote.linear._rows import blank_weights
from sklearn_quote.linear._training_features import TrainingFeatures
from sklearn_quote.solvers import Solver

# Python sees Ctrl-C only between kernel calls, so each call gets about this much work.
WORK_PER_CALL = 100_000_000


@dataclass(frozen=True, eq=False)
class TrainingState:
    """Where training stands: the average weights, and the last ones, from which it can go on."""

    average: LinearModel
    last_weights: Array
    last_transitions: Array
    steps: int
    margin: float

    @property
    def last(self) -> LinearModel:
        return replace(self.average, weights=self.last_weights, transitions=self.last_transitions)


class PerceptronTrainer:
    """Holds the weights while epochs run."""

    def __init__(
        self,
        solver: Solver,
        classes: Array,
        features: TrainingFeatures,
        data: TrainingSet,
        earlier: TrainingState | None,
        known_share: float,
    ) -> None:
        self.solver, self.classes, self.features, self.data = solver, classes, features, data
        self.known = features.known
        shape = (len(self.known) + len(features.keys), len(classes))
        self.weights = Weights(
            slots=self.known.find(features.keys) + np.int32(1),
            current=blank_weights(*shape),
            weighted=blank_weights(*shape),
            transitions=np.zeros_like(data.allowed),
            weighted_transitions=np.zeros_like(data.allowed),
            counts=np.array([len(self.known), earlier.steps if earlier else 0], dtype=np.int64),
            # In double precision, so that adding and taking away a value leaves no trace.
            scratch=np.zeros((shape[0] + 1 if data.max_step else 0, shape[1])),
            n_known=len(self.known),
            known_share=known_share,
        )
        if earlier:
            self._restore(earlier)

    def _restore(self, earlier: TrainingState) -> None:
        last, average, weights = earlier.last, earlier.average, self.weights
        last.allowed_transitions(self.solver)  # raises if the solver is of another kind now
        labels = [self.classes.tolist().index(label) for label in last.classes]
        rows = slice(1, len(self.known) + 1)
        weights.current[rows, labels] = last.weights
        weights.weighted[rows, labels] = (last.weights - average.weights) * earlier.steps
        if last.transitions.size:
            pairs = np.ix_([*labels, -1], [*labels, -1])
            weights.transitions[pairs] = last.transitions
            weights.weighted_transitions[pairs] = (
                last.transitions - average.transitions
            ) * earlier.steps

    def run_epoch(self, order: Array) -> int:
        """Learn from the samples in `order`, and count those that were wrong."""
        kernel, rows = self.solver._kernel(), self.data.rows
        if kernel is None:
            return sum(map(self._learn_in_python, order.tolist()))
        n_values = len(rows.features) + len(rows.offsets) * len(self.data.dense.features)
        work = n_values * (8 + len(self.classes))
        work += len(rows.offsets) * self.data.allowed.size
        return sum(
            learn(kernel, self.data, self.weights, samples)
            for samples in np.array_split(order, work // WORK_PER_CALL + 1)
        )

    def skip(self, steps: int) -> None:
        """Count steps that make no update."""
        self.weights.counts[1] += steps

    def state(self) -> TrainingState:
        """Collect the features that have been updated, after those known from before."""
        weights, n_known = self.weights, len(self.known)
        new = np.flatnonzero(weights.slots > n_known)
        slots = np.concatenate([np.arange(n_known) + 1, weights.slots[new]])
        index, steps = self.features.index(new), int(weights.counts[1])
        last, average = weights.current[slots], weights.weighted[slots]
        average /= -steps
        average += last
        transitions = weights.transitions - weights.weighted_transitions / steps
        model = LinearModel(self.classes, index, average, transitions)
        return TrainingState(model, last, weights.transitions.copy(), steps, self.data.margin)

    def _learn_in_python(self, sample: int) -> bool:
        data, weights = self.data, self.weights
        scores = augmented_scores(data, weights, sample, sample)
        layout = data.layout[data.offsets[sample] : data.offsets[sample + 1]]
        states = np.empty(len(scores), dtype=np.int32)
        if len(states):
            transitions = weights.transitions + data.allowed
            states[:] = self.solver._best_states(scores, transitions, layout)
        return update(data, weights, sample, scores, states)
