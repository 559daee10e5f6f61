"""Choosing a model for each article, and feeding it articles in batches."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.quotes._bundled import load_extractor
from sklearn_quote.text import known_languages, recognise_language

# Large enough to spread the overhead of a call to predict, and small enough to limit memory.
BATCH_CHARACTERS = 500_000
BATCH_ARTICLES = 500

Result = tuple[Article, list[Quotation]]
# An article's quotations, and the name of the model that found them.
Prediction = tuple[list[Quotation], str]
EXTRACTED_BY = "extracted_by"


class Extraction:
    """Extracts with the model that the options name, else with that of each article's language."""

    def __init__(
        self, language: str | None, model: Path | None, min_confidence: float | None = None
    ) -> None:
        self._min_confidence = min_confidence
        self.language = language = language.lower() if language else None
        self._extractors: dict[str, Any] = {}
        self._model_name = model.name if model else None
        if model:
            extractor = load_extractor(model if model.is_file() else str(model))
            self.language = extractor.language
            self._extractors[extractor.language] = extractor
            if language and language != extractor.language:
                message = f"--language is ignored: {model} is a model for {extractor.language}"
                warnings.warn(message, stacklevel=2)
        elif language and language not in known_languages():
            raise ValueError(
                f"there is no bundled model for {language!r}; "
                f"choose {' or '.join(known_languages())}, or give --model"
            )

    def load_models(self) -> None:
        """Load every model that may be needed, so that a pickled copy of this object has them."""
        for language in [self.language] if self.language else known_languages():
            self._extractor_for(language)

    def predict(self, texts: list[str]) -> list[Prediction]:
        """Find the quotations of one batch."""
        found = self._by_language("predict", texts)
        return [(quotations, self._model_name or language) for quotations, language in found]

    def has_candidates(self) -> bool:
        return all(hasattr(extractor, "candidates") for extractor in self._extractors.values())

    def candidates(self, texts: list[str]) -> list[list[Quotation]]:
        """List what the models choose from, in one batch."""
        return [candidates for candidates, _ in self._by_language("candidates", texts)]

    def run(self, articles: Iterable[Article]) -> Iterator[Result]:
        """Stream each article with its quotations, in the order given."""
        for batch in batches(articles):
            yield from results_of(batch, self.predict([article.text for article in batch]))

    def _by_language(self, method: str, texts: list[str]) -> list[tuple[list[Quotation], str]]:
        """Call a method of each language's extractor on its own texts, and name that language."""
        positions = defaultdict(list)
        for position, text in enumerate(texts):
            positions[self.language or recognise_language(text)].append(position)
        found: dict[int, tuple[list[Quotation], str]] = {}
        for language, group in positions.items():
            results = getattr(self._extractor_for(language), method)([texts[at] for at in group])
            found |= {at: (each, language) for at, each in zip(group, results, strict=True)}
        return [found[position] for position in range(len(texts))]

    def _extractor_for(self, language: str) -> Any:
        if language not in self._extractors:
            self._extractors[language] = load_extractor(language)
        extractor = self._extractors[language]
        if self._min_confidence is not None:
            extractor.set_params(min_confidence=self._min_confidence)
        return extractor


def results_of(batch: list[Article], predictions: list[Prediction]) -> Iterator[Result]:
    """Pair articles with their quotations, and add to each the field that names its model."""
    for article, (quotations, model) in zip(batch, predictions, strict=True):
        extra = {carried_name(name): value for name, value in article.extra.items()}
        extra[EXTRACTED_BY] = f"{model}, sklearn-quote {_version()}"
        yield article._replace(extra=extra), quotations


def carried_name(name: str) -> str:
    """Rename an input's own field if the results have one of that name."""
    return f"article_{name}" if name == EXTRACTED_BY else name


@cache
def _version() -> str:
    return version("sklearn-quote")


def batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """Group articles, by count and by length."""
    batch, characters = [], 0
    try:
        for article in articles:
            batch.append(article)
            characters += len(article.text)
            if characters >= BATCH_CHARACTERS or len(batch) >= BATCH_ARTICLES:
                yield batch
                batch, characters = [], 0
    except (OSError, ValueError):
        # The articles before an unreadable input still get their results.
        yield batch
        raise
    yield batch
