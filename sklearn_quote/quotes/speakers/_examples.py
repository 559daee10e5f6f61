"""Training examples for the model that chooses speakers."""

from typing import NamedTuple, Self

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote._core.table import Table
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._flags import last_flagged
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._context import SpeakerCandidates, SpeakerContext
from sklearn_quote.quotes.speakers._features import (
    Features,
    candidate_features,
    candidate_places,
    feature_table,
)
from sklearn_quote.quotes.speakers._sources import NOBODY

# The entity of a labelled speaker that matches no name found in the article.
NOT_IN_ARTICLE = -2


class TrainingExamples(NamedTuple):
    """Examples for the resolver's model, one for each attribution.

    `sizes` is each example's number of candidates, and `answers` the position of the right one.
    `features` and `places` have a row for each candidate.
    """

    sizes: Array
    answers: Array
    articles: Array
    features: Features
    places: Features

    @classmethod
    def of(
        cls,
        context: SpeakerContext,
        candidates: SpeakerCandidates,
        features: Features,
        is_right: Array,
    ) -> Self:
        """Make an example of each attribution that has a right candidate."""
        right = np.flatnonzero(is_right)
        samples = owners(candidates.offsets)[right]
        start, end = candidates.offsets[samples], candidates.offsets[samples + 1]
        rows, _ = ranges(start, end)
        return cls(
            sizes=end - start,
            answers=right - start,
            articles=context.sources.article[candidates.attribution[right]],
            features={name: values[rows] for name, values in features.items()},
            places={
                name: each[rows] for name, each in candidate_places(context, candidates).items()
            },
        )

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        sizes, answers, articles, features, places = zip(*parts, strict=True)
        return cls(
            sizes=np.concatenate(sizes),
            answers=np.concatenate(answers),
            articles=np.concatenate(articles),
            features=_concatenated(features),
            places=_concatenated(places),
        )

    def table(self, words: Words) -> Table:
        return feature_table(offsets_of(self.sizes), self.features, words, self.places)


def training_examples(context: SpeakerContext, gold: list[Attribution]) -> TrainingExamples | None:
    """Make examples from labelled attributions that have a right candidate, if there are any."""
    gold_entities, speakers = _gold_entities(context, gold), context.named_speakers()
    is_labelled = has_labelled_speakers(context, gold)
    parts = []
    for unresolved in context.passes():
        candidates = context.candidates(unresolved, speakers)
        features = candidate_features(context, candidates, speakers)
        is_right = candidates.entity == gold_entities[candidates.attribution]
        is_right &= is_labelled[candidates.attribution]
        if is_right.any():
            parts.append(TrainingExamples.of(context, candidates, features, is_right))
        speakers[unresolved] = np.maximum(gold_entities[unresolved], NOBODY)
    return TrainingExamples.joined(parts) if parts else None


def has_labelled_speakers(context: SpeakerContext, gold: list[Attribution]) -> Array:
    """Flag the attributions whose speaker, or lack of one, is an answer to learn from.

    Nobody labelled speakers in an article that gives none even to its named sources. An article
    that has no named source counts as its nearest neighbour before it that has one.
    """
    article = context.sources.article
    has_speaker = np.isin(article, article[[bool(each.speaker) for each in gold]])
    has_named_source = np.isin(article, article[context.named_speakers() != NOBODY])
    return has_speaker[np.maximum(last_flagged(has_speaker | has_named_source), 0)]


def _concatenated(parts: tuple[Features, ...]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _gold_entities(context: SpeakerContext, gold: list[Attribution]) -> Array:
    """Find the entity of each labelled speaker, whose name may start with one or two titles."""
    names = context.names
    mentions = enumerate(zip(names.article.tolist(), names.entity.tolist(), strict=True))
    entity_by_name = {
        (article, names.text(row).lower()): entity for row, (article, entity) in mentions
    }

    def entity_of(article: int, speaker: str | None) -> int:
        if not speaker:
            return NOBODY
        parts = speaker.lower().split()
        keys = ((article, " ".join(parts[skipped:])) for skipped in range(3))
        return next((entity_by_name[key] for key in keys if key in entity_by_name), NOT_IN_ARTICLE)

    speakers = [attribution.speaker for attribution in gold]
    return np.array(list(map(entity_of, context.sources.article.tolist(), speakers)))
