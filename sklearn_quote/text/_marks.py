"""Find the quotation marks of a text, and what their surroundings say of each."""

from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from ._language import Language
from ._tokens import INVISIBLE, Offsets, find

_DASHES = "-—–―"
# A mark's neighbours are sought this far, past other marks and invisible characters.
_REACH = 6


class Side(Enum):
    """The end of a quotation that a mark seems to stand at."""

    OPENING = 1
    CLOSING = 2
    EITHER = 3


@dataclass(slots=True)
class Mark:
    """A token that may be a quotation mark. Marks are alike if both are single or both double."""

    token: int
    form: str
    single: bool
    spacing: Side
    shape: Side
    doubtful: bool  # it could be an apostrophe (farmers') or stand for inches (12")
    next_alike: "Mark | None" = None  # in its paragraph
    spare_closers: int = 0  # later in its paragraph, alike and with no opener after this mark
    sure_closer_ahead: bool = False  # one that is not doubtful comes before any opener

    @property
    def side(self) -> Side:
        """Spacing decides, since marks are often typed the wrong way round."""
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
        before = text[max(start - _REACH, 0) : start].rstrip(skipped)[-1:] or " "
        after = text[end : end + _REACH].lstrip(skipped) or " "
        form = tokens[token]
        single = form in language.single_marks
        doubtful = before.isdigit() or (single and before in "sSnNxz")
        marks.append(Mark(token, form, single, _spacing(before, after), shapes[form], doubtful))

    numbers = (paragraphs.searchsorted(indices, side="right") - 1).tolist()
    grouped = groupby(zip(numbers, marks, strict=True), key=lambda pair: pair[0])
    return {number: _look_ahead([mark for _, mark in pairs]) for number, pairs in grouped}


def _spacing(before: str, after: str) -> Side:
    """Read a mark's side from the character before it and the text after it."""
    if before in _DASHES:
        return Side.OPENING if after[0].isalnum() else Side.EITHER
    free_before = before.isspace() or before in "([{/"
    if after.startswith(("..", "…")) or after[0] in _DASHES:
        return Side.OPENING if free_before else Side.CLOSING
    free_after = after[0].isspace() or after[0] in ".,;:!?)]}/"
    if free_before == free_after:
        return Side.EITHER
    return Side.OPENING if free_before else Side.CLOSING


def _look_ahead(marks: list[Mark]) -> list[Mark]:
    """Tell each mark of a paragraph what follows it."""
    following: dict[bool, Mark] = {}
    for mark in reversed(marks):
        if later := following.get(mark.single):
            mark.next_alike = later
            if later.side is Side.OPENING:
                mark.spare_closers = max(later.spare_closers - 1, 0)
            else:
                mark.spare_closers = later.spare_closers + (later.side is Side.CLOSING)
                sure = later.side is Side.CLOSING and not later.doubtful
                mark.sure_closer_ahead = sure or (later.doubtful and later.sure_closer_ahead)
        following[mark.single] = mark
    return marks
