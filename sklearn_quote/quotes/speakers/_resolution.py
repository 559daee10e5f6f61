"""Choosing each quotation's speaker among the names of its article."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from sklearn_quote._core.samples import Array, owners
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes.speakers._context import SpeakerCandidates, SpeakerContext
from sklearn_quote.quotes.speakers._features import (
    candidate_features,
    candidate_places,
    feature_table,
)
from sklearn_quote.quotes.speakers._lexicon import Agreement, Kind
from sklearn_quote.quotes.speakers._rules import select_by_rules
from sklearn_quote.quotes.speakers._sources import NOBODY, Form

MAX_LEAD = 6.0
# The corpora have too few sources like "the company" for the model to learn that they are named.
BODY_BONUS = 5.0


class Resolution(NamedTuple):
    """Each attribution's entity, and its score's lead over the next candidate if a model chose."""

    entity: Array
    lead: Array

    def names(self, context: SpeakerContext) -> list[str | None]:
        """Return each speaker's fullest name, or None."""
        entities = self.entity.tolist()
        texts = {entity: context.names.text(entity) for entity in set(entities) - {NOBODY}}
        return list(map(texts.get, entities))


def resolve_speakers(model: LinearModel | None, context: SpeakerContext) -> Resolution:
    """Choose the speakers. With no model, rules resolve only the clear cases."""
    speakers, leads = context.named_speakers(), np.full(len(context.sources), np.inf)
    for unresolved in context.passes():
        candidates = context.candidates(unresolved, speakers)
        features = candidate_features(context, candidates, speakers)
        if model is None:
            chosen = select_by_rules(candidates.offsets, features)
        else:
            places = candidate_places(context, candidates)
            table = feature_table(candidates.offsets, features, context.words, places)
            scores = model.scores(table)[:, 0] / model.scale
            if context.has_name_model:
                scores[_are_bodies_referred_to(context, candidates)] += BODY_BONUS
                scores[_contradict_pronouns(context, candidates, scores)] = -np.inf
            chosen, leads[unresolved] = _best(scores, candidates.offsets)
        speakers[candidates.attribution[chosen]] = candidates.entity[chosen]
    _share_speaker_across_paragraphs(context, speakers)
    return Resolution(speakers, leads)


def _are_bodies_referred_to(context: SpeakerContext, candidates: SpeakerCandidates) -> Array:
    """Flag the earlier names, not of people or places, that "the company" may mean."""
    words, lexicon, names, sources = context.words, context.lexicon, context.names, context.sources
    is_generic = words.lower.test(set(words.language.generic_bodies).__contains__)[sources.head]
    is_generic &= lexicon.has(Kind.DEFINITE, sources.start) & (sources.end == sources.start + 2)
    is_place = lexicon.has(Kind.PLACE, names.end - 1)
    may_be_body = np.append(names.is_organisation | ~(names.is_person | is_place), False)
    is_earlier = names.start[candidates.mention] < sources.start[candidates.attribution]
    return is_generic[candidates.attribution] & may_be_body[candidates.entity] & is_earlier


def _contradict_pronouns(
    context: SpeakerContext, candidates: SpeakerCandidates, scores: Array
) -> Array:
    """Flag the rows that would make one person both "he" and "she". The surer choices stand."""
    sources, entity = context.sources, candidates.entity
    pronoun = (sources.agreement * (sources.form == Form.PRONOUN))[candidates.attribution]
    sign = np.select([pronoun == Agreement.HE, pronoun == Agreement.SHE], [1, -1]) * (
        entity != NOBODY
    )
    chosen, leads = _best(scores, candidates.offsets)
    votes = np.bincount(entity[chosen] + 1, sign[chosen] * expit(leads), len(context.names) + 1)
    return sign * votes[entity + 1] < 0


def _best(scores: Array, offsets: Array) -> tuple[Array, Array]:
    """Find each sample's best row, and its lead over the others' scores taken together."""
    best = np.lexsort((-scores, owners(offsets)))[offsets[:-1]]
    others = scores.copy()
    others[best] = -np.inf
    return best, np.minimum(scores[best] - np.logaddexp.reduceat(others, offsets[:-1]), MAX_LEAD)


def _share_speaker_across_paragraphs(context: SpeakerContext, speakers: Array) -> None:
    """Copy the speaker to the parts of a multi-paragraph quotation that have no cue or source."""
    words, sources = context.words, context.sources
    last_stretch = words.stretch[sources.last[:-1] - 1]
    next_stretch = words.stretch[sources.first[1:]]
    continues = (next_stretch == last_stretch + 1) & np.append(words.continues, False)[last_stretch]
    continued_rows = np.flatnonzero(continues).tolist()
    for row in reversed(continued_rows):
        if sources.form[row] == Form.CONTENT_ONLY and sources.has_source[row + 1]:
            speakers[row] = speakers[row + 1]
    for row in continued_rows:
        if sources.form[row + 1] == Form.CONTENT_ONLY:
            speakers[row + 1] = speakers[row]
