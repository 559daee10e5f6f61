"""The models that come with the package."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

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
    # Imported here, so that the command line can start without scikit-learn.
    from sklearn_quote.quotes._extractor import QuoteExtractor
    from sklearn_quote.storage._model_file import load_model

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
