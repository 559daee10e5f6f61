"""Results laid out for people to read."""

from sklearn_quote.report._column_importance import column_importance
from sklearn_quote.report._errors import Mistake, quotation_errors
from sklearn_quote.report._explain import explain
from sklearn_quote.report._feature_weights_display import FeatureWeightsDisplay
from sklearn_quote.report._highlight import highlight
from sklearn_quote.report._precision_recall_displays import (
    QuotationPrecisionRecallDisplay,
    TokenPrecisionRecallDisplay,
)
from sklearn_quote.report._rows import to_dataframe
from sklearn_quote.report._tagger_displays import RuleCurveDisplay, TokenConfusionDisplay
from sklearn_quote.report._top_features import top_features
from sklearn_quote.report._topics import Topic, quoted_by_topic

__all__ = [
    "FeatureWeightsDisplay",
    "Mistake",
    "QuotationPrecisionRecallDisplay",
    "RuleCurveDisplay",
    "TokenConfusionDisplay",
    "TokenPrecisionRecallDisplay",
    "Topic",
    "column_importance",
    "explain",
    "highlight",
    "quotation_errors",
    "quoted_by_topic",
    "to_dataframe",
    "top_features",
]
