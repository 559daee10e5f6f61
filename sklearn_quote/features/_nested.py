"""The `features` parameter of the estimators that build their own parts."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from sklearn_quote._core.overrides import override, seeded
from sklearn_quote._core.table import Table
from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
from sklearn_quote.solvers import Solver


def new_features(features: Any, solver: Solver, seed: int) -> Any:
    """Copy a transformer for fitting, and give each `EntropyGuidedFeatures` in it the solver.

    Returns None for "passthrough".
    """
    return _prepared(check_transformer(features, "features"), "features", solver, seed)


def apply_features(features: Any, table: Table) -> Table:
    """Run what `new_features` gave, once it is fitted. The solver's layout stays as it was."""
    if features is None:
        return table
    transformed = Table.of(features.transform(table))
    if not np.array_equal(transformed.offsets, table.offsets):
        raise ValueError("features must return as many samples and parts as it gets")
    return replace(transformed, layout=table.layout)


def check_transformer(transformer: Any, name: str) -> Any:
    """Return a parameter that is a transformer, or None if it is "passthrough"."""
    if isinstance(transformer, str) and transformer == "passthrough":
        return None
    has_methods = hasattr(transformer, "fit") and hasattr(transformer, "transform")
    if not has_methods or isinstance(transformer, type):
        raise ValueError(
            f'{name} must be a transformer, a Pipeline of them or "passthrough", not '
            f"{transformer!r:.60}. FunctionTransformer makes a transformer of a function"
        )
    return transformer


def _prepared(step: Any, name: str, solver: Solver, seed: int) -> Any:
    if isinstance(step, EntropyGuidedFeatures):
        return seeded(override(step, name, f"the parts need {solver!r}", solver=solver), seed)
    if isinstance(step, Pipeline):
        steps = [(key, _prepared(each, f"{name}__{key}", solver, seed)) for key, each in step.steps]
        return clone(step).set_params(steps=steps)
    return clone(step, safe=False)
