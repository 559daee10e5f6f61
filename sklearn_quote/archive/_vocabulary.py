"""Words in a plain spelling, and the word lists of all the known languages together."""

import re
import unicodedata
from functools import cache

from sklearn_quote.text import known_languages, load_language

MIN_LETTERS_TO_CORRECT = 9
# Only those of Latin, Greek and Cyrillic: in other scripts, a combining sign makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f]")
# Unicode does not take these apart.
_STROKES = str.maketrans("đħıłø", "dhilo")


def folded(text: str) -> str:
    """Drop letter case and accents.

    >>> folded("Sérgio ERDOĞAN")
    'sergio erdogan'
    """
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_STROKES)


@cache
def listed(*lists: str) -> frozenset[str]:
    """Join some of a `Language`'s lists, over all the languages, since an archive may mix them."""
    languages = map(load_language, known_languages())
    return frozenset(
        folded(word) for language in languages for name in lists for word in getattr(language, name)
    )


def titles() -> frozenset[str]:
    return listed("titles", "masculine_titles", "feminine_titles")


def first_names() -> frozenset[str]:
    return listed("masculine_names", "feminine_names")


def connectors() -> frozenset[str]:
    """The small words that may stand inside a name."""
    return listed("name_particles", "name_links", "conjunctions", "definite_articles")


@cache
def misspellings() -> dict[str, str]:
    """Map each long word such as "government", less one inner letter, to that word."""
    words = listed("body_words")
    return {
        word[:at] + word[at + 1 :]: word
        for word in sorted(words)
        if len(word) >= MIN_LETTERS_TO_CORRECT
        for at in range(1, len(word) - 2)
        if word[:at] + word[at + 1 :] not in words
    }


@cache
def pronouns() -> dict[str, str]:
    """Map each subject pronoun to "masculine", "neuter" and so on."""
    languages = map(load_language, known_languages())
    return {word: kind for language in languages for word, kind in language.pronouns.items()}
