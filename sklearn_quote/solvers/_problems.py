"""A batch of samples, as a solver and a learner see it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import Array, as_samples, check_same_length, refuse_rows, split
from sklearn_quote._core.table import Table
from sklearn_quote.solvers._kernels import solve_all
from sklearn_quote.solvers._solver import Solver


@dataclass(frozen=True)
class Problems:
    """The parts of all samples as the rows of one table, with the layout that the solver reads."""

    solver: Solver
    table: Table
    layout: Array

    @classmethod
    def of(cls, solver: Any, X: Any) -> Self:
        if not isinstance(solver, Solver):
            raise ValueError(f"solver must be an instance of solvers.Solver, not {solver!r}")
        table = X if isinstance(X, Table) else Table.of(_parts(solver, X))
        layout = np.empty((table.n_rows, len(solver.layout_keys)))
        for place, key in enumerate(solver.layout_keys):
            layout[:, place] = _numbers(table, key)
        solver._check_layout(layout, table.offsets)
        return cls(solver, table, layout)

    def gold(self, y: Any, classes: Array) -> Array:
        """Turn y into a state per row. A label outside `classes` gets the number after theirs."""
        y = as_samples(y, "y")
        check_same_length(self.table, y)
        numbers = {label: number for number, label in enumerate(classes)}
        states = np.empty(self.table.n_rows, dtype=np.int32)
        for sample, (output, layout, target) in enumerate(
            zip(y, self._split(self.layout), self._split(states), strict=True)
        ):
            try:
                target[:] = self.solver._gold_states(output, layout, numbers)
            except (TypeError, ValueError) as error:
                raise ValueError(f"sample {sample}: {error}") from None
        return states

    def best(self, scores: Array, transitions: Array) -> Array:
        """Find the states of the best outputs."""
        kernel = self.solver._kernel()
        if kernel is not None:
            return solve_all(kernel, scores, transitions, self.layout, self.table.offsets)
        states = np.empty(self.table.n_rows, dtype=np.int32)
        for part_scores, layout, target in zip(
            self._split(scores), self._split(self.layout), self._split(states), strict=True
        ):
            if len(target):
                target[:] = self.solver._best_states(part_scores, transitions, layout)
        return states

    def outputs(self, states: Array, classes: Array) -> Array:
        """Turn states into a y per sample."""
        return self.solver._outputs(self._split(states), self._split(self.layout), classes)

    def _split(self, rows: Array) -> list[Array]:
        return split(rows, self.table.offsets)


def _parts(solver: Solver, X: Any) -> list[Any]:
    samples = as_samples(X, "X")
    for number, sample in enumerate(samples):
        try:
            samples[number] = solver.parts(sample)
        except ValueError as error:
            raise ValueError(f"sample {number}: {error}") from error
    return samples


def _numbers(table: Table, key: str) -> Array:
    if key in table.layout:
        return table.layout[key]
    codes, values = table.items.values(key)
    numbers = np.array([np.nan if isinstance(value, str) else value for value in values] + [np.nan])
    refuse_rows(np.isnan(numbers[codes]), table.offsets, f"needs a number under {key!r}")
    return numbers[codes]
