"""Looks up each word in the language's word lists, and stores the result as bit flags."""

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum, IntFlag, auto
from functools import cached_property

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._words import Words
from sklearn_quote.text import Language


class Kind(IntFlag):
    """The word lists that a word is in. ``languages/default.toml`` describes each list.

    The last three come from a `Gazetteer`.
    """

    DEFINITE = auto()
    INDEFINITE = auto()
    PARTICLE = auto()
    LINK = auto()
    CONJUNCTION = auto()
    DOCUMENT = auto()
    SUFFIX = auto()
    COMMON = auto()
    CALENDAR = auto()
    ORGANISATION = auto()
    TITLE = auto()
    HE_TITLE = auto()
    SHE_TITLE = auto()
    HE_NAME = auto()
    SHE_NAME = auto()
    HE = auto()
    SHE = auto()
    IT = auto()
    OTHER_PRONOUN = auto()
    ANY_NAME = auto()
    PLACE = auto()
    ORDINARY = auto()
    ARTICLE = DEFINITE | INDEFINITE
    ROLE = TITLE | HE_TITLE | SHE_TITLE
    FIRST_NAME = HE_NAME | SHE_NAME | ANY_NAME
    PRONOUN = HE | SHE | IT | OTHER_PRONOUN


class Agreement(IntEnum):
    """The pronoun that agrees with a name. It is used to link mentions, and is never reported."""

    ANY = 0
    HE = 1
    SHE = 2
    IT = 3


# The shape of "Lee", "al-Amin" or "d'Arcy".
_CAPITAL = re.compile("(?:x{1,2}[-'])?X")
_ROLE, _FIRST_NAME = int(Kind.ROLE), int(Kind.FIRST_NAME)
_PRONOUNS = {"masculine": Kind.HE, "feminine": Kind.SHE, "neuter": Kind.IT}


@dataclass(frozen=True)
class Gazetteer:
    """Long lists that a model stores. Each is a text with a word a line, in lower case.

    `ordinary` holds the words that are seldom written with a capital. The endings are those
    that most listed first names of one kind share.
    """

    masculine: str = ""
    feminine: str = ""
    unisex: str = ""
    places: str = ""
    ordinary: str = ""
    masculine_endings: tuple[str, ...] = ()
    feminine_endings: tuple[str, ...] = ()

    def added_to(self, bits: int, word: str) -> int:
        """Add a word's kinds to those from the language's own lists, whose first names win."""
        more = self._kinds.get(word, 0)
        if "-" in word and not more:  # "Jean-Luc" is a first name, and "UK-based" an ordinary word
            first, *_, last = (self._kinds.get(part, 0) for part in word.split("-"))
            more = (first & _FIRST_NAME) or ((first | last) & Kind.ORDINARY)
        return bits | (more & ~_FIRST_NAME if bits & _FIRST_NAME else more)

    @cached_property
    def _kinds(self) -> dict[str, int]:
        kinds = Kind.HE_NAME, Kind.SHE_NAME, Kind.ANY_NAME, Kind.PLACE, Kind.ORDINARY
        lists = self.masculine, self.feminine, self.unisex, self.places, self.ordinary
        bits: dict[str, int] = defaultdict(int)
        for kind, listed in zip(map(int, kinds), lists, strict=True):
            for word in listed.split():
                bits[word] |= kind
        return bits


class Lexicon:
    """The kinds of each word of a batch, and the punctuation before it."""

    def __init__(self, words: Words, gazetteer: Gazetteer | None = None) -> None:
        kinds, forms = _listed_kinds(words.language), words.lower.vocabulary.values
        bits = [
            _compound_kinds(word, kinds) if "-" in word else kinds.get(word.rstrip("."), 0)
            for word in forms
        ]
        endings = gazetteer or Gazetteer()
        self.masculine_endings = (*words.language.masculine_endings, *endings.masculine_endings)
        self.feminine_endings = (*words.language.feminine_endings, *endings.feminine_endings)
        self.has_gazetteer = gazetteer is not None and bool(gazetteer.ordinary)
        if gazetteer is not None:
            bits = list(map(gazetteer.added_to, bits, forms))
        self.bits = np.array(bits, dtype=np.int32)[words.lower.codes]
        self.is_capital = words.shape.test(_CAPITAL.match)
        self.is_acronym = words.shape.test(str.isupper)
        opens = words.sentences.start == np.arange(len(words))
        follows_ampersand = words.tokens.test("&".__eq__)[words.token - 1]
        self.follows_gap = words.before.test(bool) & ~(follows_ampersand & ~opens)
        self.follows_comma = words.before.test(lambda gap: gap in (",", "”,", "),", "—"))
        self.follows_bracket = words.before.test(lambda gap: gap == "(")

    def has(self, kind: Kind, rows: Array | slice | int = slice(None)) -> Array:
        return self.bits[rows] & int(kind) > 0

    def title_agreement(self, rows: Array) -> Array:
        """Return the `Agreement` that each row's word implies as a title: HE, SHE or ANY."""
        return self.has(Kind.HE_TITLE, rows) + 2 * self.has(Kind.SHE_TITLE, rows)


def _compound_kinds(word: str, kinds: dict[str, int]) -> int:
    """Treat "ex-minister" and "director-general" as titles."""
    parts = word.split("-")
    return kinds.get(word) or (kinds.get(parts[0], 0) & _ROLE) or (kinds.get(parts[-1], 0) & _ROLE)


def _listed_kinds(language: Language) -> dict[str, int]:
    lists = {
        Kind.DEFINITE: language.definite_articles,
        Kind.INDEFINITE: language.indefinite_articles,
        Kind.PARTICLE: language.name_particles,
        Kind.LINK: language.name_links,
        Kind.CONJUNCTION: language.conjunctions,
        Kind.DOCUMENT: language.document_words,
        Kind.SUFFIX: language.name_suffixes,
        Kind.COMMON: language.common_words,
        Kind.CALENDAR: language.calendar_words,
        Kind.ORGANISATION: language.body_words,
        Kind.TITLE: language.titles,
        Kind.HE_TITLE: language.masculine_titles,
        Kind.SHE_TITLE: language.feminine_titles,
        Kind.HE_NAME: language.masculine_names,
        Kind.SHE_NAME: language.feminine_names,
    }
    kinds: dict[str, int] = defaultdict(int)
    for kind, listed in lists.items():
        bit = int(kind)
        for word in listed:
            kinds[word] |= bit
    for word, person in (language.pronouns | language.other_pronouns).items():
        kinds[word] |= int(_PRONOUNS.get(person, Kind.OTHER_PRONOUN))
    return kinds
