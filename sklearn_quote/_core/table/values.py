"""What a value in a feature dict may be, and how nested values become flat pairs."""

import math
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array

Item = tuple[str, Any]
MAX_MAGNITUDE = 1e30  # well inside single precision, which the kernels use
_COLLECTIONS = list | tuple | set | frozenset


def checked_item(key: Any, value: Any) -> Item:
    """Return a pair whose value is a string, a number, or None where it is missing."""
    if type(value) is str:
        return str(key), value
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        return str(key), str(value)
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return str(key), None
    if isinstance(value, Real) and math.fabs(value) < MAX_MAGNITUDE:
        return str(key), value if isinstance(value, int) else float(value)
    raise TypeError(
        f"{key!r} is {value!r:.60}, which is not a string, a boolean, a finite number or a vector"
    )


def flatten_row(row: Any) -> Iterator[Item]:
    """Yield the pairs of a word, of a dict that may nest, or of a list of feature names."""
    if isinstance(row, str):
        yield "word", str(row)
    elif isinstance(row, Mapping):
        yield from _flatten(row, "")
    elif isinstance(row, _COLLECTIONS) and all(isinstance(name, str) for name in row):
        yield from ((str(name), True) for name in _in_order(row))
    else:
        raise TypeError(f"expected a dict of features, not {row!r}")


def _flatten(features: Mapping[Any, Any], prefix: str) -> Iterator[Item]:
    for key, value in features.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}:")
        elif is_vector(value):
            yield f"{prefix}{key}", as_vector(key, value)
        elif isinstance(value, _COLLECTIONS):
            yield from (checked_item(f"{prefix}{key}", each) for each in _in_order(value))
        else:
            yield checked_item(f"{prefix}{key}", value)


def _in_order(values: Any) -> Any:
    # The order of a set changes from run to run, and would change the model with it.
    return sorted(values, key=str) if isinstance(values, set | frozenset) else values


def is_vector(value: Any) -> bool:
    """Tell an array, or a list of numbers, from a list of strings."""
    if isinstance(value, np.ndarray) or getattr(value, "ndim", 0) > 0:  # as a pandas Series
        return True
    if not (isinstance(value, list | tuple) and value and isinstance(value[0], Real)):
        return False
    return not any(issubclass(kind, str) for kind in set(map(type, value)))


def as_vector(key: Any, value: Any) -> Array:
    try:
        numbers = np.asarray(value)
    except ValueError:  # lists nested to different depths
        numbers = np.empty((0, 0))
    if numbers.ndim != 1 or numbers.dtype.kind not in "biuf":
        raise TypeError(f"{key!r} is not a vector, which has one dimension and only numbers")
    return numbers
