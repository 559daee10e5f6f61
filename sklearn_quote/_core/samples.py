"""Ragged samples, in the shapes that scikit-learn's tools can split and join."""

from collections.abc import Hashable, Iterable, Mapping, Sized
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def as_samples(values: Any, name: str) -> list[Any]:
    """List the samples of `values`, refusing what iterates over something other than samples."""
    if type(values) is list:  # the tests below are slow, and this runs for each sample
        return values.copy()
    if not isinstance(values, Iterable) and callable(getattr(values, "items", None)):
        values = values.items()  # pycrfsuite.ItemSequence
    is_frame = hasattr(values, "columns") and hasattr(values, "iloc")
    if is_frame or isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list, not {type(values).__name__}")
    return list(values)


def check_count(name: str, value: Any) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a whole number from 1 up, not {value!r}")


def check_same_length(X: Sized, y: Sized, names: tuple[str, str] = ("X", "y")) -> None:
    """Raise a ValueError that names the first sample which only one side has."""
    if len(X) != len(y):
        raise ValueError(
            f"{names[0]} has {len(X)} samples and {names[1]} has {len(y)}: "
            f"sample {min(len(X), len(y))} has no counterpart"
        )


def check_ids(ids: Any, n_samples: int) -> list[Any]:
    """Return one id per sample: its position, if none are given."""
    listed = list(range(n_samples)) if ids is None else as_samples(ids, "ids")
    if len(listed) != n_samples:
        raise ValueError(f"there are {len(listed)} ids for {n_samples} samples")
    return listed


def check_classes(classes: Array) -> None:
    """Raise a ValueError unless `classes` is a flat array of distinct labels."""
    if classes.ndim != 1 or not all(isinstance(label, Hashable) for label in classes):
        raise ValueError("the classes must be a list of labels")
    if len(set(classes)) < len(classes):
        raise ValueError("a class is listed twice")


def check_weights(sample_weight: Any, n_samples: int) -> Array:
    """Return one finite, non-negative weight per sample."""
    if sample_weight is None:
        return np.ones(n_samples)
    weights = np.array(sample_weight, dtype=np.float64)
    if weights.shape != (n_samples,):
        raise ValueError(f"sample_weight has shape {weights.shape}, for {n_samples} samples")
    bad = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(bad):
        raise ValueError(f"sample {bad[0]}: its weight {weights[bad[0]]} is not a number from 0 up")
    return weights


def refuse_rows(faulty: Array, offsets: Array, reason: str) -> None:
    """Raise a ValueError that names the sample and part of the first faulty row, if any."""
    if faulty.any():
        row = int(np.argmax(faulty))
        sample = np.searchsorted(offsets, row, side="right") - 1
        raise ValueError(f"sample {sample}: part {row - offsets[sample]} {reason}")


def check_labels(y: Iterable[Iterable[Any]]) -> None:
    """Raise a ValueError that names the first sample with a missing label."""
    for number, labels in enumerate(y):
        for place, label in enumerate(labels):
            if is_missing(label):
                raise ValueError(f"sample {number}: the label of token {place} is {label!r}")


def is_missing(label: Any) -> bool:
    """Tell None, NaN and pandas' NA, of which the last two do not equal themselves."""
    if isinstance(label, str) or not isinstance(label, Hashable):
        return False
    return label is None or str(label == label) != "True"


def ragged(samples: Iterable[Any]) -> Array:
    """Make a 1-D object array; `np.array` would turn 2-D whenever the lengths match."""
    return np.fromiter(samples, dtype=object)


def offsets_of(lengths: Any) -> Array:
    """Turn lengths into the n + 1 positions at which their runs start and end."""
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    offsets[1:] = lengths
    return offsets.cumsum(out=offsets)


def owners(offsets: Array) -> Array:
    """Give each row the number of the run that it lies in."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Concatenate ``range(start, end)`` for each pair, and return the offsets too."""
    offsets = offsets_of(ends - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], ends - starts), offsets


def split(rows: Any, offsets: Array) -> list[Any]:
    """Cut a flat sequence back into its runs."""
    return [rows[start:end] for start, end in pairwise(offsets.tolist())]
