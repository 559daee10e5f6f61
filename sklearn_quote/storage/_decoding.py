"""Rebuild an estimator from the JSON and the arrays that describe it."""

from typing import Any

from sklearn.pipeline import Pipeline

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.samples import Array, ragged
from sklearn_quote.storage._encoding import is_sklearn_estimator
from sklearn_quote.storage._types import stored_class
from sklearn_quote.storage._validation import check_fitted, check_parameters


def decode(node: Any, arrays: list[Array]) -> Any:
    """Undo `encode`."""
    return _Decoder(arrays).decode(node)


class _Decoder:
    def __init__(self, arrays: list[Array]) -> None:
        self._arrays = arrays
        self._shared: dict[int, Any] = {}

    def decode(self, node: Any) -> Any:
        def each(nodes: Any) -> list[Any]:
            return [self.decode(member) for member in nodes]

        match node:
            case list():
                return each(node)
            case {"tuple": members}:
                return tuple(each(members))
            case {"set": members}:
                return set(each(members))
            case {"keys": keys, "values": values}:
                return dict(zip(each(keys), each(values), strict=True))
            case {"objects": members}:
                return ragged(each(members))
            case {"array": number}:
                return self._arrays[number]
            case {"same_as": number}:
                return self._shared[number]
            case {"type": name, "parameters": parameters}:
                built = self._build(stored_class(name), parameters, node.get("fitted", {}))
                if "output" in node:
                    built.set_output(transform=node["output"])
                if "id" in node:
                    self._shared[node["id"]] = built
                return built
            case dict():
                raise ValueError(f"unknown entry with the keys {sorted(node)}")
        return node

    def _build(self, cls: type, parameters: dict[str, Any], fitted: dict[str, Any]) -> Any:
        if is_sklearn_estimator(cls):
            known = cls().get_params(deep=False)
            parameters = {key: given for key, given in parameters.items() if key in known}
        parameters = {key: self.decode(node) for key, node in parameters.items()}
        fitted = {key: self.decode(node) for key, node in fitted.items()}
        check_parameters(cls, parameters)
        check_fitted(cls, fitted)
        built = cls(**parameters)
        vars(built).update(fitted)
        if isinstance(built, RaggedEstimator) and fitted:
            built._check_loaded()
        elif isinstance(built, Pipeline):
            _check_steps(built.steps)
        return built


def _check_steps(steps: Any) -> None:
    for number, (name, step) in enumerate(steps, 1):
        method = "transform" if number < len(steps) else "fit"
        is_usable = step in (None, "passthrough") or hasattr(step, method)
        if not isinstance(name, str) or not is_usable:
            raise ValueError(f"step {number} of its Pipeline cannot {method}")
