"""A speaker's name without what varies between articles, and the short forms of a person's."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sklearn_quote.archive._vocabulary import (
    connectors,
    first_names,
    folded,
    listed,
    misspellings,
    titles,
)

_POSSESSIVE = re.compile(r"['’]s?$")
_BRACKETS = re.compile(r"(?<=\S) ?\([^()]*\)$")
_IGNORED = re.compile("['’‘\"“”«»]")
_BETWEEN_WORDS = re.compile(r"[\s.,\-‐‑–]+")


class Name(NamedTuple):
    """Two ways of writing a name that give the same `Name` are one speaker."""

    words: tuple[str, ...]
    suffix: str = ""  # as "jr"

    @property
    def has_body_word(self) -> bool:
        return not listed("body_words").isdisjoint(self.words)

    @property
    def has_first_name(self) -> bool:
        return self.words[0] in first_names()

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words if word not in connectors())


class WrittenName(NamedTuple):
    """A name, and the words around it that were left out."""

    name: Name
    titles: tuple[str, ...]
    has_article: bool
    is_company: bool
    is_bare: bool  # it has no title, possessive or brackets


def words_of(text: str) -> list[str]:
    text = _IGNORED.sub("", folded(text)).replace("&", " and ").replace("isation", "ization")
    return [word for word in _BETWEEN_WORDS.split(text) if word]


@lru_cache(maxsize=2**16)
def parse_name(written: str) -> WrittenName:
    """Reduce a name to the words that tell it from others.

    >>> parse_name("Former President JOSÉ Brandt Jr.'s").name
    Name(words=('jose', 'brandt'), suffix='jr')
    """
    lower = written.lower()
    trimmed = _POSSESSIVE.sub("", _BRACKETS.sub("", lower))
    words = [misspellings().get(word, word) for word in words_of(trimmed)] or [lower]
    articles = listed("definite_articles") - listed("name_particles")
    has_article = len(words) > 1 and trimmed.partition(" ")[0] in articles
    words = words[has_article:]
    is_company = len(words) > 1 and words[-1] in listed("company_suffixes")
    if is_company:
        words.pop()
    if all(len(word) == 1 for word in words):  # "U.N." is "UN"
        words = ["".join(words)]
    suffix = ""
    if len(words) > 2 and words[-1] in listed("name_suffixes"):
        suffix = words.pop().replace("junior", "jr")
    start = 0 if is_company else _end_of_titles(words)
    name, is_bare = Name(tuple(words[start:]), suffix), start == 0 and trimmed == lower
    return WrittenName(name, tuple(words[:start]), has_article and start == 0, is_company, is_bare)


def _end_of_titles(words: list[str]) -> int:
    """Count the words before the name in "U.S. Secretary of State Ann Lee"."""
    positions = [at for at, pair in enumerate(pairwise(words)) if _is_title(*pair)]
    if not positions or not first_names().isdisjoint(words[: positions[0]]):
        return 0
    start = positions[-1] + 1
    if words[start] in connectors():
        start = next((at for at in range(start, len(words) - 1) if words[at] in first_names()), 0)
    elif start == len(words) - 1 and words[start - 1] in listed("name_like_titles"):
        start -= 1
    rest = Name(tuple(words[start:]))
    is_role = len(rest.words) == 1 and rest.words[0] in titles()  # "Attorney General"
    return 0 if is_role or (rest.has_body_word and not rest.has_first_name) else start


def _is_title(word: str, following: str) -> bool:
    # With no accents, "secretária" is also "secretaria", the body.
    return word in titles() and (word not in listed("body_words") or following in first_names())


def is_short_form(short: Name, full: Name) -> bool:
    """Tell whether a person's name of two words or more leaves out, or cuts, words of another."""
    if short.suffix != full.suffix or not _is_within(short.words, full.words):
        return False
    starts_alike = _stands_for(short.words[0], full.words[0])
    ends_alike = short.words[-1] == full.words[-1]
    if starts_alike and ends_alike:
        # "Ann W. Lee" is not "Ann H. W. Lee".
        return len(short.words[1]) > 1 or _stands_for(short.words[1], full.words[1])
    if starts_alike:  # the first of two surnames, as in Spanish
        return len(short.words[-1]) > 1 and short.words[-1] not in first_names()
    return short.words == full.words[-len(short.words) :]


def _stands_for(short: str, word: str) -> bool:
    return short in (word, word[0])


def _is_within(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    remaining = iter(full)
    return all(any(_stands_for(each, word) for word in remaining) for each in short)


def titles_fit(given: tuple[str, ...], full: Name) -> bool:
    """Tell whether "Mrs" or "Mr" can go with a first name. Nothing is kept or reported of it."""
    opposites = {"masculine_titles": "feminine_names", "feminine_titles": "masculine_names"}
    return not any(
        full.words[0] in listed(names) and not listed(kind).isdisjoint(given)
        for kind, names in opposites.items()
    )
