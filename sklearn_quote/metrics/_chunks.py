"""Precision, recall and F1 of chunks, as the CoNLL shared tasks count them."""

import re
from itertools import pairwise
from typing import Any

from sklearn_quote.metrics._quotations import Scores, _share
from sklearn_quote.metrics._tokens import paired_labels

Tag = tuple[str, str]
"""A label's prefix, and the kind of its chunk."""

_LABEL = re.compile(r"O|[BIES](-.+)?")
_ANY, _IOB2, _IOBES = re.compile("[BIES]+"), re.compile("BI*"), re.compile("S|BI*E")


def chunk_scores(
    y_true: Any, y_pred: Any, *, strict: bool = False, sample_weight: Any = None
) -> Scores:
    """Score chunks as conlleval does: one is right if its kind, start and end all are.

    Parameters
    ----------
    y_true, y_pred : list of lists of str
        For each sample, a label per token, in IOB1, IOB2 or IOBES: ``B-NP``, ``I-NP``, ``O``.
    strict : bool, default=False
        Skip ill-formed chunks, such as one that opens with ``I-NP``. The scheme is IOBES
        if `y_true` has an ``E`` or ``S`` label, and otherwise IOB2; so it is not for IOB1.
    sample_weight : array-like of shape (n_samples,), optional
        How much each chunk of a sample counts.

    Returns
    -------
    named tuple
        `precision`, `recall` and `f1`, from 0 to 1, and `support`, the count of gold chunks.

    Examples
    --------
    >>> y_true, y_pred = [["B-NP", "I-NP", "B-VP"]], [["I-NP", "I-NP", "B-VP"]]
    >>> chunk_scores(y_true, y_pred).recall, chunk_scores(y_true, y_pred, strict=True).recall
    (1.0, 0.5)
    """
    pairs = paired_labels(y_true, y_pred, sample_weight)
    samples = [
        (_tags(true_labels, number), _tags(predicted_labels, number), weight)
        for number, (true_labels, predicted_labels, weight) in enumerate(pairs)
    ]
    pattern = _ANY
    if strict:
        has_ends = any(prefix in "ES" for tags, _, _ in samples for prefix, _ in tags)
        pattern = _IOBES if has_ends else _IOB2
    right = gold = predicted = 0.0
    for true_tags, predicted_tags, weight in samples:
        true_chunks, predicted_chunks = (
            _chunks(true_tags, pattern),
            _chunks(predicted_tags, pattern),
        )
        right += weight * len(true_chunks & predicted_chunks)
        gold += weight * len(true_chunks)
        predicted += weight * len(predicted_chunks)
    f1 = _share(2 * right, gold + predicted)
    return Scores(_share(right, predicted), _share(right, gold), f1, gold)


def chunk_precision(
    y_true: Any, y_pred: Any, *, strict: bool = False, sample_weight: Any = None
) -> float:
    """Compute the share of predicted chunks that are right. See `chunk_scores`."""
    return chunk_scores(y_true, y_pred, strict=strict, sample_weight=sample_weight).precision


def chunk_recall(
    y_true: Any, y_pred: Any, *, strict: bool = False, sample_weight: Any = None
) -> float:
    """Compute the share of gold chunks that were found. See `chunk_scores`."""
    return chunk_scores(y_true, y_pred, strict=strict, sample_weight=sample_weight).recall


def chunk_f1(y_true: Any, y_pred: Any, *, strict: bool = False, sample_weight: Any = None) -> float:
    """Compute the harmonic mean of chunk precision and recall. See `chunk_scores`."""
    return chunk_scores(y_true, y_pred, strict=strict, sample_weight=sample_weight).f1


def _tags(labels: list[Any], number: int) -> list[Tag]:
    for label in labels:
        if not (isinstance(label, str) and _LABEL.fullmatch(label)):
            raise ValueError(f"sample {number}: {label!r} is not a chunk label such as B-NP or O")
    return [(label[0], label[2:]) for label in labels]


def _chunks(tags: list[Tag], pattern: re.Pattern[str]) -> set[tuple[str, int, int]]:
    """Find the kind, start and end of each chunk whose prefixes, joined, match `pattern`."""
    starts = []
    previous_prefix, previous_kind = "O", ""
    for position, (prefix, kind) in enumerate(tags):
        if prefix in "BSO" or previous_prefix in "ESO" or kind != previous_kind:
            starts.append(position)
        previous_prefix, previous_kind = prefix, kind
    prefixes = "".join(prefix for prefix, _ in tags)
    runs = pairwise([*starts, len(tags)])
    return {
        (tags[start][1], start, end)
        for start, end in runs
        if pattern.fullmatch(prefixes, start, end)
    }
