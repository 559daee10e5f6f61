"""The parts of the bundled models that a new model starts from."""

from functools import cache

from sklearn_quote.quotes._bundled import load_extractor
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes.speakers import Resolver
from sklearn_quote.text import known_languages


@cache
def bundled_tagger(code: str) -> PartOfSpeechTagger | None:
    """Return the bundled model's tagger, if there is one. A new model stores its own copy."""
    return load_extractor(code).grammar_ if code in known_languages() else None


@cache
def bundled_resolver(code: str) -> Resolver:
    """Return the bundled model's speaker resolver, or else one that uses only rules."""
    return load_extractor(code).resolver_ if code in known_languages() else Resolver()
