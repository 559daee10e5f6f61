"""The quotation extractor that needs no training."""

from typing import Any, Self

from sklearn_quote._quotation import check_articles, check_quotations
from sklearn_quote._storage import storable
from sklearn_quote.quotes._extractor import QuoteExtractor
from sklearn_quote.quotes._readings import Reading
from sklearn_quote.quotes._rules import Rules
from sklearn_quote.quotes._words import Words


@storable
class RuleQuoteExtractor(QuoteExtractor):
    """Find quotations by rules on marks, speech verbs and punctuation: the baseline.

    Parameters
    ----------
    language : str, default="en"
        "en" and "pt" bring word lists. Any other code relies on marks and `speech_verbs`.
    speech_verbs : list of str, default=None
        Forms of speech verbs, beyond those that the language lists.

    Examples
    --------
    >>> [quotation] = RuleQuoteExtractor("pt").predict(["“Vai chover”, disse Ana."])[0]
    >>> quotation.content_text, quotation.source_text
    ('“Vai chover”', 'Ana')
    """

    _learns = False

    def __init__(self, language: str = "en", *, speech_verbs: list[str] | None = None) -> None:
        self.language = language
        self.speech_verbs = speech_verbs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the input; there is nothing to learn."""
        self._load_language()
        texts = check_articles(X)
        if y is not None:
            check_quotations(texts, y)
        return self

    def _words(self, texts: list[str]) -> Words:
        return Words(texts, self._load_language(), None)

    def _read(self, words: Words) -> list[Reading]:
        return Rules(words).readings()
