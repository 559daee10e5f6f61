"""The articles and labels that the stages learn from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from sklearn_quote._core.quotation import weighted_articles
from sklearn_quote._core.samples import Array, as_samples, check_weights
from sklearn_quote.quotes._added_features import token_dicts
from sklearn_quote.quotes._attributions import Attribution, gold_attributions
from sklearn_quote.quotes._preprocessor import Preprocessor
from sklearn_quote.quotes._words import Words, cached_per_batch

AUXILIARY_WEIGHT = 0.3


@dataclass(frozen=True)
class Corpus:
    """Labelled articles: their words, their outermost quotations, and a weight each.

    An auxiliary article is labelled by other guidelines than those which the model is to follow.
    """

    preprocessor: Preprocessor
    words: Words
    gold: list[Attribution]
    weights: Array
    is_auxiliary: Array

    @classmethod
    def of(
        cls,
        preprocessor: Preprocessor,
        X: Any,
        y: Any,
        sample_weight: Any,
        auxiliary: Any = None,
        *,
        fit_features: bool,
    ) -> Self:
        """Check and analyse the articles that weigh more than 0."""
        X = as_samples(X, "X")
        texts, quotations, weights = weighted_articles(X, y, sample_weight)
        is_auxiliary = _auxiliary_flags(auxiliary, check_weights(sample_weight, len(X)))
        weights = np.where(is_auxiliary, AUXILIARY_WEIGHT, 1) * weights
        words = Words(texts, preprocessor.language, preprocessor.tagger)
        if len(words) == 0:
            raise ValueError("there is nothing to learn from: every article is empty or weighs 0")
        gold = gold_attributions(words, quotations)
        if fit_features:
            preprocessor.fit_features(words, gold)
        else:
            preprocessor.add_features(words)
        return cls(preprocessor, words, gold, weights, is_auxiliary)

    def weights_at(self, word_indices: Array) -> Array:
        """The weight of the article that each of some words is in."""
        return self.weights[self.words.articles.of[word_indices]]

    def are_auxiliary(self, word_indices: Array) -> Array:
        return self.is_auxiliary[self.words.articles.of[word_indices]]


def _auxiliary_flags(auxiliary: Any, weights: Array) -> Array:
    """Check a flag for each article, and return those of the articles that weigh more than 0."""
    flags = np.zeros(len(weights), dtype=bool) if auxiliary is None else np.asarray(auxiliary)
    if flags.shape != weights.shape or not np.isin(flags, (0, 1)).all():
        raise ValueError(f"auxiliary must have True or False for each of {len(weights)} articles")
    flags = flags[weights > 0].astype(bool)
    if flags.any() and flags.all():
        raise ValueError("every article is auxiliary, so none shows the guidelines to follow")
    return flags


class TokenizedArticle(str):
    """An article as a stage gets it: the text itself, with its `tokens`."""

    preprocessor: Preprocessor
    _words: Words
    _number: int

    @classmethod
    def all_of(cls, preprocessor: Preprocessor, words: Words) -> list[Self]:
        articles = [cls(text) for text in words.texts]
        for number, article in enumerate(articles):
            article.preprocessor, article._words, article._number = preprocessor, words, number
        return articles

    @cached_property
    def tokens(self) -> list[dict[str, Any]]:
        """The token dicts, with what the extractor's `word_features` added."""
        words, tokens = self._words, _token_dicts(self._words)[self._number]
        if words.transformed is None:
            return tokens
        return [
            own | added for own, added in zip(tokens, words.transformed[self._number], strict=True)
        ]


_token_dicts = cached_per_batch(token_dicts)


def folds(articles: Array, smaller_groups: Array, n_folds: int) -> list[Array]:
    """Flag the held-out rows of each fold, given each row's article and, say, its paragraph.

    A fold is whole articles if there are enough. There are no folds if even the smaller groups are
    too few.
    """
    from sklearn.model_selection import GroupKFold  # slow to import, and only fit needs it

    groups = articles if len(np.unique(articles)) >= 2 * n_folds else smaller_groups
    if len(np.unique(groups)) < n_folds:
        return []
    splits = GroupKFold(n_folds).split(groups, groups=groups)
    return [np.bincount(held_out, minlength=len(groups)) > 0 for _, held_out in splits]
