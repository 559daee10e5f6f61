"""Who said what in news, and the scikit-learn learners behind it."""

import gc as _gc

# Importing scikit-learn and Numba makes no garbage, and looking for some takes a tenth of the time.
_was_collecting = _gc.isenabled()
_gc.disable()
try:
    from sklearn_quote import _kernel_cache, datasets  # noqa: F401
    from sklearn_quote._model_file import load_model, save_model
    from sklearn_quote._quotation import Quotation
    from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
    from sklearn_quote.features._token_features import TokenFeatures
    from sklearn_quote.linear._chain_crf import ChainCRF
    from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
    from sklearn_quote.quotes._annotation import rank_for_annotation
    from sklearn_quote.quotes._bundled import load_extractor
    from sklearn_quote.quotes._etl_extractor import ETLQuoteExtractor
    from sklearn_quote.quotes._perceptron_extractor import PerceptronQuoteExtractor
    from sklearn_quote.quotes._rule_extractor import RuleQuoteExtractor
    from sklearn_quote.tagging._dependency_parser import DependencyParser
    from sklearn_quote.tagging._self_training_tagger import SelfTrainingTagger
    from sklearn_quote.tagging._token_classifier import TokenClassifier
    from sklearn_quote.tbl._entropy_guided_templates import EntropyGuidedTemplates
    from sklearn_quote.tbl._etl_committee import ETLCommittee
    from sklearn_quote.tbl._etl_tagger import ETLTagger
    from sklearn_quote.tbl._most_frequent_label import MostFrequentLabel
    from sklearn_quote.tbl._tbl_tagger import TBLTagger
finally:
    if _was_collecting:
        _gc.enable()

__all__ = [
    "ChainCRF",
    "DependencyParser",
    "ETLCommittee",
    "ETLQuoteExtractor",
    "ETLTagger",
    "EntropyGuidedFeatures",
    "EntropyGuidedTemplates",
    "MostFrequentLabel",
    "PerceptronQuoteExtractor",
    "Quotation",
    "RuleQuoteExtractor",
    "SelfTrainingTagger",
    "StructuredPerceptron",
    "TBLTagger",
    "TokenClassifier",
    "TokenFeatures",
    "load_extractor",
    "load_model",
    "rank_for_annotation",
    "save_model",
]
