"""Tell the line breaks that end paragraphs from those of hard-wrapped text."""

import re
from statistics import median
from typing import NamedTuple

import numpy as np

from ._language import Language
from ._tokens import STOPS, Offsets

_LINE_END = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_WIDEST_WRAP = 135
# Fonts and editors wrap unevenly: a line this near the usual width may be full.
_NEARLY_FULL = 0.85


class _Break(NamedTuple):
    token: int  # the first of the next line
    width: int  # of the line that it ends
    next_width: int
    needed: int  # the width that the line would have with the next word on it
    mid_sentence: bool
    after_stop: bool
    before_mark: bool


def split_paragraphs(
    text: str, tokens: list[str], starts: Offsets, ends: Offsets, language: Language
) -> Offsets:
    """Return the first token of each paragraph, then the number of tokens."""
    line_ends = [match.start() for match in _LINE_END.finditer(text)]
    following, repeats = np.unique(starts.searchsorted(line_ends), return_counts=True)
    lines = np.union1d(following, [0, len(tokens)]).astype(np.int64)
    after_blank = set(following[repeats > 1].tolist()) - {0, len(tokens)}
    widths = (ends[lines[1:] - 1] - starts[lines[:-1]]).tolist()
    common = frozenset(language.common_words)
    openers = {*language.opening_marks, *language.dialogue_dashes}

    breaks = []
    for token, width, next_width in zip(lines[1:-1].tolist(), widths, widths[1:], strict=False):
        if token in after_blank:
            continue
        last, start = tokens[token - 1], starts[token]
        after_stop = not STOPS.isdisjoint(tokens[max(token - 2, 0) : token]) or last in ":;"
        unfinished = (last == "," or last in common) and next_width <= _WIDEST_WRAP
        goes_on = tokens[token].islower() and not (last in STOPS or last in ":;")
        needed = width + 1 + len(text[start : start + _WIDEST_WRAP].split(maxsplit=1)[0])
        clues = unfinished or goes_on, after_stop, tokens[token] in openers
        breaks.append(_Break(token, width, next_width, needed, *clues))
    return np.setdiff1d(lines, _wraps(breaks, bool(after_blank))).astype(np.int64)


def _wraps(breaks: list[_Break], has_blank_lines: bool) -> list[int]:
    """Return the tokens after the breaks that only wrap a line."""
    certain = [b for b in breaks if b.mid_sentence]
    widths = [b.width for b in certain if b.width <= _WIDEST_WRAP]
    if not widths or 4 * len(widths) < len(breaks):
        return [b.token for b in certain]
    usual, widest = median(widths), max(widths)

    def is_full(b: _Break) -> bool:
        if max(b.width, b.next_width) > max(_WIDEST_WRAP, 1.5 * usual):
            return False
        if b.after_stop and not has_blank_lines:
            return not b.before_mark and b.needed > widest >= _NEARLY_FULL * b.width
        return b.needed > _NEARLY_FULL * usual

    return [b.token for b in breaks if b.mid_sentence or is_full(b)]
