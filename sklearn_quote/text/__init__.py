"""Tokens, sentences, paragraphs and quotation marks from raw text. Internal to the package."""

from ._document import Document, analyse
from ._language import (
    Language,
    commonest_language,
    known_languages,
    load_language,
    recognise_language,
)

__all__ = [
    "Document",
    "Language",
    "analyse",
    "commonest_language",
    "known_languages",
    "load_language",
    "recognise_language",
]
