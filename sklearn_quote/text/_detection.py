"""Recognising the language of an article, among all the world's major ones."""

from functools import cache
from typing import Any

from ._language import known_languages, recognise_language

_CHARACTERS = 600
# In a few words, Portuguese is easily taken for Galician.
_MIN_CONFIDENCE = 0.6
# "No language", and Nigerian Pidgin, for which some English news is taken with confidence.
_UNCLEAR = ("zxx", "pcm")


def detect_language(text: str) -> str:
    """Return a text's ISO 639 code, or the nearer of the known languages if it is unclear.

    >>> detect_language("«El puente abrirá en mayo», dijo ayer la alcaldesa a los periodistas.")
    'es'
    """
    opening = text.lstrip()[:_CHARACTERS].encode(errors="replace")
    code, confidence = _identifier().classify(opening)
    is_other = code not in (*known_languages(), *_UNCLEAR) and confidence >= _MIN_CONFIDENCE
    return code if is_other else recognise_language(text)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
