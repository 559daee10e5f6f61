"""Tokens, sentences, paragraphs and quotation marks from raw text. Internal to the package."""

from ._detection import detect_language
from ._document import Document, analyse
from ._language import (
    ANY_LANGUAGE,
    LANGUAGE_CODE,
    Language,
    any_language,
    commonest_language,
    known_languages,
    load_language,
    recognise_language,
)

__all__ = [
    "ANY_LANGUAGE",
    "LANGUAGE_CODE",
    "Document",
    "Language",
    "analyse",
    "any_language",
    "commonest_language",
    "detect_language",
    "known_languages",
    "load_language",
    "recognise_language",
]
