"""The negative log-likelihood of a linear-chain CRF, and its gradient."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, owners
from sklearn_quote.linear._crf_kernels import (
    compute_residuals,
    potentials_of,
    sum_residuals,
    sum_squared_values,
    transpose,
)
from sklearn_quote.linear._dense import dense_squared_norm, sum_dense_residuals
from sklearn_quote.linear._learner import Examples
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._rows import blank_weights
from sklearn_quote.linear._training_features import TrainingFeatures

# The work is cut by the data alone, so that sums, and the model, are the same on any threads.
WORK_PER_TASK = 200_000


class Objective:
    """A function of one vector: the weights of (feature, label) pairs, then the transitions."""

    def __init__(
        self, examples: Examples, min_count: int, all_states: bool, run: Callable[..., Any] = map
    ) -> None:
        self.examples, self.run = examples, run
        table, n_labels = examples.table, len(examples.classes)
        self.features = TrainingFeatures(table, min_count)
        rows, n_features = self.features.rows, len(self.features.keys)
        self.allowed = examples.problems.solver._allowed(examples.classes)
        self.counts = self._gold_transitions()

        # The weights' array first serves to count which pairs occur.
        self.weights = blank_weights(n_features, n_labels)
        squares, dense = self.weights[1 : n_features + 1], self.features.dense
        row_weights = examples.weights[owners(table.offsets)]
        sum_squared_values(rows, examples.gold, row_weights, squares)
        # The vectors' dimensions are the last features. Each has a weight for every label.
        self.n_sparse = n_features - len(dense.features)
        per_dimension = dense_squared_norm(dense) / max(len(dense.features), 1)
        squares[self.n_sparse :] = per_dimension * row_weights.sum() / n_labels
        self.pairs = np.arange(squares.size) if all_states else np.flatnonzero(squares)
        self.states = squares.reshape(-1)
        self.squared_values = np.concatenate([self.states[self.pairs], self.counts.ravel()])

        self.columns = transpose(rows, self.n_sparse)
        self.residuals = blank_weights(table.n_rows, n_labels)
        self.slots = np.arange(max(n_features, table.n_rows), dtype=np.int32) + 1
        work_per_row = n_labels + len(dense.features)
        self.sample_tasks = _tasks(rows.offsets[table.offsets] + table.offsets * work_per_row)
        self.feature_tasks = _tasks(self.columns.offsets + np.arange(self.n_sparse + 1) * 4)

    def __call__(self, parameters: Array) -> tuple[float, Array]:
        transitions = self._set(parameters)
        potentials, examples = potentials_of(transitions + self.allowed), self.examples
        gradient, n_labels = np.empty(len(parameters), parameters.dtype), len(examples.classes)

        rows, dense, residuals = self.features.rows, self.features.dense, self.residuals[1:]

        def on_samples(task: tuple[int, int]) -> tuple[float, Array, Array]:
            first, end = task
            offsets, weights = examples.table.offsets[first : end + 1], examples.weights[first:]
            model = (self.slots, self.weights, potentials)
            loss, pairs = compute_residuals(
                rows, dense, *model, offsets, examples.gold, weights, residuals
            )
            return loss, pairs, sum_dense_residuals(dense, offsets[0], offsets[-1], residuals)

        def on_features(task: tuple[int, int]) -> None:
            part = slice(*np.searchsorted(self.pairs, np.multiply(task, n_labels)))
            sum_residuals(
                self.columns, *task, self.slots, self.residuals, self.pairs[part], gradient[part]
            )

        losses, pairs, dense_sums = zip(*self.run(on_samples, self.sample_tasks), strict=True)
        list(self.run(on_features, self.feature_tasks))
        dense_gradient = np.sum(dense_sums, axis=0).T.ravel()
        gradient[len(self.pairs) - len(dense_gradient) : len(self.pairs)] = dense_gradient
        expected = (np.sum(pairs, axis=0) * potentials[0])[: n_labels + 1, : n_labels + 1]
        gradient[len(self.pairs) :] = (expected - self.counts).ravel()
        loss = sum(losses) - float(np.sum(self.counts * transitions))
        return loss if np.isfinite(loss) else np.inf, gradient

    def model(self, parameters: Array) -> LinearModel:
        """Keep the features that have a weight."""
        transitions, classes = self._set(parameters), self.examples.classes
        kept = np.flatnonzero(
            np.bincount(self.pairs[parameters[: len(self.pairs)] != 0] // len(classes))
        )
        index = self.features.index(kept)
        return LinearModel(classes, index, self.weights[kept + 1], transitions)

    def release(self) -> None:
        """Free what only the gradient needs."""
        del self.columns, self.residuals

    def _set(self, parameters: Array) -> Array:
        self.states[self.pairs] = parameters[: len(self.pairs)]
        return parameters[len(self.pairs) :].reshape(self.counts.shape).astype(np.float64)

    def _gold_transitions(self) -> Array:
        offsets, counts = self.examples.table.offsets, np.zeros_like(self.allowed)
        path = np.insert(self.examples.gold, offsets, -1)  # -1 picks the edge's row and column
        np.add.at(
            counts, (path[:-1], path[1:]), np.repeat(self.examples.weights, np.diff(offsets) + 1)
        )
        counts[-1, -1] = 0  # empty samples
        return counts


def _tasks(work_before: Array) -> list[tuple[int, int]]:
    cuts = np.searchsorted(work_before, np.arange(0, work_before[-1], WORK_PER_TASK))
    return list(pairwise(np.unique([0, *cuts, len(work_before) - 1]).tolist()))
