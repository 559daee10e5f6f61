"""Choosing each quotation's speaker among the names of its article."""

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._context import SpeakerContext
from sklearn_quote.quotes.speakers._features import (
    candidate_features,
    candidate_tokens,
    feature_table,
)
from sklearn_quote.quotes.speakers._rules import select_by_rules
from sklearn_quote.quotes.speakers._sources import NOBODY, Form
from sklearn_quote.solvers import Enumeration
from sklearn_quote.solvers._problems import Problems


def resolve_speakers(
    model: LinearModel | None, words: Words, attributions: list[Attribution]
) -> list[str | None]:
    """Return each speaker's fullest name, or None. The attributions must be in text order.

    With no model, rules resolve only the clear cases.
    """
    if not attributions:
        return []
    context = SpeakerContext(words, attributions)
    speakers = context.named_speakers()
    for unresolved in context.passes():
        candidates = context.candidates(unresolved, speakers)
        features = candidate_features(context, candidates, speakers)
        if model is None:
            chosen = select_by_rules(candidates.offsets, features)
        else:
            tokens = candidate_tokens(context, candidates)
            table = feature_table(candidates.offsets, features, words, tokens)
            chosen = model.states(Problems.of(Enumeration(), table)) == 0
        speakers[candidates.attribution[chosen]] = candidates.entity[chosen]
    _share_speaker_across_paragraphs(context, speakers)
    entities = speakers.tolist()
    texts = {entity: context.names.text(entity) for entity in set(entities) - {NOBODY}}
    return list(map(texts.get, entities))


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
