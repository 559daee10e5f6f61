"""Vector features in the linear models: their standardization, and the kernels that score them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import LANES, add, load, multiply, prefetch, spread, store
from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote._core.table import Table
from sklearn_quote._core.table.vectors import MISSING, Vectors
from sklearn_quote.linear._rows import BLOCK

# A standardized vector's mean squared norm is its width, clipped to this range.
SQUARED_NORMS = 4, 16
# A dimension that is seldom set has a tiny deviation, which would make its few values huge.
MAX_DEVIATIONS = 8
MAX_ROWS_SAMPLED, NUMBERS_PER_CHUNK = 30_000, 1_000_000
# Scoring goes by tiles whose weights fit in the fastest cache. Rows are taken in pairs.
ROWS_AT_ONCE, COLUMNS_AT_ONCE = 32, 128
NUMBERS_PER_CACHE_LINE = 16


class DenseRows(NamedTuple):
    """A table's vectors, side by side as the columns of one matrix, without a copy.

    Block b fills the columns from ``bounds[b]`` to ``bounds[b + 1]``, in each row from
    ``numbers[starts[row, b]:]``. A column is the feature ``features[column]``, or -1, and its
    value is ``(number - means[column]) * factors[column]``.
    """

    numbers: Array
    starts: Array
    bounds: Array
    means: Array
    factors: Array
    features: Array


def fit_scaler(vectors: Vectors, key: str) -> Array:
    """Return the means and the factors that standardize each dimension, as two rows."""
    width, starts = vectors.blocks[key]
    rows = np.flatnonzero(starts != MISSING)
    rows = rows[:: len(rows) // MAX_ROWS_SAMPLED + 1]
    origin = vectors.matrix(key, rows[:1])[0]
    total, squares, reach = np.zeros((3, width))
    for chunk in np.array_split(rows, len(rows) * width // NUMBERS_PER_CHUNK + 1):
        # Measured from one of the vectors, so that a large mean costs the variance no precision.
        values = np.subtract(vectors.matrix(key, chunk), origin, dtype=np.float64)
        total += values.sum(axis=0)
        squares += np.einsum("ij,ij->j", values, values)
        reach = np.maximum(reach, np.abs(values).max(axis=0, initial=0))
    mean = total / len(rows)
    deviation = np.sqrt(np.maximum(squares / len(rows) - mean**2, 0))
    deviation = np.maximum(deviation, reach / MAX_DEVIATIONS)
    # A constant dimension may vary in a later batch, presumably as much as the others do.
    is_varying = deviation > 1e-30
    deviation[~is_varying] = deviation[is_varying].mean() if is_varying.any() else 1.0
    gain = np.sqrt(np.clip(width, *SQUARED_NORMS) / width)
    return np.array([origin + mean, gain / deviation], dtype=np.float32)


def dimension_names(scalers: Mapping[str, Array]) -> list[str]:
    """Name the columns, as in ``embedding[0]``."""
    return [
        f"{key}[{place}]" for key, scaler in scalers.items() for place in range(scaler.shape[1])
    ]


def dense_rows(table: Table, scalers: Mapping[str, Array], features: Array) -> DenseRows:
    """Lay out the vectors that `scalers` lists. `features` numbers their `dimension_names`."""
    starts = np.full((table.n_rows, len(scalers)), MISSING, dtype=np.int64)
    widths = [scaler.shape[1] for scaler in scalers.values()]
    for place, (key, width) in enumerate(zip(scalers, widths, strict=True)):
        if (block := table.vectors.blocks.get(key)) is None:
            if (table.items.values(key)[0] >= 0).any():
                raise ValueError(f"{key!r} holds no vectors, and had vectors of {width} in fit")
            continue
        if block.width != width:
            raise ValueError(
                f"the vectors under {key!r} have {block.width} numbers, and had {width} in fit"
            )
        starts[:, place] = block.starts
    means, factors = np.hstack([np.empty((2, 0), dtype=np.float32), *scalers.values()])
    return DenseRows(table.vectors.numbers, starts, offsets_of(widths), means, factors, features)


def dense_squared_norm(dense: DenseRows) -> float:
    """What the standardized vectors add to the squared norm of an average row."""
    shares = (dense.starts != MISSING).mean(axis=0)
    return float(shares @ np.clip(np.diff(dense.bounds), *SQUARED_NORMS))


def dense_matrix(dense: DenseRows) -> Array:
    """Build the standardized matrix."""
    matrix = np.empty((len(dense.starts), len(dense.features)), dtype=np.float32)
    standardize(dense, 0, len(matrix), matrix)
    return matrix


@jit
def standardize(dense: DenseRows, start: int, end: int, out: Array) -> None:
    """Write the rows from `start` to `end` to the first rows of `out`. A missing vector is 0."""
    for row in range(start, end):
        for block in range(len(dense.bounds) - 1):
            first, last = dense.bounds[block], dense.bounds[block + 1]
            target, source = out[row - start, first:last], dense.starts[row, block]
            if source == MISSING:
                target[:] = 0
                continue
            numbers = dense.numbers[source : source + last - first]
            means, factors = dense.means[first:last], dense.factors[first:last]
            for place in range(len(target)):
                target[place] = (numbers[place] - means[place]) * factors[place]


@jit
def add_dense_scores(
    dense: DenseRows, start: int, slots: Array, weights: Array, scores: Array, upcoming: int
) -> None:
    """Add to `scores` those of the vectors from row `start` on. See `score_rows` for `weights`.

    Meanwhile the vectors from row `upcoming` on are fetched from memory, to be ready in time.
    """
    n_columns, (n_rows, n_labels) = len(dense.features), scores.shape
    if n_columns == 0:
        return
    values = np.empty((ROWS_AT_ONCE, n_columns), dtype=np.float32)
    tile = np.empty((COLUMNS_AT_ONCE, BLOCK), dtype=np.float32)
    sums = np.empty((ROWS_AT_ONCE, BLOCK), dtype=np.float32)
    for first in range(0, n_rows, ROWS_AT_ONCE):
        count = min(ROWS_AT_ONCE, n_rows - first)
        standardize(dense, start + first, start + first + count, values)
        values[count : count + count % 2] = 0
        for label in range(0, n_labels, BLOCK):
            sums[:] = 0
            for column in range(0, n_columns, COLUMNS_AT_ONCE):
                features = dense.features[column : column + COLUMNS_AT_ONCE]
                _copy_weights(features, slots, weights, label, tile)
                for row in range(0, count, 2):
                    _prefetch_two_rows(dense.numbers, dense.starts, upcoming + first + row, column)
                    _multiply_two_rows(values, row, column, tile[: len(features)], sums)
            for row in range(count):
                for lane in range(min(BLOCK, n_labels - label)):
                    scores[first + row, label + lane] += sums[row, lane]


@jit(inline="always")
def _copy_weights(features: Array, slots: Array, weights: Array, label: int, tile: Array) -> None:
    """Lay BLOCK weights of each feature, from `label` on, side by side, where they load faster."""
    for column in range(len(features)):
        slot = slots[features[column]] if features[column] >= 0 else 0
        for lane in range(0, BLOCK, LANES):
            store(
                tile, column * BLOCK + lane, load(weights, slot * weights.shape[1] + label + lane)
            )


@jit(inline="always")
def _prefetch_two_rows(numbers: Array, starts: Array, row: int, column: int) -> None:
    for each in range(row, min(row + 2, len(starts))):
        for place in range(column, column + COLUMNS_AT_ONCE, NUMBERS_PER_CACHE_LINE):
            prefetch(numbers, starts[each, 0] + place)


@jit(inline="always")
def _multiply_two_rows(values: Array, row: int, first: int, tile: Array, sums: Array) -> None:
    """Add to `sums` the scores of two rows, from column `first` on. They share each weight."""
    upper1 = upper2 = upper3 = lower1 = lower2 = lower3 = spread(np.float32(0))
    upper, lower = values[row, first:], values[row + 1, first:]
    for column in range(len(tile)):
        above, below, at = spread(upper[column]), spread(lower[column]), column * BLOCK
        upper1 = add(upper1, multiply(above, load(tile, at)))
        lower1 = add(lower1, multiply(below, load(tile, at)))
        upper2 = add(upper2, multiply(above, load(tile, at + LANES)))
        lower2 = add(lower2, multiply(below, load(tile, at + LANES)))
        upper3 = add(upper3, multiply(above, load(tile, at + 2 * LANES)))
        lower3 = add(lower3, multiply(below, load(tile, at + 2 * LANES)))
    for place, lanes in enumerate((upper1, upper2, upper3, lower1, lower2, lower3)):
        at = row * BLOCK + place * LANES
        store(sums, at, add(load(sums, at), lanes))


@jit
def sum_dense_residuals(dense: DenseRows, start: int, end: int, residuals: Array) -> Array:
    """Sum each column times the residuals of the rows from `start` to `end`: labels by columns."""
    sums = np.zeros((residuals.shape[1], len(dense.features)), dtype=np.float32)
    values = np.empty((1, len(dense.features)), dtype=np.float32)
    for row in range(start, end if len(dense.features) else start):
        standardize(dense, row, row + 1, values)
        for label in range(len(sums)):
            residual, target, source = residuals[row, label], sums[label], values[0]
            for column in range(len(target)):
                target[column] += residual * source[column]
    return sums
