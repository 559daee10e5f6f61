"""Forward-backward over a chain, and the sums that turn its marginals into a gradient."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import LANES, add, load, multiply, spread, store
from sklearn_quote._core.samples import Array
from sklearn_quote.linear._dense import DenseRows, add_dense_scores
from sklearn_quote.linear._rows import Rows, score_rows

# A potential is at least this far above 0, as a logarithm, so that no position's sum underflows.
FLOOR = -250.0


def potentials_of(transitions: Array) -> tuple[Array, Array, float]:
    """Exponentiate transitions less their maximum; return them padded, transposed, and that."""
    shift = float(transitions.max()) if np.isfinite(transitions).any() else 0.0
    potentials = np.exp(np.maximum(transitions - shift, FLOOR)) * np.isfinite(transitions)
    padded = np.pad(potentials, (0, LANES))
    return padded, padded.T.copy(), shift


@jit(inline="always")
def _multiply_row(
    vectors: Array, row: int, matrix: Array, n_labels: int, out: Array, out_row: int
) -> None:
    """Set a row of `out` to a row of `vectors` times `matrix`."""
    for label in range(0, n_labels, LANES):
        lanes = spread(0.0)
        for other in range(n_labels):
            term = multiply(spread(vectors[row, other]), load(matrix, other * len(matrix) + label))
            lanes = add(lanes, term)
        store(out, out_row * out.shape[1] + label, lanes)


@jit
def forward_backward(
    scores: Array, forward: Array, backward: Array, shift: float, weight: float, pairs: Array
) -> float:
    """Replace `scores` by each label's marginal probability, and return the log partition.

    Adds `weight` times the expected count of each transition, short of its own potential as a
    factor, to `pairs`, which is shaped like `forward`. Each position is rescaled to sum to 1.
    """
    length, edge = scores.shape
    width = (edge + LANES - 1) // LANES * LANES
    alpha, ahead = np.zeros((length, width)), np.zeros((length, width))
    scales, beta = np.empty(length), np.zeros((1, width))
    log_partition = shift * (length + 1)
    for position in range(length):
        if position:
            _multiply_row(alpha, position - 1, forward, edge, alpha, position)
        highest, total = -np.inf, 0.0
        for label in range(edge):
            highest = max(highest, scores[position, label])
        for label in range(edge):
            excess = scores[position, label] - highest
            # The single-precision exponential is twice as fast, where it does not underflow.
            potential = np.exp(np.float32(excess)) if excess > -80 else np.exp(max(excess, FLOOR))
            reached = alpha[position, label] if position else forward[edge, label]
            scores[position, label], alpha[position, label] = potential, reached * potential
            total += reached * potential
        if not total > 0:
            return -np.inf
        scales[position] = 1 / total
        log_partition += highest + np.log(total)
        for label in range(edge):
            alpha[position, label] *= scales[position]
    total = 0.0
    for label in range(edge):
        total += alpha[length - 1, label] * forward[label, edge]
    if not total > 0:
        return -np.inf

    for label in range(edge):
        beta[0, label] = forward[label, edge] / total
        pairs[label, edge] += weight * alpha[length - 1, label] / total
    for position in range(length - 1, -1, -1):
        for label in range(edge):
            ahead[position, label] = scores[position, label] * beta[0, label] * scales[position]
            scores[position, label] = alpha[position, label] * beta[0, label]
        _multiply_row(ahead, position, backward, edge, beta, 0)
    for previous in range(edge):
        pairs[edge, previous] += weight * ahead[0, previous]
        for label in range(0, edge, LANES):
            lanes, at = spread(0.0), previous * len(pairs) + label
            for position in range(1, length):
                later = load(ahead, position * width + label)
                lanes = add(lanes, multiply(spread(alpha[position - 1, previous]), later))
            store(pairs, at, add(load(pairs, at), multiply(spread(weight), lanes)))
    return log_partition + np.log(total)


@jit
def compute_residuals(
    rows: Rows,
    dense: DenseRows,
    slots: Array,
    weights: Array,
    potentials: tuple[Array, Array, float],
    offsets: Array,
    gold: Array,
    sample_weights: Array,
    residuals: Array,
) -> tuple[float, Array]:
    """Fill `residuals` with each token's weighted marginals less its gold label.

    Returns the summed log partitions less the gold labels' scores, and `forward_backward`'s pairs.
    """
    forward, backward, shift = potentials
    loss, pairs = 0.0, np.zeros_like(forward)
    for sample in range(len(offsets) - 1):
        start, end, weight = offsets[sample], offsets[sample + 1], sample_weights[sample]
        if start == end:
            continue
        scores = score_rows(rows, start, end, slots, weights)
        add_dense_scores(dense, start, slots, weights, scores, upcoming=end)
        for row in range(start, end):
            loss -= weight * scores[row - start, gold[row]]
        loss += weight * forward_backward(scores, forward, backward, shift, weight, pairs)
        for row in range(start, end):
            scores[row - start, gold[row]] -= 1
            for label in range(scores.shape[1]):
                residuals[row, label] = weight * scores[row - start, label]
    return loss, pairs


@jit
def sum_residuals(
    columns: Rows, start: int, end: int, slots: Array, residuals: Array, pairs: Array, out: Array
) -> None:
    """Sum the residuals of the rows of each feature from `start` to `end`.

    `out` takes the sums at `pairs`, which count features by labels.
    """
    n_labels, done = residuals.shape[1], 0
    for first in range(start, end, 256):  # a few features at a time stay in the cache
        sums = score_rows(columns, first, min(first + 256, end), slots, residuals).ravel()
        while done < len(pairs) and pairs[done] < first * n_labels + len(sums):
            out[done] = sums[pairs[done] - first * n_labels]
            done += 1


@jit
def transpose(rows: Rows, n_features: int) -> Rows:
    """List the rows of each feature."""
    offsets = np.zeros(n_features + 2, dtype=np.int64)
    for feature in rows.features:
        offsets[feature + 2] += 1
    offsets = np.cumsum(offsets)
    members, values = np.empty_like(rows.features), np.empty_like(rows.values)
    for row in range(len(rows.offsets) - 1):
        for place in range(rows.offsets[row], rows.offsets[row + 1]):
            target = offsets[rows.features[place] + 1]
            members[target], offsets[rows.features[place] + 1] = row, target + 1
            if len(values):
                values[target] = rows.values[place]
    return Rows(offsets[:-1], members, values)


@jit
def sum_squared_values(rows: Rows, gold: Array, row_weights: Array, sums: Array) -> None:
    """Add each feature's squared value to `sums`, features by labels, at the gold label."""
    for row in range(len(gold)):
        for place in range(rows.offsets[row], rows.offsets[row + 1]):
            value = rows.values[place] if len(rows.values) else 1.0
            sums[rows.features[place], gold[row]] += row_weights[row] * value * value
