"""Naming the speakers of articles in several languages."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any, Self

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._attributions import Attribution, gold_attributions, to_quotations
from sklearn_quote.quotes._preprocessor import Preprocessor
from sklearn_quote.quotes._pretrained import bundled_tagger
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._languages import language_codes
from sklearn_quote.quotes.speakers._model import SpeakerModel
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._speaker_resolver import SpeakerResolver
from sklearn_quote.text import (
    ANY_LANGUAGE,
    Language,
    any_language,
    known_languages,
    load_language,
)


class MultilingualSpeakerResolver(SpeakerResolver):
    """A `SpeakerResolver` for each language that has word lists, and one for all the others.

    `language` is that of every article. None means that each one's is recognised.
    """

    model_: SpeakerModel = SpeakerModel()  # unused: each of `resolvers_` has its own
    resolvers_: dict[str, SpeakerResolver]

    def __init__(
        self,
        learner: StructuredPerceptron | None = None,
        *,
        language: str | None = None,
        min_speakers: int = 100,
        min_confidence: float = 0.25,
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            learner,
            min_speakers=min_speakers,
            min_confidence=min_confidence,
            random_state=random_state,
        )
        self.language = language

    def _language_of(self, articles: list[str]) -> Language:
        return any_language()

    def _learn(self, corpus: Corpus, earlier: Self | None) -> None:
        settings = {k: v for k, v in self.get_params(deep=False).items() if k != "language"}
        groups, resolvers = self._groups(corpus.words), {}
        y = to_quotations(corpus.words, corpus.gold)
        # With no word lists, what can be learned of speakers is much the same in every language.
        groups[ANY_LANGUAGE] = list(range(len(y)))
        for code in (*known_languages(), ANY_LANGUAGE):
            start = earlier.resolvers_.get(code) if earlier else None
            preprocessor, numbers = _preprocessor(code, corpus.preprocessor, start), groups[code]
            words = preprocessor.words([corpus.words.texts[number] for number in numbers])
            gold = gold_attributions(words, [y[number] for number in numbers])
            weights, is_auxiliary = corpus.weights[numbers], corpus.is_auxiliary[numbers]
            resolvers[code] = SpeakerResolver(**settings)
            resolvers[code]._learn(Corpus(preprocessor, words, gold, weights, is_auxiliary), start)
        self.resolvers_, self.preprocessor_ = resolvers, corpus.preprocessor

    def _name(self, words: Words, attributions: list[Attribution]) -> list[Attribution]:
        """Read each article again as its own language, and copy the speakers found there."""
        quotations, found = to_quotations(words, attributions), dict[int, list[Attribution]]()
        for code, numbers in self._groups(words).items():
            resolver = self.resolvers_.get(code, self.resolvers_[ANY_LANGUAGE])
            own = resolver.preprocessor_.words([words.texts[number] for number in numbers])
            named = resolver._named_quotations(own, [quotations[number] for number in numbers])
            for number, speakers in zip(numbers, named, strict=True):
                found[number] = speakers
                if code == ANY_LANGUAGE:
                    cut = partial(_cut_to_source, words.texts[number])
                    found[number] = list(map(cut, quotations[number], speakers))
        in_order = [each for number in sorted(found) for each in found[number]]
        return [
            each._replace(speaker=named.speaker, speaker_confidence=named.speaker_confidence)
            for each, named in zip(attributions, in_order, strict=True)
        ]

    def _groups(self, words: Words) -> dict[str, list[int]]:
        """List the numbers of the articles that each resolver serves."""
        groups = defaultdict(list)
        for number, code in enumerate(language_codes(words.texts, self.language)):
            groups[code if code in known_languages() else ANY_LANGUAGE].append(number)
        return groups

    def _check_loaded(self) -> None:
        if ANY_LANGUAGE not in self.resolvers_:
            raise ValueError("it has no speaker resolver for other languages")


def _cut_to_source(text: str, quotation: Quotation, named: Attribution) -> Attribution:
    """With no word lists, "Ayer Eva Ruiz" looks like one name, but the source shows its start."""
    name, source = named.speaker, quotation.source_text
    if name and source and name.endswith(f" {source}") and text.count(name) == 1:
        is_at_source = text.endswith(name, 0, quotation.source[-1][1])
        return named._replace(speaker=source) if is_at_source else named
    return named


def _preprocessor(code: str, shared: Preprocessor, start: SpeakerResolver | None) -> Preprocessor:
    """Give a language's own preprocessor the extractor's word features and speech verbs."""
    if code == ANY_LANGUAGE:
        return shared
    language = start.preprocessor_.language if start else load_language(code)
    tagger = start.preprocessor_.tagger if start else bundled_tagger(code)
    language = replace(language, speech_verbs=shared.language.speech_verbs | language.speech_verbs)
    return Preprocessor(language, tagger, shared.word_features)
