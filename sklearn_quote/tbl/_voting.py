"""Voting on label sequences."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array


@jit
def vote(ballots: Array, offsets: Array, n_labels: int) -> Array:
    """Find the labels with the most votes, summed over each token and each neighbouring pair.

    `ballots` is tokens by voters. Only pairs that somebody voted for can win: token by token
    alone, a majority often opens a chunk in one way and closes it in another.
    """
    winners = np.empty(len(ballots), dtype=np.int32)
    pairs = np.zeros((n_labels, n_labels), dtype=np.int64)
    for sample in range(len(offsets) - 1):
        part = ballots[offsets[sample] : offsets[sample + 1]]
        totals = np.zeros((len(part), n_labels), dtype=np.int64)
        back = np.zeros((len(part), n_labels), dtype=np.int32)
        for token in range(len(part)):
            if token:
                for previous, label in zip(part[token - 1], part[token]):  # noqa: B905
                    pairs[previous, label] += 1
                for previous, label in zip(part[token - 1], part[token]):  # noqa: B905
                    total = totals[token - 1, previous] + pairs[previous, label]
                    if total > totals[token, label]:
                        totals[token, label], back[token, label] = total, previous
                    pairs[previous, label] = 0
            for label in part[token]:
                totals[token, label] += 1
        label = np.argmax(totals[-1]) if len(part) else 0
        for token in range(len(part) - 1, -1, -1):
            winners[offsets[sample] + token], label = label, back[token, label]
    return winners
