"""All that a resolver has learned, and the speakers and confidences that follow from it."""

from dataclasses import dataclass

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._calibration import check_calibration, confidences
from sklearn_quote.quotes._words import RangeCounter, Words
from sklearn_quote.quotes.speakers._context import NameModel, SpeakerContext
from sklearn_quote.quotes.speakers._lexicon import Kind
from sklearn_quote.quotes.speakers._resolution import Resolution, resolve_speakers
from sklearn_quote.quotes.speakers._sources import Form


@dataclass(frozen=True)
class SpeakerModel:
    """Rules stand in for a missing `chooser` or `names`. No `calibration` means no confidences."""

    chooser: LinearModel | None = None
    names: NameModel | None = None
    calibration: Array | None = None

    def __post_init__(self) -> None:
        check_calibration(self.calibration)

    def resolve(self, words: Words, attributions: list[Attribution]) -> list[Attribution]:
        """Fill in the speakers of attributions that are in the order of the text."""
        if not attributions:
            return []
        context = SpeakerContext(words, attributions, self.names)
        resolution = resolve_speakers(self.chooser, context)
        chances: list[float | None] = [None] * len(attributions)
        if self.calibration is not None and len(context.names):
            chances[:] = confidences(confidence_features(context, resolution), self.calibration)
        return [
            each._replace(speaker=name, speaker_confidence=None if name is None else chance)
            for each, name, chance in zip(
                attributions, resolution.names(context), chances, strict=True
            )
        ]


def confidence_features(context: SpeakerContext, resolution: Resolution) -> Array:
    """Return the features from which the chance that each name is exactly right is estimated."""
    names, lexicon, form = context.names, context.lexicon, context.sources.form
    entity, is_chosen = resolution.entity, np.isfinite(resolution.lead)
    length, is_person = (names.end - names.start)[entity], names.is_person[entity]
    starts_with_first_name = lexicon.has(Kind.FIRST_NAME, names.start)[entity]
    is_ordinary = lexicon.has(Kind.ORDINARY | Kind.ROLE | Kind.PLACE) & lexicon.is_capital
    has_ordinary_word = RangeCounter(is_ordinary).within(names.start, names.end)[entity] > 0
    features = (
        np.ones(len(entity)),
        is_chosen,
        np.where(is_chosen, resolution.lead, 0),
        is_chosen * np.tanh(resolution.lead),
        is_chosen & (form == Form.PRONOUN),
        is_chosen & (form > Form.PRONOUN),
        is_chosen & (form == Form.DOCUMENT),
        length == 1,
        length > 3,
        is_person,
        starts_with_first_name & (length > 1),
        is_person & has_ordinary_word,
        names.is_organisation[entity],
        names.is_acronym[entity],
        np.log(np.maximum(names.count[entity], 1)),
    )
    return np.column_stack(features)
