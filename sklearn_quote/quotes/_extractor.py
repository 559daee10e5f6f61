"""The base class of the quotation extractors."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.quotation import Quotation, check_articles
from sklearn_quote._core.samples import Array, as_samples, ragged
from sklearn_quote.metrics import quotation_f1
from sklearn_quote.quotes._attributions import Attribution, to_quotations
from sklearn_quote.quotes._found import FoundQuotations
from sklearn_quote.quotes._words import Words
from sklearn_quote.text import Language, load_language

# Large enough to amortise NumPy's overhead, and small enough to fit in the processor's cache.
CHARACTERS_PER_BATCH = 500_000


class QuoteExtractor(RaggedEstimator):
    """Splits articles into words, and converts the attributions a subclass finds to quotations."""

    language: str
    speech_verbs: list[str] | None
    min_confidence: float

    def predict(self, X: Any) -> Array:
        """Return the list of quotations of each article, less those below `min_confidence`."""
        check_number(self, "min_confidence", 0, 1)
        texts = check_articles(X)
        return ragged(
            map(FoundQuotations, map(self._filter_by_confidence, self._find(texts)), texts)
        )

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the F1 of quotations whose content and source are both right."""
        return quotation_f1(X, y, self.predict(X), sample_weight=sample_weight)

    def _find(self, articles: list[str]) -> list[list[Quotation]]:
        found = []
        for texts in batches(articles):
            words = self._words(texts)
            found += to_quotations(words, self._find_attributions(words) if len(words) else [])
        return found

    def _filter_by_confidence(self, quotations: list[Quotation]) -> list[Quotation]:
        if self.min_confidence == 0:
            return quotations
        if any(quotation.confidence is None for quotation in quotations):
            raise self._no_confidence_error()
        return [q for q in quotations if (q.confidence or 0) >= self.min_confidence]

    def _no_confidence_error(self) -> ValueError:
        return ValueError(
            f"a minimum confidence of {self.min_confidence} needs confidences, and this "
            f"{type(self).__name__} has none: fit it on several articles with their quotations"
        )

    def _words(self, texts: list[str]) -> Words:
        raise NotImplementedError

    def _find_attributions(self, words: Words) -> list[Attribution]:
        raise NotImplementedError

    def _base_language(self) -> Language:
        if not isinstance(self.language, str):
            raise ValueError(f"language must be a code such as 'en', not {self.language!r}")
        return load_language(self.language)

    def _load_language(self) -> Language:
        language = self._base_language()
        given = [] if self.speech_verbs is None else as_samples(self.speech_verbs, "speech_verbs")
        verbs = {verb: verb for verb in (str(verb).strip().lower() for verb in given) if verb}
        return replace(language, speech_verbs=verbs | language.speech_verbs) if verbs else language


def batches(texts: list[str]) -> Iterator[list[str]]:
    """Group articles by their length. There is always at least one batch."""
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= CHARACTERS_PER_BATCH:
            yield batch
            batch, size = [], 0
    yield batch
