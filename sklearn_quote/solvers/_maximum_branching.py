"""Choosing a tree."""

from collections.abc import Mapping
from operator import index
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, as_samples, refuse_rows
from sklearn_quote.solvers._kernels import BRANCHING, ROOTED_BRANCHING
from sklearn_quote.solvers._solver import CompiledSolver, checked_scores


class MaximumBranching(CompiledSolver):
    """Choose each token's head so that the arcs form the tree with the highest total score.

    A sample of n tokens is an n + 1 by n table of arc dicts, head by dependent, whose row 0 is
    the root. It may also be a flat list of the possible arcs, each with a ``head`` and a
    ``dependent``. y lists each token's head, counting from 1, with 0 for the root.

    Parameters
    ----------
    single_root : bool, default=False
        Attach exactly one token to the root.

    Examples
    --------
    >>> scores = [[5.0, 4.0], [0.0, 1.0], [1.5, 0.0]]
    >>> MaximumBranching().best_heads(scores), MaximumBranching(single_root=True).best_heads(scores)
    ([0, 0], [0, 1])
    """

    layout_keys = ("head", "dependent")

    def __init__(self, single_root: bool = False) -> None:
        self.single_root = single_root

    def best_heads(self, scores: Array) -> list[int]:
        """Return the heads of the best tree for an n + 1 by n table of scores."""
        scores = checked_scores(scores, ndim=2)
        if len(scores) != scores.shape[1] + 1:
            raise ValueError(f"scores must be n + 1 by n, not of the shape {scores.shape}")
        layout = np.indices(scores.shape).reshape(2, -1).T + np.array([0, 1])
        return self.decode(self.argmax(scores.ravel(), layout), layout)

    def parts(self, x: Any) -> Any:
        rows = as_samples(x, "it")
        if all(isinstance(row, Mapping) for row in rows):
            return rows
        table = [as_samples(row, "a row of its arcs") for row in rows]
        if any(len(row) != len(table) - 1 for row in table):
            raise ValueError("it must be an n + 1 by n table of arc dicts, head by dependent")
        return [
            {**(arc or {}), "head": head, "dependent": dependent}
            for head, row in enumerate(table)
            for dependent, arc in enumerate(row, start=1)
            if head != dependent
        ]

    def encode(self, y: Any, layout: Array) -> Array:
        heads = check_heads(y, _n_tokens(layout))
        if self.single_root and np.count_nonzero(heads == 0) > 1:
            raise ValueError("it has several roots, which needs single_root=False")
        chosen = np.flatnonzero(heads[layout[:, 1].astype(int) - 1] == layout[:, 0])
        if len(chosen) != len(heads):
            raise ValueError("each arc that y chooses must be among the sample's arcs, once")
        return chosen

    def decode(self, chosen: Array, layout: Array) -> list[int]:
        heads = np.full(_n_tokens(layout), -1)
        heads[layout[chosen, 1].astype(int) - 1] = layout[chosen, 0]
        try:
            return check_heads(heads, len(heads)).tolist()
        except ValueError:
            raise ValueError("a sample's arcs hold no tree over its tokens") from None

    def _number(self) -> int:
        return ROOTED_BRANCHING if self.single_root else BRANCHING

    def _check_layout(self, layout: Array, offsets: Array) -> None:
        most = np.repeat(np.diff(offsets), np.diff(offsets))[:, None]
        is_node = (layout >= [0, 1]) & (layout <= most) & (layout == np.floor(layout))
        refuse_rows(~is_node.all(axis=1), offsets, "must join tokens that have arcs")


def check_heads(y: Any, n_tokens: int) -> Array:
    """Return heads as an array, or raise a ValueError if they do not form a tree from 0."""
    heads = np.array([index(head) for head in as_samples(y, "its y")], dtype=np.int64)
    if len(heads) != n_tokens:
        raise ValueError(f"it has {n_tokens} tokens and {len(heads)} heads")
    if n_tokens and not 0 <= heads.min() <= heads.max() <= n_tokens:
        raise ValueError(
            f"its heads must lie from 0 to {n_tokens}: 0 is the root, 1 the first token"
        )
    ancestors = np.append(0, heads)
    for _ in range(n_tokens.bit_length()):
        ancestors = ancestors[ancestors]
    if ancestors.any():
        raise ValueError("its heads form a cycle")
    return heads


def _n_tokens(layout: Array) -> int:
    return int(layout.max(initial=0))
