"""Names from lower layers that `sklearn_quote.report` also offers."""

from sklearn_quote.archive._topics import Topic, quoted_by_topic
from sklearn_quote.inspection import (
    FeatureWeightsDisplay,
    Mistake,
    QuotationPrecisionRecallDisplay,
    RuleCurveDisplay,
    TokenConfusionDisplay,
    TokenPrecisionRecallDisplay,
    column_importance,
    explain,
    quotation_errors,
    top_features,
)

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
    "quotation_errors",
    "quoted_by_topic",
    "top_features",
]
