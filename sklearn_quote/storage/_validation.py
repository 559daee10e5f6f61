"""Check that what a model file holds has the types which its class declares."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

_hints_of: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def check_parameters(cls: Any, parameters: dict[str, Any]) -> None:
    """Check a record's fields. An estimator checks its own settings, but trusts names as text."""
    if is_dataclass(cls):
        hints = {field.name: _hints_of(cls)[field.name] for field in fields(cls)}
    else:
        hints = {name: str for name, hint in _hints_of(cls.__init__).items() if hint is str}
    _check(cls, parameters, hints)


def check_fitted(cls: Any, fitted: dict[str, Any]) -> None:
    """Check an estimator's fitted attributes. Those that its class annotates must be there."""
    hints = {name: hint for name, hint in _hints_of(cls).items() if name.endswith("_")}
    for name in fitted:
        is_fitted_name = name.endswith("_") and not name.startswith("_")
        if is_dataclass(cls) or not is_fitted_name or (hasattr(cls, name) and name not in hints):
            raise ValueError(f"a {cls.__name__} has no fitted attribute {name!r}")
    for name in hints:
        if fitted and name not in fitted and not hasattr(cls, name):
            raise ValueError(f"its {cls.__name__} lacks {name}")
    _check(cls, fitted, hints)


def _check(cls: Any, values: dict[str, Any], hints: dict[str, Any]) -> None:
    for name, value in values.items():
        if name in hints and not _conforms(value, hints[name]):
            raise ValueError(f"the {name} of its {cls.__name__} is of the wrong type")


def _conforms(value: Any, hint: Any) -> bool:
    if hint is Any:
        return True
    if isinstance(hint, type):
        return isinstance(value, int | float if hint is float else hint)
    origin, members = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_conforms(value, member) for member in members)
    if origin is dict:
        return isinstance(value, dict) and all(
            _conforms(key, members[0]) and _conforms(each, members[1])
            for key, each in value.items()
        )
    if origin is tuple and members[-1] is not ...:
        is_as_long = isinstance(value, tuple) and len(value) == len(members)
        return is_as_long and all(map(_conforms, value, members))
    if origin in (list, tuple):
        return isinstance(value, origin) and all(_conforms(each, members[0]) for each in value)
    # What is left is `Array`, whose shape and dtype are for its owner to check.
    return isinstance(value, np.ndarray) and value.ndim > 0
