"""Which labels may follow which."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array


def transition_mask(allowed: Any, labels: Sequence[Any] | Array) -> Array:
    """Return 0 for each transition that `allowed` permits, and -inf for the others.

    The last row and column stand for a sample's start and end.
    """
    nodes = [*labels, None]
    if allowed is None:
        return np.zeros((len(nodes), len(nodes)))
    if isinstance(allowed, str):
        if allowed.lower() != "bio":
            raise ValueError(f'allowed must be "bio", a list of pairs or None, not {allowed!r}')
        chunks = [_chunk_parts(node) for node in nodes]
        marks_ends = any(prefix in "ESLU" for prefix, _ in chunks)
        is_legal = [[_may_follow(a, b, marks_ends) for b in chunks] for a in chunks]
    else:
        try:
            pairs = {(first, second) for first, second in allowed}
        except (TypeError, ValueError):
            raise ValueError("allowed must list pairs of a label and the next label") from None
        if all(first is not None for first, _ in pairs):
            pairs |= {(None, label) for label in labels}
        if all(second is not None for _, second in pairs):
            pairs |= {(label, None) for label in labels}
        is_legal = [[(a, b) in pairs for b in nodes] for a in nodes]
    return np.where(is_legal, 0.0, -np.inf)


def first_forbidden(states: Array, offsets: Array, transitions: Array) -> int | None:
    """Find the first sample whose path takes a transition of -inf."""
    if np.isfinite(transitions).all():
        return None
    path = np.insert(states, offsets, -1)  # -1 picks the edge's row and column
    is_forbidden = np.isinf(transitions[path[:-1], path[1:]]) & ((path[:-1] >= 0) | (path[1:] >= 0))
    if not is_forbidden.any():
        return None
    return int(np.count_nonzero(path[: np.argmax(is_forbidden) + 1] < 0)) - 1


def _chunk_parts(label: Any) -> tuple[str, str]:
    text = str(label)
    is_chunk = text[:1] in tuple("BIESLU") and text[1:2] in ("", "-", "_")
    return (text[0], text[2:]) if is_chunk else ("O", "")


def _may_follow(first: tuple[str, str], second: tuple[str, str], marks_ends: bool) -> bool:
    is_open = first[0] in "BI"
    if second[0] in "IEL":
        return is_open and first[1] == second[1]
    return not (is_open and marks_ends)
