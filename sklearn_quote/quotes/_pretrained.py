"""The parts of the bundled models that a new model starts from."""

from functools import cache

from sklearn_quote.quotes._bundled import load_extractor
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes.speakers import Resolver
from sklearn_quote.text import known_languages


@cache
def bundled_grammar(code: str) -> PartOfSpeechTagger | None:
    """Lend the bundled tagger to a new model, which keeps its own copy."""
    return load_extractor(code).grammar_ if code in known_languages() else None


@cache
def bundled_resolver(code: str) -> Resolver:
    """Lend what the bundled model knows of speakers, or else the rules alone."""
    return load_extractor(code).resolver_ if code in known_languages() else Resolver()
