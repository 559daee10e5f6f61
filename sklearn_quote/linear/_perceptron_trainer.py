"""One run of perceptron training."""

import numpy as np

from sklearn_quote._samples import Array
from sklearn_quote._table.hashing import pack
from sklearn_quote.linear._feature_index import FeatureIndex, TrainingFeatures
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._perceptron_kernels import (
    Lessons,
    Weights,
    augmented_scores,
    learn,
    update,
)
from sklearn_quote.linear._rows import blank_weights
from sklearn_quote.solvers import Solver

# Python sees Ctrl-C only between kernel calls, so each call gets about this much work.
WORK_PER_CALL = 100_000_000


class PerceptronTrainer:
    """Holds the weights while epochs run."""

    def __init__(
        self, solver: Solver, classes: Array, features: TrainingFeatures, lessons: Lessons
    ) -> None:
        self.solver, self.classes, self.features, self.lessons = solver, classes, features, lessons
        shape = (len(features.keys), len(classes))
        self.weights = Weights(
            slots=np.zeros(len(features.keys), dtype=np.int32),
            current=blank_weights(*shape),
            delayed=blank_weights(*shape),
            transitions=np.zeros_like(lessons.allowed),
            delayed_transitions=np.zeros_like(lessons.allowed),
            counts=np.zeros(2, dtype=np.int64),
        )

    def run_epoch(self, order: Array) -> int:
        """Learn from the samples in `order`, and count those that were wrong."""
        kernel, rows = self.solver._kernel(), self.features.rows
        if kernel is None:
            return sum(map(self._learn_in_python, order.tolist()))
        work = len(rows.features) * (8 + len(self.classes))
        work += len(rows.offsets) * self.lessons.allowed.size
        return sum(
            learn(kernel, rows, self.lessons, self.weights, samples)
            for samples in np.array_split(order, work // WORK_PER_CALL + 1)
        )

    def skip(self, steps: int) -> None:
        """Count steps that make no update."""
        self.weights.counts[1] += steps

    def model(self, average: bool) -> LinearModel:
        """Collect the features that were updated, with their last or their average weights."""
        updated = np.flatnonzero(self.weights.slots)
        slots = self.weights.slots[updated]
        weights, transitions = self.weights.current[slots], self.weights.transitions.copy()
        if average:
            steps = max(int(self.weights.counts[1]), 1)
            weights -= self.weights.delayed[slots] / steps
            transitions -= self.weights.delayed_transitions / steps
        index = FeatureIndex(pack(self.features.names(updated)))
        return LinearModel(self.classes, index, weights, transitions)

    def _learn_in_python(self, sample: int) -> bool:
        rows, lessons, weights = self.features.rows, self.lessons, self.weights
        scores = augmented_scores(rows, lessons, weights, sample)
        layout = lessons.layout[lessons.offsets[sample] : lessons.offsets[sample + 1]]
        states = np.empty(len(scores), dtype=np.int32)
        if len(states):
            transitions = weights.transitions + lessons.allowed
            states[:] = self.solver._best_states(scores, transitions, layout)
        return update(rows, lessons, weights, sample, states)
