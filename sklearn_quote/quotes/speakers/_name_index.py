"""Links the variants of a name, such as "Lee" and "Ann Lee", to one person or organisation."""

from collections import defaultdict
from dataclasses import dataclass

from sklearn_quote.quotes.speakers._lexicon import Agreement
from sklearn_quote.text._spelling import unaccented

# A word that occurs in more names than this is too common to identify any of them.
MAX_NAMES_PER_WORD = 12
MAX_EXTRA_WORDS = 3


@dataclass(slots=True)
class NameVariant:
    """One way in which an article writes a name."""

    mention: int
    article: int
    words: list[str]
    count: int
    agreement: int
    is_organisation: bool
    is_acronym: bool
    has_suffix: bool
    has_first_name: bool
    is_plain: bool  # it is outside any headline, and none of its words is an ordinary one


class NameIndex:
    """The full names of one article, by word and by initials. Add the longest names first.

    The rules that tell a person's name from others apply only if `has_gazetteer`.
    """

    def __init__(self, connectors: set[str], has_gazetteer: bool) -> None:
        self._connectors, self._has_gazetteer = connectors, has_gazetteer
        self._by_word: dict[str, list[NameVariant]] = defaultdict(list)
        self._by_initials: dict[str, list[NameVariant]] = defaultdict(list)

    def add(self, name: NameVariant) -> int:
        """Return the entity of the full name that `name` shortens, or else index a new one."""
        sharing_word = self._by_word.get(name.words[0], ())
        if sharing_word and len(sharing_word) <= MAX_NAMES_PER_WORD:
            matches = [full for full in sharing_word if self._is_short_form(name, full)]
            full = matches[0] if len(matches) == 1 else _best_match(name, matches)
            if full:
                full.agreement = full.agreement or name.agreement
                return full.mention
        if name.is_acronym:
            expansions = self._by_initials[name.words[0].replace(".", "")]
            if len(expansions) == 1:
                return expansions[0].mention
        main_words = [word for word in name.words if word not in self._connectors]
        for word in main_words:
            self._by_word[word].append(name)
        is_person = name.agreement != Agreement.ANY and not name.is_organisation
        # Two letters beside a person's name are more often a party than initials.
        if len(main_words) > 1 + (is_person and self._has_gazetteer):
            initials = "".join([word[0] for word in main_words])
            self._by_initials[initials].append(name)
        return name.mention

    def _is_short_form(self, name: NameVariant, full: NameVariant) -> bool:
        short, long = name.words, full.words
        disagrees = name.agreement + full.agreement == Agreement.HE + Agreement.SHE
        if name.is_organisation != full.is_organisation or disagrees:
            return False
        # "Vega Ruiz" is short for "Ana de Vega Ruiz", but not for "the Madrid of Vega Ruiz".
        follows_connector = short[0] != long[0] and long[-len(short) - 1 :][0] in self._connectors
        may_follow_connector = len(short) == 1
        if self._has_gazetteer:
            may_follow_connector = full.has_first_name or len(short) == name.count == 1
        if follows_connector and not may_follow_connector:
            return False
        if len(short) == 1:
            if self._has_gazetteer and _is_product(name, full):
                return False
            return not name.is_organisation or short[0] in (long[0], long[-1])
        if not name.is_organisation and len(long) > len(short) + MAX_EXTRA_WORDS:
            return False
        # "Ann Lee" is whole, so what comes before it in "Acme Ann Lee" is not part of the name.
        if name.has_first_name and name.is_plain and not (full.has_first_name or full.is_plain):
            return False
        remaining = iter(long)
        if name.has_suffix != full.has_suffix or not all(word in remaining for word in short):
            return False
        # A word that appears only once beside a frequent name is not part of that name.
        has_chance_word = full.count == 1 and name.count > 2 and name.agreement > 0
        has_chance_word &= not full.is_plain
        return not has_chance_word or (short[0], short[-1]) == (long[0], long[-1])


def _is_product(name: NameVariant, full: NameVariant) -> bool:
    """Tell whether a word that often stands alone begins a thing's name that occurs once."""
    short, long = name.words, full.words
    if not (full.count == 1 < name.count and short[0] == long[0] != long[-1]):
        return False
    # Many people's names begin with the family name, as "Moon Jae-in" does.
    may_be_person = full.has_first_name or full.agreement or name.agreement
    may_be_person = may_be_person or full.is_plain or "-" in long[-1]
    return not (may_be_person or full.is_organisation)


def _best_match(name: NameVariant, matches: list[NameVariant]) -> NameVariant | None:
    """Choose among the full names that `name` could shorten; None if they are tied."""
    matches = [full for full in matches if full.words[-1] == name.words[-1]] or matches
    matches = [full for full in matches if full.is_plain] or matches
    if name.agreement:
        matches = [full for full in matches if full.agreement == name.agreement] or matches
    matches = [full for full in matches if full.mention < name.mention] or matches
    most = max((full.count for full in matches), default=0)
    matches = [full for full in matches if full.count == most]
    return matches[0] if len(matches) == 1 else None


def plain_spelling(particles: tuple[str, ...], word: str) -> str:
    """Drop a word's accents and a particle before a hyphen, so that "Haddad" is "al-Haddad"."""
    prefix, hyphen, rest = word.partition("-")
    return unaccented(rest if hyphen and prefix in particles else word)
