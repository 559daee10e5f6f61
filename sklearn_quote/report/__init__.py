"""Results laid out for people to read."""

from sklearn_quote.report._column_importance import column_importance
from sklearn_quote.report._explain import explain
from sklearn_quote.report._top_features import top_features

__all__ = ["column_importance", "explain", "top_features"]
