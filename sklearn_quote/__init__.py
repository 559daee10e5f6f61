"""Who said what in news, and the scikit-learn learners behind it."""

from sklearn_quote._model_file import load_model, save_model
from sklearn_quote._quotation import Quotation
from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
from sklearn_quote.features._token_features import TokenFeatures
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron

__all__ = [
    "EntropyGuidedFeatures",
    "Quotation",
    "StructuredPerceptron",
    "TokenFeatures",
    "load_model",
    "save_model",
]
