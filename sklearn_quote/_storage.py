"""Turn estimators into JSON and plain arrays, and back, without pickle."""

import dataclasses
from typing import Any, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from sklearn_quote._base import RaggedEstimator
from sklearn_quote._samples import Array, ragged
from sklearn_quote._stored_types import check_fitted, check_parameters

Stored = TypeVar("Stored", bound=type)
_STORABLE: dict[str, type] = {}


def storable(cls: Stored) -> Stored:
    """Let model files hold this estimator or dataclass. No other class is ever built from one."""
    _STORABLE[cls.__name__] = cls
    return cls


def encode(value: Any, arrays: list[Array]) -> Any:
    """Describe `value` as JSON, moving its numeric arrays to `arrays`."""

    def each(values: Any) -> list[Any]:
        return [encode(member, arrays) for member in values]

    def named(values: dict[str, Any]) -> dict[str, Any]:
        return dict(zip(values, each(values.values()), strict=True))

    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return each(value)
    if isinstance(value, tuple):
        return {"tuple": each(value)}
    if isinstance(value, dict):
        return {"keys": each(value), "values": each(value.values())}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return {"objects": each(value)}
    if isinstance(value, np.ndarray):
        # An array that several objects share is stored once.
        number = next((n for n, array in enumerate(arrays) if array is value), len(arrays))
        arrays[number : number + 1] = [value]
        return {"array": number}
    name = type(value).__name__
    if _is_foreign_estimator(value) and _fitted_attributes(value):
        raise ValueError(
            f"a model file cannot hold a fitted {name}, whose state depends on the version of "
            "scikit-learn; pickle the estimator instead"
        )
    if _STORABLE.get(name) is not type(value):
        raise ValueError(f"a model file cannot hold {value!r}; pickle the estimator instead")
    if not isinstance(value, BaseEstimator):
        record: Any = value
        fields = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
        return {"class": name, "parameters": named(fields)}
    parameters, fitted = value.get_params(deep=False), _fitted_attributes(value)
    if _is_foreign(type(value)):
        # What was left at its default stays so under any version of scikit-learn.
        defaults = type(value)().get_params(deep=False)
        parameters = {key: given for key, given in parameters.items() if given != defaults[key]}
    elif name != "Pipeline":
        # Our estimators fit clones, so only the settings of such a parameter matter.
        parameters |= {k: clone(v) for k, v in parameters.items() if _is_foreign_estimator(v)}
    return {"class": name, "parameters": named(parameters), "fitted": named(fitted)}


def decode(node: Any, arrays: list[Array]) -> Any:
    """Undo `encode`."""

    def each(nodes: Any) -> list[Any]:
        return [decode(member, arrays) for member in nodes]

    def named(nodes: dict[str, Any]) -> dict[str, Any]:
        return dict(zip(nodes, each(nodes.values()), strict=True))

    match node:
        case list():
            return each(node)
        case {"tuple": members}:
            return tuple(each(members))
        case {"keys": keys, "values": values}:
            return dict(zip(each(keys), each(values), strict=True))
        case {"objects": members}:
            return ragged(each(members))
        case {"array": number}:
            return arrays[number]
        case {"class": name, "parameters": parameters}:
            if name not in _STORABLE:
                raise ValueError(f"it holds a {name!r}, which this release does not know")
            cls = _STORABLE[name]
            if _is_foreign(cls):
                known = cls().get_params(deep=False)
                parameters = {key: given for key, given in parameters.items() if key in known}
            parameters, fitted = named(parameters), named(node.get("fitted", {}))
            check_parameters(cls, parameters)
            check_fitted(cls, fitted)
            built = cls(**parameters)
            vars(built).update(fitted)
            if isinstance(built, RaggedEstimator) and fitted:
                built._check_loaded()
            elif isinstance(built, Pipeline):
                _check_steps(built.steps)
            return built
        case dict():
            raise ValueError(f"unknown entry with the keys {sorted(node)}")
    return node


def _check_steps(steps: Any) -> None:
    for number, (name, step) in enumerate(steps, 1):
        method = "transform" if number < len(steps) else "fit"
        if not isinstance(name, str) or not (
            step in (None, "passthrough") or hasattr(step, method)
        ):
            raise ValueError(f"step {number} of its Pipeline cannot {method}")


def _is_foreign(cls: type) -> bool:
    """scikit-learn's own estimators are stored as settings only: their state is not stable."""
    return cls.__module__.startswith("sklearn.") and cls.__name__ != "Pipeline"


def _is_foreign_estimator(value: Any) -> bool:
    return isinstance(value, BaseEstimator) and _is_foreign(type(value))


def _fitted_attributes(estimator: BaseEstimator) -> dict[str, Any]:
    return {name: value for name, value in vars(estimator).items() if name.endswith("_")}
