"""Distinguish the line breaks that end paragraphs from those of hard-wrapped text."""

import re
from collections import Counter
from statistics import median
from typing import NamedTuple

import numpy as np

from ._language import Language
from ._tokens import STOPS, Offsets

# A pattern that starts with a set of characters is searched for fastest.
_LINE_END = re.compile("[\n\r\v\f\x85\u2028\u2029](?:(?<=\r)\n)?")
_MAX_WRAP_WIDTH = 135
# Fonts and editors wrap unevenly, so a line with this share of the usual width may be full.
_NEARLY_FULL = 0.85


class _Break(NamedTuple):
    token: int  # the first of the next line
    width: int  # of the line that it ends
    next_width: int
    width_with_next_word: int  # of that line, if the next word had been put on it
    mid_sentence: bool
    after_stop: bool
    before_mark: bool


def split_paragraphs(
    text: str, tokens: list[str], starts: Offsets, ends: Offsets, language: Language
) -> Offsets:
    """Return the first token of each paragraph, then the number of tokens."""
    line_ends = [match.start() for match in _LINE_END.finditer(text)]
    following = Counter(starts.searchsorted(line_ends).tolist())
    lines = np.array(sorted({0, *following, len(tokens)}), dtype=np.int64)
    after_blank = {token for token, count in following.items() if count > 1} - {0, len(tokens)}
    widths = (ends[lines[1:] - 1] - starts[lines[:-1]]).tolist()
    common = frozenset(language.common_words)
    openers = {*language.opening_marks, *language.dialogue_dashes}

    breaks = []
    for token, width, next_width in zip(lines[1:-1].tolist(), widths, widths[1:], strict=False):
        if token in after_blank:
            continue
        last, start = tokens[token - 1], starts[token]
        after_stop = not STOPS.isdisjoint(tokens[max(token - 2, 0) : token]) or last in ":;"
        unfinished = (last == "," or last in common) and next_width <= _MAX_WRAP_WIDTH
        continues = tokens[token].islower() and not (last in STOPS or last in ":;")
        next_word = text[start : start + _MAX_WRAP_WIDTH].split(maxsplit=1)[0]
        width_with_next_word = width + 1 + len(next_word)
        flags = unfinished or continues, after_stop, tokens[token] in openers
        breaks.append(_Break(token, width, next_width, width_with_next_word, *flags))
    return np.delete(lines, lines.searchsorted(_wraps(breaks, bool(after_blank))))


def _wraps(breaks: list[_Break], has_blank_lines: bool) -> list[int]:
    """Return the tokens after the breaks that only wrap a line."""
    certain = [b for b in breaks if b.mid_sentence]
    widths = [b.width for b in certain if b.width <= _MAX_WRAP_WIDTH]
    if not widths or 4 * len(widths) < len(breaks):
        return [b.token for b in certain]
    usual, widest = median(widths), max(widths)

    def is_full(b: _Break) -> bool:
        if max(b.width, b.next_width) > max(_MAX_WRAP_WIDTH, 1.5 * usual):
            return False
        if b.after_stop and not has_blank_lines:
            return not b.before_mark and b.width_with_next_word > widest >= _NEARLY_FULL * b.width
        return b.width_with_next_word > _NEARLY_FULL * usual

    return [b.token for b in breaks if b.mid_sentence or is_full(b)]
