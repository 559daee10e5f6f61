"""The maximum branching of a graph, by Chu, Liu and Edmonds's contraction of cycles."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array


@jit
def maximum_branching(
    scores: Array, heads: Array, dependents: Array, single_root: bool, states: Array
) -> None:
    """Choose the arcs of the best tree rooted at node 0, by setting their states to 0."""
    n_nodes, low, high = 1, 0.0, 0.0
    for arc in range(len(scores)):
        n_nodes = max(n_nodes, int(heads[arc]) + 1, int(dependents[arc]) + 1)
        if scores[arc] > -np.inf:
            low, high = min(low, scores[arc]), max(high, scores[arc])
    # This exceeds any difference between two trees' scores, so the best tree has as few penalized
    # arcs as possible: forbidden ones, and with `single_root` those from the root.
    penalty = n_nodes * (high - low) + 1
    gains = np.empty(len(scores))
    sources, targets = np.empty(len(scores), np.int64), np.empty(len(scores), np.int64)
    for arc in range(len(scores)):
        sources[arc], targets[arc] = heads[arc], dependents[arc]
        gains[arc] = max(scores[arc], -(n_nodes + 1) * penalty)
        if single_root and sources[arc] == 0:
            gains[arc] -= penalty
    best_arc, merged_into = _contract(gains, sources, targets, n_nodes)

    # Expand the cycles: the arc into a cycle replaces the cycle's own arc into the same node.
    is_replaced = np.zeros(len(merged_into), dtype=np.bool_)
    for node in range(len(merged_into) - 1, 0, -1):
        if best_arc[node] >= 0 and not is_replaced[node]:
            states[best_arc[node]] = 0
            member = int(dependents[best_arc[node]])
            while member != node:
                is_replaced[member] = True
                member = merged_into[member]


@jit
def _contract(gains: Array, sources: Array, targets: Array, n_nodes: int) -> tuple[Array, Array]:
    """Merge each cycle of best arcs into a new node, until there is none.

    Returns each node's best entering arc, and the node that it was merged into; -1 for none.
    """
    best_arc, merged_into = np.full(2 * n_nodes, -1), np.full(2 * n_nodes, -1)
    best, first_new = np.zeros(2 * n_nodes), 0
    while first_new < n_nodes:
        # Find the best arc into each new node.
        for arc in range(len(gains)):
            node = targets[arc]
            if node >= max(first_new, 1) and sources[arc] != node:  # noqa: SIM102
                if best_arc[node] < 0 or gains[arc] > best[node]:
                    best_arc[node], best[node] = arc, gains[arc]
        # Follow the best arcs backwards. A walk that meets itself has found a cycle.
        first_new, reached_from = n_nodes, np.zeros(n_nodes, dtype=np.int64)
        for start in range(1, first_new):
            node = start
            while merged_into[node] < 0 and best_arc[node] >= 0 and reached_from[node] == 0:
                reached_from[node] = start
                node = sources[best_arc[node]]
            if reached_from[node] == start:
                while merged_into[node] < 0:
                    merged_into[node] = n_nodes
                    node = sources[best_arc[node]]
                n_nodes += 1
        # Redirect arcs to the merged nodes, less the score of the arc that each would replace.
        for arc in range(len(gains)):
            if merged_into[targets[arc]] >= 0:
                gains[arc] -= best[targets[arc]]
                targets[arc] = merged_into[targets[arc]]
            if merged_into[sources[arc]] >= 0:
                sources[arc] = merged_into[sources[arc]]
    return best_arc, merged_into
