"""The parts of the bundled models that a new model starts from."""

from functools import cache

from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._bundled import FOLDER, load_extractor
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.text import known_languages


def bundled_tagger(code: str) -> PartOfSpeechTagger | None:
    """Return the bundled model's tagger, if there is one. A new model stores its own copy."""
    return _bundled_parts(code)[0]


def bundled_speaker_model(code: str) -> LinearModel | None:
    """Return the weights by which the bundled model chooses speakers, if there is one."""
    return _bundled_parts(code)[1]


@cache
def _bundled_parts(code: str) -> tuple[PartOfSpeechTagger | None, LinearModel | None]:
    # A new language has its word lists before its first model is built.
    if code not in known_languages() or not (FOLDER / f"{code}.model").exists():
        return None, None
    extractor = load_extractor(code)
    return extractor.preprocessor_.tagger, extractor.stages_["speaker_resolver"].model_
