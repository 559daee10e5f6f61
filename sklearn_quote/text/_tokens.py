"""Split a text into tokens with one regular expression."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count, repeat
from operator import not_

import numpy as np
from numpy.typing import NDArray

from ._language import Language

Offsets = NDArray[np.int64]

STOPS = frozenset([".", "!", "?", "…", "..", "...", "...."])
# Soft hyphens, zero-width characters and marks of writing direction.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"

_APOSTROPHES = "'’‘´`"
_APOSTROPHE = f"[{_APOSTROPHES}]"
_ACCENTS = "".join(c for c in map(chr, range(0x2100)) if unicodedata.category(c).startswith("M"))
# Thai, Lao, Burmese, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"


def tokenize(text: str, language: Language) -> tuple[list[str], Offsets, Offsets]:
    """Return the tokens' forms, starts and ends. Marks and dashes are left as written."""
    pattern = _token_pattern(
        (*language.opening_marks, *language.closing_marks),
        language.clitics,
        language.elisions,
        language.abbreviations,
        language.number_abbreviations,
        language.inverted_subjects,
        language.splits_unspaced_scripts,
    )
    # Unicode counts the apostrophe ʼ as a letter, so it is replaced with ’.
    gaps_and_tokens = pattern.split(text.replace("ʼ", "’"))
    edges = np.fromiter(map(len, gaps_and_tokens), np.int64, len(gaps_and_tokens)).cumsum()
    tokens = _normalise(gaps_and_tokens[1::2], has_backticks="`" in text)
    return tokens, edges[:-1:2].copy(), edges[1::2].copy()


def find(tokens: Iterable[str], forms: Iterable[str]) -> list[int]:
    """Return the indices of the tokens that have one of the forms."""
    return list(compress(count(), map(frozenset(forms).__contains__, tokens)))


def _normalise(tokens: list[str], has_backticks: bool) -> list[str]:
    """Change the tokens in place. Of ASCII characters, only a backtick can need that."""
    is_unusual = repeat(True, len(tokens)) if has_backticks else map(not_, map(str.isascii, tokens))
    unusual = list(compress(count(), is_unusual))
    # One long string, so that the patterns run once.
    lines = re.sub(f"[{INVISIBLE}]", "", "\n".join(map(tokens.__getitem__, unusual)))
    lines = re.sub(rf"[{_APOSTROPHES[1:]}](?:(?=\w)|(?<=\w.))", "'", lines)
    for place, form in zip(unusual, unicodedata.normalize("NFC", lines).split("\n"), strict=False):
        tokens[place] = form
    return tokens


@lru_cache(maxsize=16)
def _token_pattern(
    marks: tuple[str, ...],
    clitics: tuple[str, ...],
    elisions: tuple[str, ...],
    abbreviations: tuple[str, ...],
    number_abbreviations: tuple[str, ...],
    inverted_subjects: tuple[str, ...],
    splits_unspaced_scripts: bool,
) -> re.Pattern[str]:
    at_clitic = _at_apostrophe_of(clitics)
    # Makes the match backtrack, so a clitic keeps the letters before its apostrophe: do|n't.
    past_clitic = _at_apostrophe_of(clitic for clitic in clitics if not clitic.startswith("'"))
    # Runs of accents are bounded because normalising one takes quadratic time.
    accents = f"[{_ACCENTS}]{{0,8}}"
    hyphen = rf"[-‐‑](?!{_either(map(re.escape, inverted_subjects))}\b)"
    connector = rf"""{accents}(?: {hyphen} | [&@] | [{INVISIBLE}]+ | (?!{at_clitic}){_APOSTROPHE}
        | (?<=\d)[.,:/](?=\d) | \.(?=[a-z]{{2}}|[ºª]) | (?<!\w) )"""
    unspaced = _UNSPACED if splits_unspaced_scripts else ""
    letter = rf"[^\W{unspaced}]"
    word = rf"{letter}+ (?:{connector}{letter}+)* {accents} (?!{past_clitic})"
    alternatives = [
        rf"[A-Za-z]++(?=[ ,]) | [^\W\d{unspaced}]++(?=[ ,])",  # most tokens, so it comes first
        rf"(?:https?://|www\.) [^\s<>\"“”«»‘’{unspaced}]* (?:{letter}|/)",
        r"(?:[A-Za-z]\.){2,8} (?:-\w+)* (?![a-z])",
        rf"(?=\w[\w.{_ACCENTS}]{{0,12}}\.|\w\.)"
        rf"(?: (?:[A-HJ-Z]|{_any_spelling(abbreviations)}) \.(?![.ºª]|[a-z])"
        rf"  | {_any_spelling(number_abbreviations)} \.(?=\s*\d) )",
        rf"(?:(?<=[\w.)])|(?=\S{{2,3}}\s)) {_any_apostrophe(clitics)} \b",
        rf"(?<!\w) (?:{_any_apostrophe(elisions)} | {_APOSTROPHE}\d0s | ’\d\d) (?!\w)",
        rf"[A-Z]{{1,2}}\$ | [@\#]?{word}",
        r"\.{2,4} | -{2,3}",
        _either(re.escape(mark) for mark in marks if len(mark) > 1),
        rf"\w{accents}" if unspaced else "(?!)",
        r"\S",
    ]
    return re.compile(rf"(?=[^\s\x00{INVISIBLE}])({'|'.join(alternatives)})", re.VERBOSE)


def _at_apostrophe_of(clitics: Iterable[str]) -> str:
    halves = [map(re.escape, clitic.split("'", 1)) for clitic in clitics]
    return _either(rf"(?i:(?<={head}){_APOSTROPHE}{tail})\b" for head, tail in halves)


def _either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns) or '(?!)'})"


def _any_apostrophe(forms: tuple[str, ...]) -> str:
    pattern = _either(re.escape(form).replace("'", _APOSTROPHE) for form in forms)
    return f"(?i:{pattern})"


def _any_spelling(words: tuple[str, ...]) -> str:
    cased = {form for word in words for form in (word, word.capitalize(), word.upper())}
    decomposed = {unicodedata.normalize("NFD", form) for form in cased}
    return _either(map(re.escape, sorted(cased | decomposed, reverse=True)))
