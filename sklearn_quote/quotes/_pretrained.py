"""The parts of the bundled models that a new model starts from."""

from functools import cache

from sklearn_quote.quotes._bundled import FOLDER, load_extractor
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes.speakers._model import SpeakerModel
from sklearn_quote.text import known_languages


def bundled_tagger(code: str) -> PartOfSpeechTagger | None:
    """Return the bundled model's tagger, if there is one. A new model stores its own copy."""
    return _bundled_parts(code)[0]


def bundled_speaker_model(code: str) -> SpeakerModel:
    """Return what the bundled model knows of speakers, or else a model that has only rules."""
    return _bundled_parts(code)[1]


@cache
def _bundled_parts(code: str) -> tuple[PartOfSpeechTagger | None, SpeakerModel]:
    # A new language has its word lists before its first model is built.
    if code not in known_languages() or not (FOLDER / f"{code}.model").exists():
        return None, SpeakerModel()
    extractor = load_extractor(code)
    return extractor.preprocessor_.tagger, extractor.stages_["speaker_resolver"].model_
