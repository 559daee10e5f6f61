"""Orthant-wise limited-memory quasi-Newton minimization (Andrew and Gao, 2007).

SciPy's L-BFGS-B has no L1 penalty, and on half a million weights its own step takes about as
long as the CRF's gradient, on one thread.
"""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array

MEMORY = 6
MAX_HALVINGS = 25
SUFFICIENT_DECREASE = 1e-4


def minimize(
    function: Callable[[Array], tuple[float, Array]], curvature: Array, c1: float, c2: float
) -> Iterator[tuple[Array, float, Array]]:
    """Minimize ``function(x) + c1 * |x| + c2 * x @ x`` from 0.

    Each step yields x, that total, and its slope there. It ends when no step lowers the total.
    `curvature` guesses the Hessian's diagonal up to a factor, which saves most of the steps.
    """

    def evaluate(x: Array) -> tuple[float, Array]:
        loss, gradient = function(x)
        _add(gradient, 2 * c2, x)
        penalty = c2 * _dot(x, x) + (c1 * np.abs(x).sum(dtype=np.float64) if c1 else 0.0)
        return float(loss + penalty), gradient

    scale, x = (1 / curvature).astype(np.float32), np.zeros(len(curvature), dtype=np.float32)
    history: deque[tuple[Array, Array, float]] = deque(maxlen=MEMORY)
    total, gradient = evaluate(x)
    while True:
        slope = _pseudo_gradient(x, gradient, c1) if c1 else gradient
        yield x, total, slope
        direction = _direction(slope, history, scale)
        step = 1.0 if history else 1 / max(float(np.abs(direction).max()), 1.0)
        for _ in range(MAX_HALVINGS):
            moved = _move(x, step, direction, slope, c1 > 0)
            change = moved - x
            new_total, new_gradient = evaluate(moved)
            if new_total < total + SUFFICIENT_DECREASE * min(_dot(slope, change), 0):
                break
            step /= 2
        else:
            return
        gradient_change = new_gradient - gradient
        if (product := _dot(change, gradient_change)) > 0:
            history.append((change, gradient_change, product))
        x, total, gradient = moved, new_total, new_gradient


def _direction(slope: Array, history: deque[tuple[Array, Array, float]], scale: Array) -> Array:
    """The two-loop recursion."""
    direction, shares = -slope, []
    for change, gradient_change, product in reversed(history):
        shares.append(_dot(change, direction) / product)
        _add(direction, -shares[-1], gradient_change)
    direction *= scale
    if history:
        _, gradient_change, product = history[-1]
        direction *= product / _dot(gradient_change, gradient_change * scale)
    for change, gradient_change, product in history:
        _add(direction, shares.pop() - _dot(gradient_change, direction) / product, change)
    return direction


@jit(fastmath={"reassoc"})
def _dot(first: Array, second: Array) -> float:
    """Sum in double precision, and in an order that no library's threads can change."""
    total = 0.0
    for place in range(len(first)):
        total += np.float64(first[place]) * second[place]
    return total


@jit
def _add(target: Array, factor: float, source: Array) -> None:
    for place in range(len(target)):
        target[place] += np.float32(factor) * source[place]


@jit
def _pseudo_gradient(x: Array, gradient: Array, c1: float) -> Array:
    """The slope with the L1 penalty; at 0, that of the side which goes down, if one does."""
    slope = np.empty_like(gradient)
    for place in range(len(x)):
        rising, falling = gradient[place] + c1, gradient[place] - c1
        at_zero = min(rising, 0.0) + max(falling, 0.0)
        slope[place] = rising if x[place] > 0 else falling if x[place] < 0 else at_zero
    return slope


@jit
def _move(x: Array, step: float, direction: Array, slope: Array, keep_orthant: bool) -> Array:
    """Take a step. Under an L1 penalty no weight crosses 0, or leaves it uphill."""
    moved = np.empty_like(x)
    for place in range(len(x)):
        value = x[place] + np.float32(step) * direction[place]
        side = x[place] if x[place] != 0 else -slope[place]
        moved[place] = 0 if keep_orthant and value * side <= 0 else value
    return moved
