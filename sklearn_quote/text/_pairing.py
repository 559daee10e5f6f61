"""Pair quotation marks into quoted stretches."""

from dataclasses import dataclass, field

from ._marks import Mark, Side
from ._tokens import STOPS

OPEN, CLOSE = "“", "”"

_DEEPEST_NESTING = 6
# A quotation that is opened only once may be closed this many paragraphs later.
_FARTHEST_CLOSER = 8


@dataclass
class Quoting:
    """What the marks and dashes of a text do."""

    stretches: list[tuple[int, int]] = field(default_factory=list)  # nested ones too, unsorted
    forms: dict[int, str] = field(default_factory=dict)  # the form that each token takes
    crossings: set[int] = field(default_factory=set)  # paragraph starts within a quotation

    def add_unclosed(self, opener: Mark, paragraph_start: int, end: int) -> None:
        """Record a stretch that no mark closes, unless it holds nothing."""
        if end > opener.token + 1:
            self.stretches.append((max(opener.token, paragraph_start), end))
            self.forms[opener.token] = OPEN

    def outermost(self) -> list[tuple[int, int]]:
        """Return the stretches that lie in no other, in order."""
        kept: list[tuple[int, int]] = []
        for start, end in sorted(self.stretches, key=lambda stretch: (stretch[0], -stretch[1])):
            if not kept or start >= kept[-1][1]:
                kept.append((start, end))
        return kept


def pair_marks(marks: dict[int, list[Mark]], tokens: list[str], paragraphs: list[int]) -> Quoting:
    """Find the stretches between marks, cut at the ends of paragraphs."""
    quoting = Quoting()
    carried: list[Mark] = []
    for number in range(len(paragraphs) - 1):
        start, end = paragraphs[number : number + 2]
        unclosed = _pair_paragraph(marks.get(number, []), carried, tokens, start, quoting)
        carried = []
        for opener in unclosed:
            reopened = _is_reopened(opener, marks.get(number + 1, []), end)
            if reopened or _is_closed_later(opener, marks, number):
                quoting.add_unclosed(opener, start, end)
                quoting.crossings.add(end)
                carried = [] if reopened else [opener]
                break
            # Its closer was forgotten, unless it is an apostrophe or a stray mark.
            if not opener.single and opener.side is Side.OPENING:
                later = opener.next_alike if opener.token >= start else None
                quoting.add_unclosed(opener, start, later.token if later else end)
    return quoting


def _pair_paragraph(
    marks: list[Mark], carried: list[Mark], tokens: list[str], start: int, quoting: Quoting
) -> list[Mark]:
    """Record the pairs of one paragraph, and return the openers left over, outermost first."""
    stack = list(carried)
    for mark in marks:
        quoting.forms[mark.token] = "'" if mark.single else '"'
        depth = _opener_depth(mark, stack)
        if depth is not None and _closes(mark, stack[depth], depth > 0, tokens):
            opener = stack[depth]
            del stack[depth:]
            quoting.stretches.append((max(opener.token, start), mark.token + 1))
            quoting.forms[opener.token], quoting.forms[mark.token] = OPEN, CLOSE
        elif _opens(mark):
            if depth == 0 and mark.token > start and _starts_afresh(mark, tokens):
                if not stack[0].single:
                    quoting.add_unclosed(stack[0], start, mark.token)
                stack.clear()
            if len(stack) < _DEEPEST_NESTING:
                stack.append(mark)
        elif mark.spacing is Side.CLOSING and not (mark.single or mark.doubtful):
            quoting.forms[mark.token] = CLOSE
    return stack


def _opener_depth(mark: Mark, stack: list[Mark]) -> int | None:
    """Return where in the stack the opener lies that a mark could close."""
    for depth in reversed(range(len(stack))):
        if stack[depth].single == mark.single:
            return depth
        if mark.single and stack[depth].next_alike:
            return None  # a single mark cannot end a double quotation that has its own closer
    # One typed as single and the other as double.
    if stack and not stack[-1].next_alike and mark.spacing is Side.CLOSING and not mark.doubtful:
        return len(stack) - 1
    return None


def _closes(mark: Mark, opener: Mark, nested: bool, tokens: list[str]) -> bool:
    before = tokens[mark.token - 1]
    after_punctuation = before == "," or before in STOPS
    if mark.single != opener.single:
        return after_punctuation
    if mark.spacing is Side.CLOSING:
        # Leave the opener for a surer closer, unless that one has an opener further out.
        return not (mark.doubtful and mark.sure_closer_ahead) or (nested and not mark.single)
    if mark.spacing is Side.EITHER:
        nests = mark.shape is Side.OPENING and mark.form == opener.form and mark.spare_closers
        return not nests and mark.token > opener.token + 1
    # The space is on the wrong side: "Yes, "he said.
    after = "".join(tokens[mark.token + 1 : mark.token + 2])
    misplaced = mark.shape is Side.CLOSING or (before == "," and after.islower())
    return misplaced and not mark.spare_closers


def _opens(mark: Mark) -> bool:
    if mark.spacing is Side.OPENING:
        return True
    if mark.spacing is Side.CLOSING:
        # The space is on the wrong side: He said," Yes."
        return mark.sure_closer_ahead and not mark.doubtful and not mark.single
    if mark.shape is Side.CLOSING:
        # Not a » that serves as a bullet or an arrow.
        later = mark.next_alike
        if later is None or later.spacing is Side.OPENING:
            return False
        if later.spacing is Side.CLOSING:
            return not later.doubtful
        return later.form != mark.form
    return True


def _starts_afresh(mark: Mark, tokens: list[str]) -> bool:
    """Tell whether an opener within a quotation shows that its closer was forgotten."""
    return mark.spare_closers < 2 and (mark.single or tokens[mark.token - 1] in STOPS)


def _is_reopened(opener: Mark, following: list[Mark], next_start: int) -> bool:
    if not following or (opener.single and opener.side is not Side.OPENING):
        return False
    first = following[0]
    if opener.spacing is not Side.OPENING and opener.shape is Side.CLOSING:
        return False
    return first.token == next_start and first.single == opener.single and _opens(first)


def _is_closed_later(opener: Mark, marks: dict[int, list[Mark]], paragraph: int) -> bool:
    if opener.single or opener.side is not Side.OPENING:
        return False
    for number in range(paragraph + 1, paragraph + 1 + _FARTHEST_CLOSER):
        for mark in marks.get(number, []):
            if not mark.single:
                return mark.spacing is Side.CLOSING and not mark.doubtful
    return False
