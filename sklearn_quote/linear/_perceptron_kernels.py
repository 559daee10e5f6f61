"""The perceptron's hot loop: score a sample, solve it, and update the weights."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote.linear._rows import Rows, score_rows
from sklearn_quote.solvers._kernels import OFF, solve


class Lessons(NamedTuple):
    """The training samples. `costs` is empty for the Hamming loss; `cap` is MIRA's, or 0."""

    offsets: Array
    layout: Array
    gold: Array
    weights: Array
    costs: Array
    margin: float
    allowed: Array
    cap: float


class Weights(NamedTuple):
    """The weights in training.

    A feature gets its slot, a row of `current`, at its first update, so those that are never
    updated take no memory. `delayed` sums each update times the steps before it: the average
    over all steps is ``current - delayed / steps``. `counts` holds slots used and steps taken.
    `scratch`, for MIRA, is all zeros between updates.
    """

    slots: Array
    current: Array
    delayed: Array
    transitions: Array
    delayed_transitions: Array
    counts: Array
    scratch: Array


@jit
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


@jit
def _move_rows(
    rows: Rows, weights: Weights, target: Array, start: int, gold: Array, states: Array, step: float
) -> float:
    """Add to `target` a step along the gold parts' features less those of `states`.

    Returns by how much that raised the squared norm of `target`.
    """
    offsets, features, values = rows
    slots, counts, growth = weights.slots, weights.counts, 0.0
    for row in range(len(states)):
        if states[row] == gold[row]:
            continue
        for place in range(offsets[start + row], offsets[start + row + 1]):
            feature = features[place]
            if slots[feature] == 0:
                counts[0] += 1
                slots[feature] = counts[0]
            slot, change = slots[feature], step * values[place] if len(values) else step
            for label, signed in ((gold[row], change), (states[row], -change)):
                if label != OFF:
                    growth += signed * (2 * target[slot, label] + signed)
                    target[slot, label] += signed
    return growth


@jit
def _transition_difference(weights: Weights, gold: Array, states: Array) -> Array:
    difference = np.zeros_like(weights.transitions)
    if len(difference):
        for path, sign in ((gold, 1), (states, -1)):
            previous = -1  # the edge's row and column
            for label in path:
                difference[previous, label] += sign
                previous = label
            difference[previous, -1] += sign
    return difference


@jit
def update(
    rows: Rows, lessons: Lessons, weights: Weights, sample: int, scores: Array, states: Array
) -> bool:
    """Move the weights towards the gold parts and away from `states`; say if they differed."""
    start, before = lessons.offsets[sample], weights.counts[1]
    gold, step = lessons.gold[start : start + len(states)], lessons.weights[sample]
    weights.counts[1] += 1
    is_wrong, violation = False, 0.0
    for row in range(len(states)):
        if states[row] != gold[row]:
            is_wrong = True
            violation += scores[row, states[row]] if states[row] != OFF else 0.0
            violation -= scores[row, gold[row]] if gold[row] != OFF else 0.0
    if not is_wrong:
        return False
    difference = _transition_difference(weights, gold, states).ravel()
    transitions, delayed = weights.transitions.ravel(), weights.delayed_transitions.ravel()
    if lessons.cap:
        # MIRA takes the shortest step after which the gold output wins by the loss.
        norm = _move_rows(rows, weights, weights.scratch, start, gold, states, 1.0)
        _move_rows(rows, weights, weights.scratch, start, gold, states, -1.0)
        for place in range(len(difference)):
            norm += difference[place] ** 2
            violation -= difference[place] * transitions[place]
        step *= min(lessons.cap, max(violation, 0.0) / norm) if norm > 1e-9 else 0.0
    _move_rows(rows, weights, weights.current, start, gold, states, step)
    _move_rows(rows, weights, weights.delayed, start, gold, states, step * before)
    for place in range(len(difference)):
        transitions[place] += step * difference[place]
        delayed[place] += step * before * difference[place]
    return True


@jit
def learn(kernel: int, rows: Rows, lessons: Lessons, weights: Weights, samples: Array) -> int:
    """Learn from each of `samples` in turn with a compiled solver; count the mistakes."""
    mistakes = 0
    for sample in samples:
        scores = augmented_scores(rows, lessons, weights, sample)
        layout = lessons.layout[lessons.offsets[sample] : lessons.offsets[sample + 1]]
        states = np.empty(len(scores), dtype=np.int32)
        solve(kernel, scores, weights.transitions + lessons.allowed, layout, states)
        mistakes += update(rows, lessons, weights, sample, scores, states)
    return mistakes
