"""Who said what in news, and the scikit-learn learners behind it."""

from sklearn_quote._quotation import Quotation

__all__ = ["Quotation"]
