"""Find the quotation marks of a text, and whether each seems to open or close a quotation."""

from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from ._language import Language
from ._tokens import INVISIBLE, Offsets, find

_DASHES = "-—–―"
# How far to look for a mark's neighbours, skipping other marks and invisible characters.
_CONTEXT_CHARACTERS = 6


class Side(Enum):
    """Whether a mark seems to open or close a quotation."""

    OPENING = 1
    CLOSING = 2
    EITHER = 3


@dataclass(slots=True)
class Mark:
    """A token that may be a quotation mark. Its kind is single or double."""

    token: int
    form: str
    single: bool
    spacing: Side  # the side that the spaces around it suggest
    shape: Side  # the side that the character itself suggests
    ambiguous: bool  # it could be an apostrophe (farmers') or stand for inches (12")
    next_same_kind: "Mark | None" = None  # in its paragraph
    # How many later closers of its kind in its paragraph have no opener after this mark.
    unmatched_closers: int = 0
    clear_closer_ahead: bool = False  # an unambiguous closer comes before any opener

    @property
    def side(self) -> Side:
        """The side by spacing, or else by shape, since marks are often typed the wrong way."""
        return self.shape if self.spacing is Side.EITHER else self.spacing


def find_marks(
    text: str,
    tokens: list[str],
    starts: Offsets,
    ends: Offsets,
    paragraphs: Offsets,
    language: Language,
) -> dict[int, list[Mark]]:
    """Return the marks of each paragraph that has some, by paragraph number."""
    shapes = dict.fromkeys(language.opening_marks, Side.OPENING)
    for form in language.closing_marks:
        shapes[form] = Side.EITHER if form in shapes else Side.CLOSING
    skipped = "".join(shapes) + INVISIBLE
    indices = find(tokens, shapes)

    marks = []
    for token, start, end in zip(
        indices, starts[indices].tolist(), ends[indices].tolist(), strict=True
    ):
        before = text[max(start - _CONTEXT_CHARACTERS, 0) : start].rstrip(skipped)[-1:] or " "
        after = text[end : end + _CONTEXT_CHARACTERS].lstrip(skipped) or " "
        form = tokens[token]
        single = form in language.single_marks
        ambiguous = before.isdigit() or (single and before in "sSnNxz")
        marks.append(Mark(token, form, single, _spacing(before, after), shapes[form], ambiguous))

    numbers = (paragraphs.searchsorted(indices, side="right") - 1).tolist()
    grouped = groupby(zip(numbers, marks, strict=True), key=lambda pair: pair[0])
    return {number: _look_ahead([mark for _, mark in pairs]) for number, pairs in grouped}


def _spacing(before: str, after: str) -> Side:
    """Infer a mark's side from the character before it and the text after it."""
    if before in _DASHES:
        return Side.OPENING if after[0].isalnum() else Side.EITHER
    gap_before = before.isspace() or before in "([{/"
    if after.startswith(("..", "…")) or after[0] in _DASHES:
        return Side.OPENING if gap_before else Side.CLOSING
    gap_after = after[0].isspace() or after[0] in ".,;:!?)]}/"
    if gap_before == gap_after:
        return Side.EITHER
    return Side.OPENING if gap_before else Side.CLOSING


def _look_ahead(marks: list[Mark]) -> list[Mark]:
    """Fill in each mark's fields that describe the later marks of its paragraph."""
    following: dict[bool, Mark] = {}
    for mark in reversed(marks):
        if later := following.get(mark.single):
            mark.next_same_kind = later
            if later.side is Side.OPENING:
                mark.unmatched_closers = max(later.unmatched_closers - 1, 0)
            else:
                mark.unmatched_closers = later.unmatched_closers + (later.side is Side.CLOSING)
                is_clear = later.side is Side.CLOSING and not later.ambiguous
                mark.clear_closer_ahead = is_clear or (later.ambiguous and later.clear_closer_ahead)
        following[mark.single] = mark
    return marks
