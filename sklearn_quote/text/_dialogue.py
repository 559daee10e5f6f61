"""Find the speech that is marked by dashes: ``— Vamos sair — disse ele. — Agora.``"""

from bisect import bisect_right
from itertools import groupby

from ._language import Language
from ._pairing import CLOSE, OPEN, QuotedStretches
from ._tokens import STOPS, Offsets, find

DASH = "—"


def find_dashes(text: str, tokens: list[str], starts: Offsets, ends: Offsets) -> list[int]:
    """Return the tokens that are dashes. A hyphen counts only if it is not attached to a word."""

    def is_spaced(token: int) -> bool:
        before = text[max(starts[token] - 1, 0) : starts[token]]
        after = text[ends[token] : ends[token] + 1]
        return not before.strip() and (not after.strip() or after in ",." or after.isalpha())

    candidates = find(tokens, ["—", "–", "―", "--", "---", "-"])
    return [token for token in candidates if tokens[token] != "-" or is_spaced(token)]


def add_dialogue(
    quoting: QuotedStretches,
    dashes: list[int],
    tokens: list[str],
    paragraphs: list[int],
    language: Language,
) -> None:
    """Add the stretches that are opened by dashes outside quotation marks."""
    edges = [edge for stretch in quoting.outermost() for edge in stretch]
    outside = [
        dash
        for dash in dashes
        if tokens[dash] in language.dialogue_dashes and bisect_right(edges, dash) % 2 == 0
    ]
    for number, group in groupby(outside, key=lambda dash: bisect_right(paragraphs, dash)):
        start, end = paragraphs[number - 1 : number + 1]
        words = tokens[start:end]
        for first, last, closed in _turns([dash - start for dash in group], words, language):
            quoting.stretches.append((start + first, start + last))
            quoting.forms[start + first] = OPEN
            if closed:
                quoting.forms[start + last - 1] = CLOSE


def _turns(dashes: list[int], words: list[str], language: Language) -> list[tuple[int, int, bool]]:
    """Return the start and end of each stretch of a paragraph, and whether a dash closes it."""
    turns: list[tuple[int, int, bool]] = []
    opener = previous = None
    for dash, following in zip(dashes, [*dashes[1:], len(words)], strict=True):
        if dash + 1 == len(words):
            break
        if opener is None:
            if turns or _opens_dialogue(dash, following, words, language):
                opener = dash
        elif _starts_narration(previous, dash, following, words, language):
            turns.append((opener, dash + 1, True))
            opener = None
        elif words[dash - 1] in STOPS and words[dash + 1][0].isupper():
            turns.append((opener, dash, False))
            opener = dash
        previous = None if opener in (None, dash) else dash
    return turns if opener is None else [*turns, (opener, len(words), False)]


def _opens_dialogue(dash: int, following: int, words: list[str], language: Language) -> bool:
    reported = _is_reporting_clause(following, words, language)
    if dash > 0 and words[dash - 1] != ":":
        return reported and words[dash - 1] in STOPS
    # The items of a list, and signatures, are seldom whole sentences.
    whole = not words[dash + 1][0].islower() and not STOPS.isdisjoint(words[-2:])
    return reported or whole


def _starts_narration(
    previous: int | None, dash: int, following: int, words: list[str], language: Language
) -> bool:
    """Tell whether a dash in speech ends it, given that speech's previous and next dash."""
    if _is_reporting_clause(dash, words, language):
        return True
    # Any verb can be a cue, as in "— Sim — sorriu ele.", but two dashes in one sentence enclose an
    # aside.
    opens_aside = following < len(words) and STOPS.isdisjoint(words[dash:following])
    closes_aside = previous is not None and STOPS.isdisjoint(words[previous:dash])
    first = words[dash + 1]
    if opens_aside or closes_aside or not first.islower():
        return False
    return words[dash - 1] in STOPS or first not in language.common_words


def _is_reporting_clause(dash: int, words: list[str], language: Language) -> bool:
    """Tell whether a speech verb follows a dash, directly or after a pronoun."""
    clause = words[dash + 1 : dash + 3]
    if clause and clause[0] in language.pronouns:
        del clause[0]
    if not clause or not language.is_speech_verb(clause[0]):
        return False
    return clause[0].islower() or words[dash - 1] not in STOPS
