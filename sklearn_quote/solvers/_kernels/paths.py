"""The best paths through a chain of labels.

`transitions` is from-label by to-label, with one more row and column for the sample's edges.
"""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.lanes import LANES, add, load, maximum, spread, store
from sklearn_quote._core.samples import Array


@jit
def best_path(scores: Array, transitions: Array, path: Array) -> None:
    """Fill `path` with the labels of highest total score; ties go to the earlier label."""
    length, edge = scores.shape
    width = (edge + LANES - 1) // LANES * LANES
    best, onward = np.empty((length, width)), np.zeros((edge, width))
    for label in range(edge):
        best[0, label] = transitions[edge, label] + scores[0, label]
        for previous in range(edge):
            onward[previous, label] = transitions[previous, label]
    # There are no back pointers: the way back recomputes the few that it needs.
    for position in range(1, length):
        for label in range(0, width, LANES):
            lanes = spread(-np.inf)
            for previous in range(edge):
                reached = spread(best[position - 1, previous])
                lanes = maximum(add(reached, load(onward, previous * width + label)), lanes)
            store(best, position * width + label, lanes)
        for label in range(edge):
            best[position, label] += scores[position, label]
    following = edge
    for position in range(length - 1, -1, -1):
        chosen, highest = 0, -np.inf
        for label in range(edge):
            total = best[position, label] + transitions[label, following]
            if total > highest:
                chosen, highest = label, total
        path[position] = following = chosen


@jit
def best_paths(scores: Array, transitions: Array, offsets: Array, k: int) -> tuple[Array, Array]:
    """Return the k best paths of each sample, as k rows of labels, and their totals by sample.

    Where a sample has fewer than k paths, the remaining totals are -inf.
    """
    edge = scores.shape[1]
    paths = np.zeros((k, len(scores)), dtype=np.int32)
    totals = np.full((len(offsets) - 1, k), -np.inf)
    used = np.empty(edge, dtype=np.int64)
    for sample in range(len(offsets) - 1):
        start, length = offsets[sample], offsets[sample + 1] - offsets[sample]
        if length == 0:
            totals[sample, 0] = 0.0
            continue
        best = np.full((length + 1, edge, k), -np.inf)
        back = np.zeros((length + 1, edge, k, 2), dtype=np.int32)
        for label in range(edge):
            best[0, label, 0] = transitions[edge, label] + scores[start, label]
        # The position past the end has a single node, kept in place 0, for the closing edge.
        for position in range(1, length + 1):
            for node in range(edge if position < length else 1):
                label = node if position < length else edge
                gain = scores[start + position, label] if position < length else 0.0
                used[:] = 0
                for rank in range(k):
                    chosen, highest = -1, -np.inf
                    for previous in range(edge):
                        total = best[position - 1, previous, used[previous]]
                        total += transitions[previous, label]
                        if total > highest:
                            chosen, highest = previous, total
                    if chosen < 0:
                        break
                    best[position, node, rank] = highest + gain
                    back[position, node, rank, 0] = chosen
                    back[position, node, rank, 1] = used[chosen]
                    used[chosen] += 1
        for path in range(k):
            totals[sample, path] = best[length, 0, path]
            node, rank = 0, path
            for position in range(length, 0, -1):
                node, rank = back[position, node, rank, 0], back[position, node, rank, 1]
                paths[path, start + position - 1] = node
    return paths, totals
