"""What the hand-vectorized kernels buy over plain loops: python -m benchmarks.lanes"""

from collections.abc import Iterator

import numpy as np
from numba import njit

from benchmarks import corpora
from benchmarks.measuring import Row, print_table, timed
from sklearn_quote import TokenFeatures
from sklearn_quote._core.samples import Array
from sklearn_quote.linear._rows import Rows, blank_weights, score_rows
from sklearn_quote.linear._training_features import TrainingFeatures
from sklearn_quote.solvers._kernels.paths import best_path

LABEL_COUNTS = (1, 5, 22, 45)
SENTENCES, REPEATS = 2000, 5


@njit(fastmath=True)
def plain_score_rows(rows: Rows, start: int, end: int, slots: Array, weights: Array) -> Array:
    scores = np.zeros((end - start, weights.shape[1]), dtype=np.float32)
    for row in range(start, end):
        own = scores[row - start]
        for place in range(np.uint64(rows.offsets[row]), np.uint64(rows.offsets[row + 1])):
            slot = np.uint64(slots[np.uint64(rows.features[place])])
            for label in range(np.uint64(len(own))):
                own[label] += weights[slot, label]
    return scores


@njit(fastmath=True)
def plain_best_path(scores: Array, transitions: Array, path: Array) -> None:
    length, n_labels = scores.shape
    best = np.empty((length, n_labels))
    best[0] = transitions[n_labels, :n_labels] + scores[0]
    for position in range(1, length):
        own = best[position]
        own[:] = -1e300
        for previous in range(n_labels):
            reached, onward = best[position - 1, previous], transitions[previous]
            for label in range(np.uint64(n_labels)):
                own[label] = max(own[label], reached + onward[label])
        own += scores[position]
    following = n_labels
    for position in range(length - 1, -1, -1):
        chosen = 0
        for label in range(1, n_labels):
            total = best[position, label] + transitions[label, following]
            if total > best[position, chosen] + transitions[chosen, following]:
                chosen = label
        path[position] = following = chosen


def compare(features: TrainingFeatures, n_labels: int) -> Row:
    """Time both forms of each kernel on the same input, and check that they agree."""
    random, n_features = np.random.default_rng(0), len(features.keys)
    weights, n_rows = blank_weights(n_features, n_labels), len(features.rows.offsets) - 1
    weights[1 : n_features + 1] = random.integers(-9, 9, (n_features, n_labels))
    arguments = features.rows, 0, n_rows, np.arange(n_features, dtype=np.int32) + 1, weights
    scores, seconds = timed(lambda: score_rows(*arguments), REPEATS)
    plain_scores, plain_seconds = timed(lambda: plain_score_rows(*arguments), REPEATS)
    assert np.array_equal(scores, plain_scores)
    if n_labels == 1:
        return [n_labels, f"{plain_seconds / seconds:.2f}", ""]

    transitions = random.normal(size=(n_labels + 1, n_labels + 1))
    path, plain_path = np.empty((2, n_rows), dtype=np.int32)
    decoding = timed(lambda: best_path(scores, transitions, path), REPEATS)[1]
    plain_decoding = timed(lambda: plain_best_path(scores, transitions, plain_path), REPEATS)[1]
    assert np.array_equal(path, plain_path)
    return [n_labels, f"{plain_seconds / seconds:.2f}", f"{plain_decoding / decoding:.2f}"]


def rows() -> Iterator[Row]:
    X, _ = corpora.first(SENTENCES, corpora.chunking("train"))
    features = TrainingFeatures(TokenFeatures().transform(X))
    return (compare(features, n_labels) for n_labels in LABEL_COUNTS)


if __name__ == "__main__":
    print_table(["Labels", "Scoring, plain loop / lanes", "Viterbi, plain loop / lanes"], rows())
