"""Accuracy over sentences of different lengths."""

from collections.abc import Iterator
from typing import Any

from sklearn_quote._core.samples import as_samples, check_same_length, check_weights, is_missing


def token_accuracy(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """Compute the share of tokens that got the right label.

    Parameters
    ----------
    y_true, y_pred : list of lists
        For each sample, a label per token.
    sample_weight : array-like of shape (n_samples,), optional
        How much each token of a sample counts.

    Returns
    -------
    float
        From 0 to 1, and 0 if there are no tokens.

    Examples
    --------
    >>> token_accuracy([["D", "N", "V"], ["N"]], [["D", "N", "N"], ["N"]])
    0.75
    """
    right = total = 0.0
    for labels, guesses, weight in paired_labels(y_true, y_pred, sample_weight):
        right += weight * sum(label == guess for label, guess in zip(labels, guesses, strict=True))
        total += weight * len(labels)
    return float(right / total) if total else 0.0


def paired_labels(
    y_true: Any, y_pred: Any, sample_weight: Any
) -> Iterator[tuple[list[Any], list[Any], float]]:
    """Yield each sample's labels, guesses and weight, having checked that they match up."""
    gold, predicted = as_samples(y_true, "y_true"), as_samples(y_pred, "y_pred")
    check_same_length(gold, predicted, ("y_true", "y_pred"))
    for number, weight in enumerate(check_weights(sample_weight, len(gold))):
        labels = as_samples(gold[number], f"sample {number} of y_true")
        guesses = as_samples(predicted[number], f"sample {number} of y_pred")
        if len(labels) != len(guesses):
            raise ValueError(
                f"sample {number}: y_true has {len(labels)} labels and y_pred has {len(guesses)}"
            )
        if any(map(is_missing, labels)):
            raise ValueError(f"sample {number}: one of its labels is None or NaN")
        yield labels, guesses, float(weight)
