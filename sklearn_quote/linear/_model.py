"""A fitted linear model."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, check_classes
from sklearn_quote._core.table import Table
from sklearn_quote._core.table.hashing import pack
from sklearn_quote.linear._dense import ROWS_AT_ONCE, add_dense_scores
from sklearn_quote.linear._feature_index import FeatureIndex, ItemRows
from sklearn_quote.linear._rows import add_template_scores, blank_weights, gather_rows, score_rows
from sklearn_quote.solvers import Solver
from sklearn_quote.solvers._problems import Problems
from sklearn_quote.solvers._transitions import first_forbidden

ROWS_PER_BLOCK = 20_000  # few enough that their features stay in the processor's cache


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A weight per feature and class, and per pair of neighbouring classes if it is a chain.

    `scale` is the unit of its scores, for code that compares them with fixed thresholds.
    """

    classes: Array
    features: FeatureIndex
    weights: Array
    transitions: Array
    scale: float = 1.0

    def __post_init__(self) -> None:
        # A model may come from a file, and the kernels check no bounds.
        check_classes(self.classes)
        n_classes = len(self.classes)
        if (
            n_classes == 0
            or self.weights.shape != (len(self.features), n_classes)
            or self.transitions.shape not in {(0, 0), (n_classes + 1, n_classes + 1)}
            or (self.weights.dtype, self.transitions.dtype) != (np.float32, np.float64)
        ):
            raise ValueError("the weights do not fit the model's features and classes")
        if not (np.isfinite(self.weights).all() and np.isfinite(self.transitions).all()):
            raise ValueError("the weights are not finite: scale the numeric features down")
        if not 0 < self.scale < np.inf:
            raise ValueError(f"the scale of the scores must be above 0, not {self.scale}")

    @classmethod
    def blank(cls) -> "LinearModel":
        """Make a model that chooses parts, and scores them all 0."""
        weights = np.zeros((0, 1), dtype=np.float32)
        return cls(np.array([True]), FeatureIndex(pack([])), weights, np.zeros((0, 0)))

    def scores(self, table: Table) -> Array:
        """Score every row with every class."""
        blocks, weights = self.features.blocks(table, ROWS_PER_BLOCK), self._kernel_weights
        scores = np.vstack([self._block_scores(*block) for block in blocks])
        if self.features.scalers:
            dense = self.features.dense_rows(table)
            add_dense_scores(dense, 0, *weights, scores, upcoming=ROWS_AT_ONCE)
        return scores

    def allowed_transitions(self, solver: Solver) -> Array:
        """The transitions, with -inf where `solver` rules one out."""
        allowed = solver._allowed(self.classes)
        if allowed.shape != self.transitions.shape:
            raise ValueError(f"the model was not fitted for {solver!r}")
        return self.transitions + allowed

    def states(self, problems: Problems) -> Array:
        """Find the best outputs, as a state per row."""
        transitions = self.allowed_transitions(problems.solver)
        states = problems.best(self.scores(problems.table), transitions)
        if (forbidden := first_forbidden(states, problems.table.offsets, transitions)) is not None:
            raise ValueError(f"sample {forbidden}: no path takes only allowed transitions")
        return states

    def named_weights(self) -> dict[tuple[str, Any], float]:
        """The weights that are not 0, by feature name and class."""
        names, (features, labels) = self.features.names(), np.nonzero(self.weights)
        keys = zip(map(names.__getitem__, features.tolist()), self.classes[labels], strict=True)
        return dict(zip(keys, self.weights[features, labels].tolist(), strict=True))

    def without(self, prefix: str) -> "LinearModel":
        """Leave out the features whose names start with `prefix`."""
        if prefix.encode() not in self.features.packed.tobytes():
            return self
        names = self.features.names()
        rows = [row for row, name in enumerate(names) if not name.startswith(prefix)]
        index = replace(self.features, packed=pack(names[row] for row in rows))
        return replace(self, features=index, weights=self.weights[rows])

    def compact(self, max_features: int) -> "LinearModel":
        """Keep the strongest features, rounded to 256 levels, so that the file is small."""
        # Adding the same to every class of a chain changes no decision.
        weights = self.weights
        if self.transitions.size:
            weights = weights - np.median(weights, axis=1, keepdims=True)
        strength = np.abs(weights).max(axis=1)
        step = 2.0 ** np.floor(np.log2(max(strength.max(initial=0), 1e-30) / 128))
        kept = np.argsort(-strength, kind="stable")[:max_features]
        names = self.features.names()
        rows = sorted(kept[strength[kept] > step / 2].tolist(), key=names.__getitem__)
        rounded = (np.rint(weights[rows] / step) * step + 0.0).astype(np.float32)
        index = replace(self.features, packed=pack(names[row] for row in rows))
        return replace(self, features=index, weights=rounded)

    def _block_scores(self, items: ItemRows, by_template: Array) -> Array:
        slots, weights = self._kernel_weights
        n_rows = by_template.shape[1]
        if len(self.classes) > 1:
            return score_rows(gather_rows(*items, by_template), 0, n_rows, slots, weights)
        # With one class, it is faster to add up template by template than row by row.
        sums, (_, item_codes, _, _) = np.zeros(n_rows, dtype=np.float32), items
        if len(item_codes):
            item_rows = gather_rows(*items, by_template[:0])
            sums[:] = score_rows(item_rows, 0, n_rows, slots, weights).ravel()
        add_template_scores(by_template, weights.ravel(), sums)
        return sums[:, None].astype(np.float64)

    @cached_property
    def _kernel_weights(self) -> tuple[Array, Array]:
        slots = np.arange(len(self.weights), dtype=np.int32) + 1
        padded = blank_weights(*self.weights.shape)
        padded[1 : len(slots) + 1] = self.weights
        return slots, padded

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
