"""Choosing a model for each article, and feeding it articles in batches."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.datasets._results import ADDED_FIELDS, DETECTED_LANGUAGE, EXTRACTED_BY, Result
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.quotes._bundled import load_extractor
from sklearn_quote.text import detect_language, known_languages, recognise_language

# Large enough to spread the overhead of a call to predict, and small enough to limit memory.
BATCH_CHARACTERS = 500_000
BATCH_ARTICLES = 500
# An encoder takes seconds even over this, and --jobs and --resume work by whole batches.
ENCODER_BATCH_CHARACTERS = 30_000


class Prediction(NamedTuple):
    """An article's quotations, its language, and the name of the model that read it."""

    quotations: list[Quotation]
    language: str
    model: str


class Extraction:
    """Extracts with the model that the options name, else with that of each article's language.

    `encoder` and `device` are parameters of an encoder model. The attribute `language` is the one
    that every article is read as, if there is one: the model's, or else the one given.
    """

    def __init__(
        self,
        language: str | None,
        model: Path | None,
        min_confidence: float | None = None,
        encoder: str | None = None,
        device: str | None = None,
    ) -> None:
        self._min_confidence = min_confidence
        self.language = self._given_language = language.lower() if language else None
        self._extractors: dict[str, Any] = {}  # by name; a default model's is its language
        self._model_name = model.name if model else None
        self._batch_characters, self.n_in_other_language = BATCH_CHARACTERS, 0
        extractor = load_extractor(model if model.is_file() else str(model)) if model else None
        if hasattr(extractor, "encoder"):
            self._use_encoder_model(extractor, encoder, device)
        elif encoder or device:
            raise ValueError("--encoder and --device are for an encoder model: add --model encoder")
        elif model:
            self._use_model(extractor, model)
        elif self.language and self.language not in known_languages():
            raise ValueError(
                f"there is no bundled model for {self.language!r}; choose "
                f"{' or '.join(known_languages())}, or give --model encoder or a model of your own"
            )

    def _use_model(self, extractor: Any, model: Path) -> None:
        if self.language and self.language != extractor.language:
            message = f"--language is ignored: {model} is a model for {extractor.language}"
            warnings.warn(message, stacklevel=2)
            self._given_language = None
        self.language, self._extractors[model.name] = extractor.language, extractor

    def _use_encoder_model(self, extractor: Any, encoder: str | None, device: str | None) -> None:
        extractor.set_params(
            language=self.language or extractor.language,
            encoder=encoder or extractor.encoder,
            device=device or "cpu",
        )
        extractor._fetch_encoder()
        # torch would keep a kernel for each size of window, which adds memory and no speed.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
        os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
        self._extractors[str(self._model_name)] = extractor
        self._batch_characters = ENCODER_BATCH_CHARACTERS

    def load_models(self) -> None:
        """Load every model that may be needed, so that a pickled copy of this object has them."""
        only_model = self._model_name or self.language
        for name in [only_model] if only_model else known_languages():
            self._extractor(name)

    def predict(self, texts: list[str]) -> list[Prediction]:
        """Find the quotations of one batch."""
        return [
            Prediction(quotations, self._given_language or detect_language(text), model)
            for text, (quotations, model) in zip(
                texts, self._by_model("predict", texts), strict=True
            )
        ]

    def has_candidates(self) -> bool:
        return all(hasattr(extractor, "candidates") for extractor in self._extractors.values())

    def candidates(self, texts: list[str]) -> list[list[Quotation]]:
        """List what the models choose from, in one batch."""
        return [candidates for candidates, _ in self._by_model("candidates", texts)]

    def run(self, articles: Iterable[Article]) -> Iterator[Result]:
        """Stream each article with its quotations, in the order given."""
        for batch in self.batches(articles):
            yield from self.results(batch, self.predict([article.text for article in batch]))

    def batches(self, articles: Iterable[Article]) -> Iterator[list[Article]]:
        """Group articles, by count and by length."""
        batch, characters = [], 0
        try:
            for article in articles:
                batch.append(article)
                characters += len(article.text)
                if characters >= self._batch_characters or len(batch) >= BATCH_ARTICLES:
                    yield batch
                    batch, characters = [], 0
        except (OSError, ValueError):
            # The articles before an unreadable input still get their results.
            yield batch
            raise
        yield batch

    def results(self, batch: list[Article], predictions: list[Prediction]) -> Iterator[Result]:
        """Pair articles with their quotations, and add their language and model as fields."""
        for article, (quotations, language, model) in zip(batch, predictions, strict=True):
            self._warn_of_other_language(article, language, model)
            extra = {carried_name(name): value for name, value in article.extra.items()}
            extra[DETECTED_LANGUAGE] = language
            extra[EXTRACTED_BY] = f"{model}, sklearn-quote {_version()}"
            yield article._replace(extra=extra), quotations

    def _warn_of_other_language(self, article: Article, language: str, model: str) -> None:
        """Warn once that a model of a known language has read an article in another."""
        expected = self.language if self._model_name else model  # a default model's name
        is_other = expected in known_languages() and language != expected
        # An article with no words is recognised as English.
        is_other = is_other and any(map(str.isalpha, article.text))
        self.n_in_other_language += is_other
        if is_other and self.n_in_other_language == 1:
            warnings.warn(
                f"article {article.id} seems to be in {language}, but was read by a model for "
                f"{expected}, which will miss much; --model encoder reads any language. "
                "No other article will get this warning",
                stacklevel=2,
            )

    def _by_model(self, method: str, texts: list[str]) -> list[tuple[list[Quotation], str]]:
        """Call a method of each model on its own texts, and name that model."""
        positions = defaultdict(list)
        for position, text in enumerate(texts):
            positions[self._model_name or self.language or recognise_language(text)].append(
                position
            )
        found: dict[int, tuple[list[Quotation], str]] = {}
        for name, group in positions.items():
            results = getattr(self._extractor(name), method)([texts[at] for at in group])
            found |= {at: (each, name) for at, each in zip(group, results, strict=True)}
        return [found[position] for position in range(len(texts))]

    def _extractor(self, name: str) -> Any:
        if name not in self._extractors:
            self._extractors[name] = load_extractor(name)
        extractor = self._extractors[name]
        if self._min_confidence is not None:
            extractor.set_params(min_confidence=self._min_confidence)
        return extractor


def carried_name(name: str) -> str:
    """Rename an input's own field if the results have one of that name."""
    return f"article_{name}" if name in ADDED_FIELDS else name


@cache
def _version() -> str:
    return version("sklearn-quote")
