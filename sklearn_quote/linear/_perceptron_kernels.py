"""The perceptron's hot loop: score a sample, solve it, and update the weights."""

from typing import NamedTuple

import numpy as np
from numba import njit

from sklearn_quote._samples import Array
from sklearn_quote.linear._rows import Rows, score_rows
from sklearn_quote.solvers._kernels import OFF, solve


class Lessons(NamedTuple):
    """The training samples. `costs` is empty for the Hamming loss."""

    offsets: Array
    layout: Array
    gold: Array
    weights: Array
    costs: Array
    margin: float
    allowed: Array


class Weights(NamedTuple):
    """The weights in training.

    A feature gets its slot, a row of `current`, at its first update, so those that are never
    updated take no memory. `delayed` sums each update times the steps before it: the average
    over all steps is ``current - delayed / steps``. `counts` holds slots used and steps taken.
    """

    slots: Array
    current: Array
    delayed: Array
    transitions: Array
    delayed_transitions: Array
    counts: Array


@njit(cache=True, nogil=True)
def augmented_scores(rows: Rows, lessons: Lessons, weights: Weights, sample: int) -> Array:
    """Score a sample's parts, and add the loss that choosing each would bring."""
    start, end = lessons.offsets[sample], lessons.offsets[sample + 1]
    scores = score_rows(rows, start, end, weights.slots, weights.current)
    gold, costs, margin = lessons.gold, lessons.costs, lessons.margin
    for row in range(start, end):
        for label in range(scores.shape[1]):
            hamming = -0.5 if label == gold[row] else 0.5
            scores[row - start, label] += margin * (costs[row, label] if len(costs) else hamming)
    return scores


@njit(cache=True, nogil=True)
def _move_row(rows: Rows, weights: Weights, row: int, right: int, wrong: int, step: float) -> None:
    offsets, features, values = rows
    slots, current, delayed, _, _, counts = weights
    for place in range(offsets[row], offsets[row + 1]):
        feature = features[place]
        if slots[feature] == 0:
            counts[0] += 1
            slots[feature] = counts[0]
        slot, change = slots[feature], step * values[place] if len(values) else step
        if right != OFF:
            current[slot, right] += change
            delayed[slot, right] += change * counts[1]
        if wrong != OFF:
            current[slot, wrong] -= change
            delayed[slot, wrong] -= change * counts[1]


@njit(cache=True, nogil=True)
def _move_transitions(weights: Weights, path: Array, step: float) -> None:
    previous = edge = len(weights.transitions) - 1
    for position in range(len(path) + 1):
        label = path[position] if position < len(path) else edge
        weights.transitions[previous, label] += step
        weights.delayed_transitions[previous, label] += step * weights.counts[1]
        previous = label


@njit(cache=True, nogil=True)
def update(rows: Rows, lessons: Lessons, weights: Weights, sample: int, states: Array) -> bool:
    """Move the weights towards the gold parts and away from `states`; say if they differed."""
    start = lessons.offsets[sample]
    gold, step = lessons.gold[start : start + len(states)], lessons.weights[sample]
    is_wrong = False
    for place in range(len(states)):
        if states[place] != gold[place]:
            _move_row(rows, weights, start + place, gold[place], states[place], step)
            is_wrong = True
    if is_wrong and len(weights.transitions):
        _move_transitions(weights, gold, step)
        _move_transitions(weights, states, -step)
    weights.counts[1] += 1
    return is_wrong


@njit(cache=True, nogil=True)
def learn(kernel: int, rows: Rows, lessons: Lessons, weights: Weights, samples: Array) -> int:
    """Learn from each of `samples` in turn with a compiled solver; count the mistakes."""
    mistakes = 0
    for sample in samples:
        scores = augmented_scores(rows, lessons, weights, sample)
        layout = lessons.layout[lessons.offsets[sample] : lessons.offsets[sample + 1]]
        states = np.empty(len(scores), dtype=np.int32)
        solve(kernel, scores, weights.transitions + lessons.allowed, layout, states)
        mistakes += update(rows, lessons, weights, sample, states)
    return mistakes
