"""The models that come with the package."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from sklearn_quote.quotes.encoder._files import require_extra
from sklearn_quote.text import LANGUAGE_CODE, known_languages, load_language

FOLDER = Path(__file__).parent / "models"
LINEAR_NAMES = ("en", "pt", "en-attributions")
NAMES = (*LINEAR_NAMES, "encoder")


def load_extractor(model: str | PathLike[str] = "en") -> Any:
    """Return a fitted extractor: a bundled one by its name, or that of a model file.

    "en" and "pt" find what a reader would call a quotation. "en-attributions" also finds wishes,
    plans, feelings, and speech verbs with a plain object. "encoder" is the more accurate and
    slower model for any language, which needs the extra of that name.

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

    if model == "encoder":
        require_extra()
    if model in NAMES:
        return load_model(FOLDER / f"{model}.model")
    if isinstance(model, str) and LANGUAGE_CODE.fullmatch(model) and not Path(model).is_file():
        code = load_language(model).code
        if code in known_languages():
            return load_model(FOLDER / f"{code}.model")
    if isinstance(model, str) and re.fullmatch(r"[\w-]+", model) and not Path(model).exists():
        raise ValueError(
            f"{model!r} is neither a model file nor a bundled model ({', '.join(NAMES)}): "
            "train one with `sklearn-quote train`, or use encoder, which reads any language"
        )
    extractor = load_model(model)
    if not isinstance(extractor, QuoteExtractor):
        raise ValueError(f"{model} holds a {type(extractor).__name__}, not a quotation extractor")
    return extractor
