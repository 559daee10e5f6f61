"""Voting on label sequences."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array


@jit
def vote(predictions: Array, offsets: Array, n_labels: int) -> Array:
    """Find each sample's sequence of labels with the most votes, by the Viterbi algorithm.

    `predictions` has a row for each token and a column for each voter. Votes are summed over the
    tokens and over the pairs of neighbours, and only pairs that some voter predicted are allowed.
    A majority for each token alone often opens a chunk in one way and closes it in another.
    """
    winners = np.empty(len(predictions), dtype=np.int32)
    pair_votes = np.zeros((n_labels, n_labels), dtype=np.int64)
    for sample in range(len(offsets) - 1):
        votes = predictions[offsets[sample] : offsets[sample + 1]]
        totals = np.zeros((len(votes), n_labels), dtype=np.int64)
        back_pointers = np.zeros((len(votes), n_labels), dtype=np.int32)
        for token in range(len(votes)):
            if token > 0:
                for previous, label in zip(votes[token - 1], votes[token]):  # noqa: B905
                    pair_votes[previous, label] += 1
                for previous, label in zip(votes[token - 1], votes[token]):  # noqa: B905
                    total = totals[token - 1, previous] + pair_votes[previous, label]
                    if total > totals[token, label]:
                        totals[token, label] = total
                        back_pointers[token, label] = previous
                    pair_votes[previous, label] = 0  # Cleared for the next token.
            for label in votes[token]:
                totals[token, label] += 1
        label = np.argmax(totals[-1]) if len(votes) else 0
        for token in range(len(votes) - 1, -1, -1):
            winners[offsets[sample] + token] = label
            label = back_pointers[token, label]
    return winners
