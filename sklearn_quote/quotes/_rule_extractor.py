"""The quotation extractor that needs no training."""

from typing import Any, Self

from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.quotation import check_articles, weighted_articles
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._group_confidence import GroupConfidenceExtractor
from sklearn_quote.quotes._rules import Rules
from sklearn_quote.quotes._words import Words


class RuleQuoteExtractor(GroupConfidenceExtractor):
    """Find quotations by rules on marks, speech verbs and punctuation: the baseline.

    Parameters
    ----------
    language : str, default="en"
        "en" and "pt" bring word lists. Any other code relies on marks and `speech_verbs`.
    speech_verbs : list of str, default=None
        Forms of speech verbs, beyond those that the language lists.
    min_confidence : float, default=0.0
        Leave out quotations whose `confidence` is lower. Above 0, it needs ``fit(X, y)``.

    Attributes
    ----------
    confidences_ : dict or None
        For each ``(kind, has cue, has source)``, the smoothed share of such quotations that were
        right in `fit`. Without labelled articles it is None, as is each `confidence`.

    Examples
    --------
    >>> [quotation] = RuleQuoteExtractor("pt").predict(["“Vai chover”, disse Ana."])[0]
    >>> quotation.content_text, quotation.source_text
    ('“Vai chover”', 'Ana')
    """

    _learns = False

    def __init__(
        self,
        language: str = "en",
        *,
        speech_verbs: list[str] | None = None,
        min_confidence: float = 0.0,
    ) -> None:
        self.language = language
        self.speech_verbs = speech_verbs
        self.min_confidence = min_confidence

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Measure how often the rules are right, if `y` is given. The rules do not change."""
        check_number(self, "min_confidence", 0, 1)
        self._load_language()
        if y is None:
            check_articles(X)
            if sample_weight is not None:
                raise ValueError("sample_weight needs y: without it, there is nothing to weigh")
            self.confidences_ = None
        else:
            self.confidences_ = self._measure_groups(*weighted_articles(X, y, sample_weight))
        return self

    def _words(self, texts: list[str]) -> Words:
        return Words(texts, self._load_language(), None)

    def _find_attributions(self, words: Words) -> list[Attribution]:
        return Rules(words).attributions()
