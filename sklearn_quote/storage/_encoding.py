"""Describe an estimator as JSON and plain arrays, without pickle."""

import dataclasses
from os import PathLike, fspath
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from sklearn_quote._core.samples import Array
from sklearn_quote._core.transformer import RaggedTransformer
from sklearn_quote.storage._types import stored_name


def encode(value: Any) -> tuple[Any, list[Array]]:
    """Return the JSON that describes `value`, and the numeric arrays that it refers to."""
    encoder = _Encoder()
    return encoder.encode(value, ""), encoder.arrays


class _Encoder:
    """A `place` is the way to a value, such as ``word_features.steps``, for error messages."""

    def __init__(self) -> None:
        self.arrays: list[Array] = []
        # Each object is kept beside its node, so that no other can take its id.
        self._nodes: dict[int, tuple[Any, dict[str, Any]]] = {}
        self._n_shared = 0

    def encode(self, value: Any, place: str) -> Any:
        def each(values: Any) -> list[Any]:
            return [self.encode(member, place) for member in values]

        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, PathLike):
            value = fspath(value)
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, list):
            return each(value)
        if isinstance(value, tuple):
            return {"tuple": each(value)}
        if isinstance(value, set | frozenset):
            return {"set": each(sorted(value, key=repr))}
        if isinstance(value, dict):
            return {"keys": each(value), "values": each(value.values())}
        if isinstance(value, np.ndarray) and value.dtype == object:
            return {"objects": each(value)}
        if isinstance(value, np.ndarray):
            return {"array": self._array_number(value)}
        if id(value) in self._nodes:
            return {"same_as": self._shared_number(self._nodes[id(value)][1])}
        node = self._encode_object(value, place)
        self._nodes[id(value)] = value, node
        return node

    def _array_number(self, array: Array) -> int:
        for number, known in enumerate(self.arrays):
            if known is array:
                return number
        self.arrays.append(array)
        return len(self.arrays) - 1

    def _shared_number(self, node: dict[str, Any]) -> int:
        if "id" not in node:
            node["id"] = self._n_shared
            self._n_shared += 1
        return node["id"]

    def _encode_object(self, value: Any, place: str) -> dict[str, Any]:
        def named(values: dict[str, Any]) -> dict[str, Any]:
            prefix = f"{place}." if place else ""
            return {key: self.encode(each, prefix + key) for key, each in values.items()}

        name = stored_name(type(value))
        if name is None or (is_sklearn_estimator(type(value)) and _fitted_attributes(value)):
            where = f", in {place}" if place else ""
            raise ValueError(
                f"a model file cannot hold {_describe_unstorable(value, where)}; "
                "pickle the estimator instead"
            )
        if not isinstance(value, BaseEstimator):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            return {"type": name, "parameters": named(fields)}
        parameters, fitted = named(_parameters(value)), named(_fitted_attributes(value))
        node: dict[str, Any] = {"type": name, "parameters": parameters, "fitted": fitted}
        if isinstance(value, RaggedTransformer) and value._output != "default":
            node["output"] = value._output
        return node


def is_sklearn_estimator(cls: type) -> bool:
    """Tell scikit-learn's own estimators, whose settings are stable but whose state is not.

    A Pipeline does not count, since its only state is that of its steps.
    """
    is_theirs = cls.__module__.startswith("sklearn.") and issubclass(cls, BaseEstimator)
    return is_theirs and cls is not Pipeline


def _parameters(estimator: BaseEstimator) -> dict[str, Any]:
    parameters = estimator.get_params(deep=False)
    if is_sklearn_estimator(type(estimator)):
        # What was left at its default stays so under any version of scikit-learn.
        defaults = type(estimator)().get_params(deep=False)
        return {key: given for key, given in parameters.items() if given != defaults[key]}
    # Our estimators fit clones, so only the settings of such a parameter matter.
    return {
        key: clone(given) if is_sklearn_estimator(type(given)) else given
        for key, given in parameters.items()
    }


def _fitted_attributes(estimator: BaseEstimator) -> dict[str, Any]:
    return {name: value for name, value in vars(estimator).items() if name.endswith("_")}


def _describe_unstorable(value: Any, where: str) -> str:
    """Name a value and its place, and give the reason why no file can hold it."""
    name = type(value).__name__
    if is_sklearn_estimator(type(value)) and _fitted_attributes(value):
        return f"a fitted {name}{where}: its state depends on the version of scikit-learn"
    return f"{value!r:.100}{where}: it stores no code, and rebuilds only this package's classes"
