"""The perceptron's hot loop: score a sample, solve it, and update the weights."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote.linear._dense import DenseRows, add_dense_scores, standardize
from sklearn_quote.linear._rows import Rows, score_rows
from sklearn_quote.solvers._kernels import OFF, solve


class TrainingSet(NamedTuple):
    """The training samples. `costs` is empty for the Hamming loss; `max_step` is MIRA's, or 0."""

    rows: Rows
    dense: DenseRows
    offsets: Array
    layout: Array
    gold: Array
    weights: Array
    costs: Array
    margin: float
    allowed: Array
    max_step: float


class Weights(NamedTuple):
    """The weights in training.

    A feature gets its slot, a row of `current`, at its first update, so those that are never
    updated take no memory. `weighted` sums each update times the steps before it: the average
    over all steps is ``current - weighted / steps``. `counts` holds slots used and steps taken.
    `scratch`, for MIRA, is all zeros between updates. The first `n_known` slots come from an
    earlier model. They and the transitions move by `known_share` of a step.
    """

    slots: Array
    current: Array
    weighted: Array
    transitions: Array
    weighted_transitions: Array
    counts: Array
    scratch: Array
    n_known: int
    known_share: float


@jit
def augmented_scores(data: TrainingSet, weights: Weights, sample: int, upcoming: int) -> Array:
    """Score a sample's parts, and add the loss that choosing each would bring.

    `upcoming` is the sample that will probably be next.
    """
    start, end = data.offsets[sample], data.offsets[sample + 1]
    scores = score_rows(data.rows, start, end, weights.slots, weights.current)
    add_dense_scores(
        data.dense, start, weights.slots, weights.current, scores, data.offsets[upcoming]
    )
    gold, costs, margin = data.gold, data.costs, data.margin
    for row in range(end - start):
        right = gold[start + row]
        if len(costs):
            for label in range(scores.shape[1]):
                scores[row, label] += margin * costs[start + row, label]
        else:
            for label in range(scores.shape[1]):
                scores[row, label] += margin * (-0.5 if label == right else 0.5)
    return scores


@jit
def _add_features(
    weights: Weights,
    features: Array,
    values: Array,
    gold: int,
    found: int,
    step: float,
    is_trial: bool,
) -> float:
    """Add `step` times some features' values to the label `gold`, and take that from `found`.

    A trial changes only `scratch`, and returns by how much that raised its squared norm.
    """
    slots, counts, n_known = weights.slots, weights.counts, weights.n_known
    current, weighted, scratch = weights.current, weights.weighted, weights.scratch
    known_share, steps_before, growth = weights.known_share, counts[1], 0.0
    for place in range(np.uint64(len(features))):
        feature = np.uint64(features[place])
        if slots[feature] == 0:
            counts[0] += 1
            slots[feature] = counts[0]
        slot, change = np.uint64(slots[feature]), step * values[place] if len(values) else step
        moved = change if slots[feature] > n_known else change * known_share
        for label, sign in ((gold, 1.0), (found, -1.0)):
            if label == OFF:
                continue
            column = np.uint64(label)
            if is_trial:
                growth += change * (2 * sign * scratch[slot, column] + moved)
                scratch[slot, column] += sign * moved
            else:
                current[slot, column] += sign * moved
                weighted[slot, column] += sign * moved * steps_before
    return growth


@jit
def _add_difference(
    data: TrainingSet, weights: Weights, start: int, states: Array, step: float, is_trial: bool
) -> float:
    """Add the gold parts' features less those of `states`, as `_add_features` does."""
    (offsets, features, values), dense, growth = data.rows, data.dense, 0.0
    vector = np.empty((1, len(dense.features)), dtype=np.float32)
    for row in range(start, start + len(states)):
        gold, found = data.gold[row], states[row - start]
        if found == gold:
            continue
        own = slice(offsets[row], offsets[row + 1])
        growth += _add_features(weights, features[own], values[own], gold, found, step, is_trial)
        if len(dense.features):
            standardize(dense, row, row + 1, vector)
            growth += _add_features(weights, dense.features, vector[0], gold, found, step, is_trial)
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
def update(data: TrainingSet, weights: Weights, sample: int, scores: Array, states: Array) -> bool:
    """Move the weights towards the gold parts and away from `states`; say if they differed."""
    start, steps_before = data.offsets[sample], weights.counts[1]
    gold, step = data.gold[start : start + len(states)], data.weights[sample]
    is_wrong, violation = False, 0.0
    for row in range(len(states)):
        if states[row] != gold[row]:
            is_wrong = True
            violation += scores[row, states[row]] if states[row] != OFF else 0.0
            violation -= scores[row, gold[row]] if gold[row] != OFF else 0.0
    if not is_wrong:
        weights.counts[1] += 1
        return False
    difference = _transition_difference(weights, gold, states).ravel()
    transitions, weighted = weights.transitions.ravel(), weights.weighted_transitions.ravel()
    if data.max_step:
        # MIRA takes the shortest step after which the gold output wins by the loss.
        norm = _add_difference(data, weights, start, states, 1.0, True)
        _add_difference(data, weights, start, states, -1.0, True)
        for place in range(len(difference)):
            norm += weights.known_share * difference[place] ** 2
            violation -= difference[place] * transitions[place]
        step *= min(data.max_step, max(violation, 0.0) / norm) if norm > 1e-9 else 0.0
    _add_difference(data, weights, start, states, step, False)
    step *= weights.known_share
    for place in range(len(difference)):
        transitions[place] += step * difference[place]
        weighted[place] += step * steps_before * difference[place]
    weights.counts[1] += 1
    return True


@jit
def learn(kernel: int, data: TrainingSet, weights: Weights, samples: Array) -> int:
    """Learn from each of `samples` in turn with a compiled solver; count the mistakes."""
    mistakes, transitions = 0, np.empty_like(data.allowed)
    summed, learned, allowed = (
        transitions.ravel(),
        weights.transitions.ravel(),
        data.allowed.ravel(),
    )
    for turn, sample in enumerate(samples):
        for place in range(len(summed)):
            summed[place] = learned[place] + allowed[place]
        scores = augmented_scores(data, weights, sample, samples[(turn + 1) % len(samples)])
        layout = data.layout[data.offsets[sample] : data.offsets[sample + 1]]
        states = np.empty(len(scores), dtype=np.int32)
        solve(kernel, scores, transitions, layout, states)
        mistakes += update(data, weights, sample, scores, states)
    return mistakes
