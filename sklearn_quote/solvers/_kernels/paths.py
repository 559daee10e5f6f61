"""The Viterbi algorithm, for the best path and the k best paths through a chain of labels.

``transitions[a, b]`` scores label b after label a. Its last row is for the start of a sample,
and its last column for the end.
"""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import LANES, add, load, maximum, spread, store
from sklearn_quote._core.samples import Array


@jit
def best_path(scores: Array, transitions: Array, path: Array) -> None:
    """Fill `path` with the labels of highest total score; ties go to the earlier label."""
    length, n_labels = scores.shape
    boundary = n_labels
    # Rows are padded to whole SIMD vectors.
    width = (n_labels + LANES - 1) // LANES * LANES
    best, padded_transitions = np.empty((length, width)), np.empty((n_labels, width))
    for label in range(n_labels):
        best[0, label] = transitions[boundary, label] + scores[0, label]
        for onward in range(width):
            padded_transitions[label, onward] = transitions[label, min(onward, n_labels - 1)]
    # No back pointers are stored: the backward pass recomputes those on the best path.
    for position in range(1, length):
        for label in range(0, width, LANES):
            lanes = spread(-np.inf)
            for previous in range(n_labels):
                reached = spread(best[position - 1, previous])
                steps = load(padded_transitions, previous * width + label)
                lanes = maximum(add(reached, steps), lanes)
            store(best, position * width + label, lanes)
        for label in range(n_labels):
            best[position, label] += scores[position, label]
    following = boundary
    for position in range(length - 1, -1, -1):
        chosen, highest = 0, -np.inf
        for label in range(n_labels):
            total = best[position, label] + transitions[label, following]
            if total > highest:
                chosen, highest = label, total
        path[position] = following = chosen


@jit
def best_paths(scores: Array, transitions: Array, offsets: Array, k: int) -> tuple[Array, Array]:
    """Return the k best paths of each sample, as k rows of labels, and their totals by sample.

    Where a sample has fewer than k paths, the remaining totals are -inf.
    """
    n_labels = boundary = scores.shape[1]
    paths = np.zeros((k, len(scores)), dtype=np.int32)
    totals = np.full((len(offsets) - 1, k), -np.inf)
    # For each previous label, the rank of its best path that has not been extended yet.
    next_rank = np.empty(n_labels, dtype=np.int64)
    for sample in range(len(offsets) - 1):
        start, length = offsets[sample], offsets[sample + 1] - offsets[sample]
        if length == 0:
            totals[sample, 0] = 0.0
            continue
        best = np.full((length + 1, n_labels, k), -np.inf)
        back_pointers = np.zeros((length + 1, n_labels, k, 2), dtype=np.int32)
        for label in range(n_labels):
            best[0, label, 0] = transitions[boundary, label] + scores[start, label]
        # The position after the last token has only node 0, which stands for the sample's end.
        for position in range(1, length + 1):
            for node in range(n_labels if position < length else 1):
                label = node if position < length else boundary
                gain = scores[start + position, label] if position < length else 0.0
                next_rank[:] = 0
                for rank in range(k):
                    chosen, highest = -1, -np.inf
                    for previous in range(n_labels):
                        total = best[position - 1, previous, next_rank[previous]]
                        total += transitions[previous, label]
                        if total > highest:
                            chosen, highest = previous, total
                    if chosen < 0:
                        break
                    best[position, node, rank] = highest + gain
                    back_pointers[position, node, rank, 0] = chosen
                    back_pointers[position, node, rank, 1] = next_rank[chosen]
                    next_rank[chosen] += 1
        for path in range(k):
            totals[sample, path] = best[length, 0, path]
            node, rank = 0, path
            for position in range(length, 0, -1):
                pointer = back_pointers[position, node, rank]
                node, rank = pointer[0], pointer[1]
                paths[path, start + position - 1] = node
    return paths, totals
