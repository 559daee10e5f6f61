"""Find where sentences start, inside quotations too."""

import re

import numpy as np

from ._dialogue import DASH
from ._language import Language
from ._pairing import CLOSE, OPEN
from ._tokens import STOPS, Offsets

_TRAILING = STOPS | {CLOSE, ")", "]", "'", '"'}
_LEADING = frozenset([OPEN, DASH, "(", "[", "'", "¿", "¡", "•"])
_LOOK_AHEAD = 5


def split_sentences(
    text: str, tokens: list[str], ends: Offsets, paragraphs: Offsets, language: Language
) -> Offsets:
    """Return the first token of each sentence, then the number of tokens.

    The tokens' marks must be normalised already.
    """
    ends_stop = np.zeros(len(text) + 1, dtype=bool)
    ends_stop[[match.end() for match in re.finditer("[.!?…]", text)]] = True
    stops = np.flatnonzero(ends_stop[ends])
    limits = paragraphs[paragraphs.searchsorted(stops, side="right")]
    firsts = []
    first = 0
    for stop, limit in zip(stops.tolist(), limits.tolist(), strict=True):
        if stop < first:
            continue
        first = stop + 1
        while first < limit and tokens[first] in _TRAILING:
            first += 1
        ahead = tokens[first : min(first + _LOOK_AHEAD, limit)]
        if ahead and _is_boundary(tokens[stop:first], ahead, language):
            firsts.append(first)
    return np.array(sorted({*paragraphs.tolist(), *firsts}), dtype=np.int64)


def _is_boundary(ending: list[str], ahead: list[str], language: Language) -> bool:
    """Tell whether a new sentence starts after `ending`: a stop and the marks that follow it."""
    word = next((token for token in ahead if token not in _LEADING), ",")
    if word[0] in ",;:" or (word[0].islower() and ending != ["."]):
        return False
    if "." in ending:
        return True
    common = word.lower() in language.common_words and word.istitle()
    if ending[0] in ("?", "!"):
        # “Why?” Ann asked.
        reported = CLOSE in ending and ahead[0] == word and any(map(language.is_speech_verb, ahead))
        return (common and word != "I") or not reported
    if ending[0] in STOPS:
        return word[0].isupper() and ending[-1] not in ")]" and word != "I"
    # After an abbreviation, a capital is not enough, as it may just start a name.
    return (common and ahead[0] not in ("(", DASH)) or OPEN in ahead[:1] or CLOSE in ending
