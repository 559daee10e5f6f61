"""The models that come with the package."""

import re
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from sklearn_quote._model_file import load_model
from sklearn_quote.quotes._extractor import QuoteExtractor
from sklearn_quote.quotes._grammar import Grammar
from sklearn_quote.quotes.speakers import Resolver
from sklearn_quote.text import known_languages, load_language

FOLDER = Path(__file__).parent / "models"
_LANGUAGE_CODE = re.compile("[a-zA-Z]{2,3}([-_][a-zA-Z]{2})?")


def load_extractor(model: str | PathLike[str] = "en") -> Any:
    """Return a fitted extractor: the bundled one for "en" or "pt", or that of a model file.

    Examples
    --------
    >>> extractor = load_extractor("en")
    >>> [quotation] = extractor.predict(["The mayor said the bridge is safe."])[0]
    >>> quotation.source_text, quotation.cue_text, quotation.content_text
    ('The mayor', 'said', 'the bridge is safe')
    """
    if isinstance(model, str) and _LANGUAGE_CODE.fullmatch(model):
        code, is_file = load_language(model).code, Path(model).is_file()
        if code in known_languages() and (model == code or not is_file):
            return load_model(FOLDER / f"{code}.model")
        if not is_file:
            raise ValueError(
                f"{model!r} is neither a model file nor a language with a bundled model "
                f"({', '.join(known_languages())}): train one with `sklearn-quote train`"
            )
    extractor = load_model(model)
    if not isinstance(extractor, QuoteExtractor):
        raise ValueError(f"{model} holds a {type(extractor).__name__}, not a quotation extractor")
    return extractor


@cache
def bundled_grammar(code: str) -> Grammar | None:
    """Lend the bundled tagger to a new model, which keeps its own copy."""
    return load_extractor(code).grammar_ if code in known_languages() else None


@cache
def bundled_resolver(code: str) -> Resolver:
    """Lend what the bundled model knows of speakers, or else the rules alone."""
    return load_extractor(code).resolver_ if code in known_languages() else Resolver()
