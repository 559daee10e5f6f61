"""What one article shows about the names in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.archive._names import Name, parse_name, words_of
from sklearn_quote.archive._vocabulary import (
    connectors,
    first_names,
    folded,
    listed,
    pronouns,
    titles,
)
from sklearn_quote.text._spelling import abbreviates

PERSON, UNKNOWN, ORGANISATION = 1, 0, -1
MAX_NAME_WORDS, MAX_NAME_CHARACTERS = 12, 150
MAX_MENTIONS_READ, OPENING_CHARACTERS = 20, 2_000

_CAPITAL = "[A-ZÀ-ÖØ-Þ]"
_CAPITALISED_WORDS = re.compile(rf"{_CAPITAL}\w+(?: {_CAPITAL}\w+)*")
_BRACKETS = re.compile(rf"\(({_CAPITAL}[^()\n]{{1,{MAX_NAME_CHARACTERS}}})\)")
_BY_PRONOUN = {"masculine": PERSON, "feminine": PERSON, "neuter": ORGANISATION}


class SourceClue(NamedTuple):
    """What a source says of its speaker's type, and the one word that it calls them by, if any."""

    type: int
    called: str | None = None


_NO_CLUE = SourceClue(UNKNOWN)


class MentionClues(NamedTuple):
    """What the words before a name of one word say of its type, and the names that they make."""

    type: int
    full_names: set[Name]
    has_given_name: bool


def names_in(text: str) -> set[str]:
    """Find the runs of capitalised words, which are mostly names, in an article's opening."""
    return set(_CAPITALISED_WORDS.findall(text, 0, OPENING_CHARACTERS))


def source_clue(quotation: Quotation, speaker: Name) -> SourceClue:
    """Read a source such as "she", "the company" or "Senator Quill"."""
    clue = _NO_CLUE
    if quotation.source_text != quotation.speaker:
        clue = _source_clue(quotation.source_text, speaker)
    if clue.type == UNKNOWN and _is_outlet_cue(quotation.cue_text):
        return clue._replace(type=ORGANISATION)
    return clue


@lru_cache(maxsize=2**12)
def _is_outlet_cue(cue: str) -> bool:
    return not listed("outlet_cues").isdisjoint(cue.lower().split())


@lru_cache(maxsize=2**14)
def _source_clue(source: str, speaker: Name) -> SourceClue:
    if kind := pronouns().get(source.lower()):
        return SourceClue(_BY_PRONOUN.get(kind, UNKNOWN))
    if not (words := words_of(source)):
        return _NO_CLUE
    small_words = connectors()
    phrase = [words[0], *takewhile(lambda each: each not in small_words, words[1:])]
    description, last = set(phrase).difference(speaker.words), words[-1]

    is_short = len(speaker.words) > 1 and phrase == words and description >= set(words[:-1])
    is_short = is_short and not source.rpartition(" ")[2].islower()
    called = last if is_short and (last in speaker.words or last == speaker.initials) else None
    description.discard(called)
    if not description.isdisjoint(titles()):
        return SourceClue(PERSON, called)
    # In the news, a person's name takes no article.
    is_body = bool(description) and description <= listed("definite_articles")
    is_body |= not description.isdisjoint(listed("body_words"))
    return SourceClue(ORGANISATION if is_body else UNKNOWN, called)


def mention_clues(text: str, written: str) -> MentionClues:
    """Read what stands before a name of one word, wherever the article has it."""
    total, full_names, has_given_name = 0, set(), False
    for end in islice(_ends_of(text, written), MAX_MENTIONS_READ):
        before = _words_before(text, end - len(written))
        previous = folded(before[-1]).rstrip(".") if before else ""
        if previous in titles():
            total += PERSON
        elif previous in listed("place_prepositions") and text[end : end + 1] not in ("'", "’"):
            total += ORGANISATION
        has_given_name |= _ends_in_given_name(before)
        run = list(takewhile(_may_be_in_name, reversed(before[-3:])))[::-1]
        full_names |= {parse_name(" ".join([*run[n:], written])).name for n in range(len(run))}
    full_names = {name for name in full_names if len(name.words) > 1}
    return MentionClues(sign(total), full_names, has_given_name)


def content_clue(quotations: list[Quotation]) -> int:
    """In "Norvia said it would close", an organisation speaks of itself."""
    for quotation in quotations:
        words = quotation.content_text.split(" ", 4)[:4]
        words = words[1:] if words[0] in listed("complementizers") else words
        openings = {" ".join(words[:n]) for n in (1, 2, 3)}
        if openings & listed("body_openings") and not openings & listed("impersonal_openings"):
            return ORGANISATION
    return UNKNOWN


def bracketed(text: str) -> Iterator[tuple[str, str]]:
    """Yield each possible acronym, and the words that may spell it out.

    They are those before "(PA)", or those in "PA (Port Authority)".
    """
    for brackets in _BRACKETS.finditer(text):
        before = _words_before(text, brackets.start())
        if " " not in brackets[1]:
            yield brackets[1], " ".join(before)
        elif before and before[-1][0].isupper():
            yield before[-1], brackets[1]


def sign(total: int) -> int:
    return (total > 0) - (total < 0)


@lru_cache(maxsize=2**12)
def spelled_out(letters: str, words: str) -> Name | None:
    """Find the shortest name that ends some words, and has an acronym's initials.

    Failing that, it may have just its letters, as "Unifesp" does.
    """
    parts = words.split()
    starts = [at for at, part in enumerate(parts[:-1]) if part[0].isupper()]
    names = [
        parse_name(" ".join(parts[at:])).name
        for at in reversed(starts)
        if folded(parts[at][0]) == letters[0]
    ]
    by_initials = (name for name in names if name.initials == letters)
    by_letters = (name for name in names if abbreviates(letters, " ".join(name.words)))
    found = next(by_initials, None) or next(by_letters, None)
    return found if found and len(found.words) > 1 and len(letters) > 1 else None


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


def _ends_in_given_name(words: list[str]) -> bool:
    """It is a listed one, or an unknown word with a capital in the middle of a sentence."""
    if not words or not (words[-1].isalpha() and words[-1].istitle()):
        return False
    word = folded(words[-1])
    is_known = word in titles() or word in listed("common_words", "calendar_words", "body_words")
    is_in_sentence = len(words) > 1 and words[-2].isalpha() and words[-2].islower()
    return word in first_names() or (is_in_sentence and not is_known)


def _may_be_in_name(word: str) -> bool:
    is_initial = len(word) == 2 and word[1] == "."
    is_plain = word[-1].isalpha() and (word[0].isupper() or word in listed("name_particles"))
    return is_initial or is_plain
