"""From articles to their words, with parts of speech and any features of the user's."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sklearn_quote._core.quotation import ROLES
from sklearn_quote._core.samples import split
from sklearn_quote.features._word_list_features import WordListFeatures
from sklearn_quote.quotes._added_features import set_added_features, token_dicts
from sklearn_quote.quotes._attributions import Attribution, word_indices
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes._words import Words
from sklearn_quote.text import Language


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """All that decides how a model sees a text. `word_features` is a fitted transformer."""

    language: Language
    tagger: PartOfSpeechTagger | None
    word_features: Any

    def __post_init__(self) -> None:
        if not hasattr(self.word_features, "transform"):
            raise ValueError("its word_features cannot transform")

    def words(self, texts: Sequence[str]) -> Words:
        words = Words(texts, self.language, self.tagger)
        self.add_features(words)
        return words

    def add_features(self, words: Words) -> None:
        """Run the fitted transformer over the tokens."""
        if len(words) and not adds_nothing(self.word_features):
            set_added_features(words, self.word_features.transform(token_dicts(words)))

    def fit_features(self, words: Words, gold: list[Attribution]) -> None:
        """Fit the transformer, with each token's role as y, and run it over the tokens."""
        transformer = self.word_features
        if adds_nothing(transformer):
            return
        X, y = token_dicts(words), _token_roles(words, gold)
        if hasattr(transformer, "fit_transform"):
            transformed = transformer.fit_transform(X, y)
        else:
            transformed = transformer.fit(X, y).transform(X)
        added = set_added_features(words, transformed)
        if not (len(added.items.codes) or added.templates):
            warnings.warn("word_features added nothing to any token of the corpus", stacklevel=4)


def adds_nothing(transformer: Any) -> bool:
    """Tell the default transformer, for which no token dicts need to be built."""
    return type(transformer) is WordListFeatures and transformer.word_lists in (None, {})


def _token_roles(words: Words, gold: list[Attribution]) -> list[list[str]]:
    roles = np.full(len(words.token_starts), "other", dtype=object)
    for role in ROLES:
        members = [word for each in gold for word in word_indices(getattr(each, role))]
        roles[words.token[members]] = role
    return split(roles.tolist(), words.token_articles.offsets)
