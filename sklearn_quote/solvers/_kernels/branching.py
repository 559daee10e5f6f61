"""The maximum branching of a graph, by Chu, Liu and Edmonds's contraction of cycles."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array


@jit
def branch(
    scores: Array, heads: Array, dependents: Array, single_root: bool, states: Array
) -> None:
    """Set to 0 the states of the arcs of the best tree from node 0."""
    n_nodes, low, high = 1, 0.0, 0.0
    for arc in range(len(scores)):
        n_nodes = max(n_nodes, int(heads[arc]) + 1, int(dependents[arc]) + 1)
        if scores[arc] > -np.inf:
            low, high = min(low, scores[arc]), max(high, scores[arc])
    # No tree can make up for this much, so it takes as few arcs that cost it as it can.
    penalty = n_nodes * (high - low) + 1
    gains = np.empty(len(scores))
    sources, targets = np.empty(len(scores), np.int64), np.empty(len(scores), np.int64)
    for arc in range(len(scores)):
        sources[arc], targets[arc] = heads[arc], dependents[arc]
        gains[arc] = max(scores[arc], -(n_nodes + 1) * penalty)
        if single_root and sources[arc] == 0:
            gains[arc] -= penalty
    entering, inside = _contract(gains, sources, targets, n_nodes)

    # The arc into a cycle replaces the one that entered the same node from within it.
    is_replaced = np.zeros(len(inside), dtype=np.bool_)
    for node in range(len(inside) - 1, 0, -1):
        if entering[node] >= 0 and not is_replaced[node]:
            states[entering[node]] = 0
            member = int(dependents[entering[node]])
            while member != node:
                is_replaced[member] = True
                member = inside[member]


@jit
def _contract(gains: Array, sources: Array, targets: Array, n_nodes: int) -> tuple[Array, Array]:
    """Merge each cycle of best arcs into a new node, until there is none.

    Returns each node's best entering arc, and the node that it was merged into; -1 for none.
    """
    entering, inside = np.full(2 * n_nodes, -1), np.full(2 * n_nodes, -1)
    best, first_new = np.zeros(2 * n_nodes), 0
    while first_new < n_nodes:
        for arc in range(len(gains)):
            node = targets[arc]
            if node >= max(first_new, 1) and sources[arc] != node:  # noqa: SIM102
                if entering[node] < 0 or gains[arc] > best[node]:
                    entering[node], best[node] = arc, gains[arc]
        first_new, reached_from = n_nodes, np.zeros(n_nodes, dtype=np.int64)
        for start in range(1, first_new):
            node = start
            while inside[node] < 0 and entering[node] >= 0 and reached_from[node] == 0:
                reached_from[node] = start
                node = sources[entering[node]]
            if reached_from[node] == start:
                while inside[node] < 0:
                    inside[node] = n_nodes
                    node = sources[entering[node]]
                n_nodes += 1
        for arc in range(len(gains)):
            if inside[targets[arc]] >= 0:
                gains[arc] -= best[targets[arc]]
                targets[arc] = inside[targets[arc]]
            if inside[sources[arc]] >= 0:
                sources[arc] = inside[sources[arc]]
    return entering, inside
