"""Measures of quotation extraction and of token labelling, from 0 to 1."""

from sklearn_quote.metrics._chunks import chunk_f1, chunk_precision, chunk_recall, chunk_scores
from sklearn_quote.metrics._details import calibration_error, speaker_accuracy
from sklearn_quote.metrics._quotations import (
    quotation_f1,
    quotation_precision,
    quotation_recall,
    quotation_scorer,
    quotation_scores,
)
from sklearn_quote.metrics._tokens import token_accuracy

__all__ = [
    "calibration_error",
    "chunk_f1",
    "chunk_precision",
    "chunk_recall",
    "chunk_scores",
    "quotation_f1",
    "quotation_precision",
    "quotation_recall",
    "quotation_scorer",
    "quotation_scores",
    "speaker_accuracy",
    "token_accuracy",
]
