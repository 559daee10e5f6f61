"""Replacing the parameters of a nested estimator, with a warning if the user had set them."""

import inspect
import warnings
from enum import Enum
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone


def override(part: Any, name: str, reason: str, **values: Any) -> Any:
    """Return a clone of the estimator `part` with some of its own parameters set to `values`.

    A UserWarning, "{name}__{key} is ignored: {reason}", is given for each parameter whose
    present value is neither its default nor the new one. `name` is the parameter that holds
    `part`, and `reason` should say what to set instead.
    """
    overridden = clone(part).set_params(**values)
    present = part.get_params(deep=False)
    parameters = inspect.signature(type(part).__init__).parameters
    for key, value in values.items():
        is_default = key in parameters and same_settings(present[key], parameters[key].default)
        if not is_default and not same_settings(present[key], value):
            warnings.warn(f"{name}__{key} is ignored: {reason}", UserWarning, stacklevel=3)
    return overridden


def seeded(part: Any, seed: int) -> Any:
    """Give an estimator `seed` as its `random_state`, if that is at its default."""
    parameter = inspect.signature(type(part).__init__).parameters.get("random_state")
    if parameter is not None and same_settings(part.random_state, parameter.default):
        part.set_params(random_state=seed)
    return part


def same_settings(a: Any, b: Any) -> bool:
    """Tell whether two values of a parameter are equal, as a value and its clone are.

    Estimators are compared by type and parameters, and dicts, lists, tuples and arrays by their
    items. Functions and classes are compared by identity. Other objects that define no
    ``__eq__`` are compared by type and public attributes, since `clone` copies them.
    """
    if a is b:
        return True
    if _is_array(a) or _is_array(b):
        if not (_is_array(a) and _is_array(b)) or np.shape(a) != np.shape(b):
            return False
        return same_settings(np.asarray(a).tolist(), np.asarray(b).tolist())
    if isinstance(a, partial) and isinstance(b, partial):
        return same_settings([a.func, a.args, a.keywords], [b.func, b.args, b.keywords])
    if inspect.isroutine(a) or isinstance(a, type | np.ufunc | Enum):
        # Unlike `is`, `==` also holds for two lookups of one bound method.
        return type(a) is type(b) and a == b
    if hasattr(a, "get_params"):
        return type(a) is type(b) and same_settings(
            a.get_params(deep=False), b.get_params(deep=False)
        )
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same_settings(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) or isinstance(b, list | tuple):
        return type(a) is type(b) and len(a) == len(b) and all(map(same_settings, a, b))
    if type(a).__eq__ is object.__eq__:
        return type(a) is type(b) and same_settings(_public_attributes(a), _public_attributes(b))
    if _is_nan(a) and _is_nan(b):
        return True
    is_equal = a == b
    # A sparse matrix gives one answer for each item.
    return isinstance(is_equal, bool | np.bool_) and bool(is_equal)


def _public_attributes(value: Any) -> dict[str, Any]:
    """Leave out what is private or fitted, and objects, which may refer back to `value`."""
    return {
        name: each
        for name, each in getattr(value, "__dict__", {}).items()
        if name == name.strip("_") and not hasattr(each, "__dict__")
    }


def _is_array(value: Any) -> bool:
    return hasattr(value, "__array__") and not isinstance(value, np.generic | type)


def _is_nan(value: Any) -> bool:
    return isinstance(value, float | np.floating) and bool(np.isnan(value))
