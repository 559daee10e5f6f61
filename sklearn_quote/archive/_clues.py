"""What one article shows about the names in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from sklearn_quote.archive._names import Name, parse_name, words_of
from sklearn_quote.archive._vocabulary import connectors, folded, listed, pronouns, titles
from sklearn_quote.text._spelling import abbreviates

PERSON, UNKNOWN, ORGANISATION = 1, 0, -1
MAX_NAME_WORDS, MAX_NAME_CHARACTERS = 12, 150
MAX_MENTIONS_READ = 20

_CAPITAL = "[A-ZÀ-ÖØ-Þ]"
_CAPITALISED_WORDS = re.compile(rf"{_CAPITAL}\w+(?: {_CAPITAL}\w+)*")
_BRACKETS = re.compile(rf"\(({_CAPITAL}[^()\n]{{1,{MAX_NAME_CHARACTERS}}})\)")
_BY_PRONOUN = {"masculine": PERSON, "feminine": PERSON, "neuter": ORGANISATION}


class SourceClue(NamedTuple):
    """What a source says of its speaker's type, and the one word that it calls them by, if any."""

    type: int
    called: str | None = None


class MentionClues(NamedTuple):
    """What the words before a name of one word say of its type, and the names that they make."""

    type: int
    full_names: set[Name]


def names_in(text: str) -> set[str]:
    """Find the runs of capitalised words, which are mostly names."""
    return set(_CAPITALISED_WORDS.findall(text))


@lru_cache(maxsize=2**16)
def source_clue(source: str, cue: str, speaker: Name) -> SourceClue:
    """Read a source such as "she", "the company" or "Senator Quill"."""
    words = words_of(source)
    if not words:
        return SourceClue(UNKNOWN)
    if len(words) == 1 and words[0] in pronouns():
        return SourceClue(_BY_PRONOUN.get(pronouns()[words[0]], UNKNOWN))
    [word, *others] = parse_name(source).name.words
    is_short = not others and len(speaker.words) > 1 and not source.rpartition(" ")[2].islower()
    called = word if is_short and word in (*speaker.words, speaker.initials) else None

    phrase = [words[0], *takewhile(lambda each: each not in connectors(), words[1:])]
    description = set(phrase).difference(speaker.words)
    if description & titles():
        return SourceClue(PERSON, called)
    # In the news, a person's name takes no article.
    is_body = bool(description) and description <= listed("definite_articles")
    is_body |= bool(description & listed("body_words"))
    is_body |= not listed("outlet_cues").isdisjoint(cue.lower().split())
    return SourceClue(ORGANISATION if is_body else UNKNOWN, called)


def mention_clues(text: str, written: str) -> MentionClues:
    """Read what stands before a name of one word, wherever the article has it."""
    total, full_names = 0, set()
    for end in islice(_ends_of(text, written), MAX_MENTIONS_READ):
        before = _words_before(text, end - len(written))
        previous = folded(before[-1]).rstrip(".") if before else ""
        if previous in titles():
            total += PERSON
        elif previous in listed("place_prepositions") and text[end : end + 1] not in ("'", "’"):
            total += ORGANISATION
        run = list(takewhile(_may_be_in_name, reversed(before[-3:])))[::-1]
        full_names |= {parse_name(" ".join([*run[n:], written])).name for n in range(len(run))}
    return MentionClues(sign(total), {name for name in full_names if len(name.words) > 1})


def definitions(text: str) -> Iterator[tuple[str, Name]]:
    """Yield the acronym and the name of "Port Authority (PA)", or of "PA (Port Authority)"."""
    for brackets in _BRACKETS.finditer(text):
        inside, before = brackets[1].split(), _words_before(text, brackets.start())
        if len(inside) == 1:
            acronym, starts = inside[0], range(len(before) - 2, -1, -1)
            options = [" ".join(before[at:]) for at in starts if before[at][0].isupper()]
        else:
            acronym, options = "".join(before[-1:]), [brackets[1]]
        if acronym[:1].isupper() and (name := _spelled_out(acronym, options)):
            yield parse_name(acronym).name.words[0], name


def sign(total: int) -> int:
    return (total > 0) - (total < 0)


def _spelled_out(acronym: str, options: list[str]) -> Name | None:
    """Take the first name with the acronym's initials, or else with its letters, as "Unifesp"."""
    letters = "".join(words_of(acronym))
    if len(letters) < 2 or not letters.isalpha():
        return None
    names = [parse_name(each).name for each in options if folded(each[0]) == letters[0]]
    by_initials = (name for name in names if name.initials == letters)
    by_letters = (name for name in names if abbreviates(letters, " ".join(name.words)))
    found = next(by_initials, None) or next(by_letters, None)
    return found if found and len(found.words) > 1 else None


def _ends_of(text: str, word: str) -> Iterator[int]:
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not text[end : end + 1].isalnum() and not text[start - 1 : start].isalnum():
            yield end
        start = text.find(word, end)


def _words_before(text: str, position: int) -> list[str]:
    line = text[max(position - MAX_NAME_CHARACTERS, 0) : position].rpartition("\n")[2]
    return line.split()[-MAX_NAME_WORDS:]


def _may_be_in_name(word: str) -> bool:
    is_initial = len(word) == 2 and word[1] == "."
    is_plain = word[-1].isalpha() and (word[0].isupper() or word in listed("name_particles"))
    return is_initial or is_plain
