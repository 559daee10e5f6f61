"""Checks on estimators' parameters, which run when `fit` does."""

from math import inf, isfinite
from numbers import Integral, Real
from typing import Any


def check_number(
    estimator: Any, name: str, low: float, high: float = inf, *, whole: bool = False
) -> None:
    """Raise a ValueError unless the parameter is a finite number from `low` to `high`."""
    value = getattr(estimator, name)
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and isfinite(value) and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        limits = f"from {low} up" if high == inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {kind} {limits}, not {value!r}")


def check_choice(estimator: Any, name: str, choices: tuple[Any, ...]) -> None:
    """Raise a ValueError unless the parameter is one of `choices`."""
    value = getattr(estimator, name)
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
