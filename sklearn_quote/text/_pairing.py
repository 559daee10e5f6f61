"""Pair quotation marks into quoted stretches."""

from dataclasses import dataclass, field

from ._marks import Mark, Side
from ._tokens import STOPS

OPEN, CLOSE = "“", "”"

_MAX_NESTING = 6
# A quotation that is opened only once may be closed this many paragraphs later.
_MAX_PARAGRAPHS_TO_CLOSER = 8


@dataclass
class QuotedStretches:
    """The quoted stretches of a text, and the normalised form of its marks and dashes."""

    stretches: list[tuple[int, int]] = field(default_factory=list)  # nested ones too, unsorted
    forms: dict[int, str] = field(default_factory=dict)  # normalised forms, by token index
    crossings: set[int] = field(default_factory=set)  # paragraph starts within a quotation

    def add_unclosed(self, opener: Mark, paragraph_start: int, end: int) -> None:
        """Record a stretch that has no closing mark, unless it is empty."""
        if end > opener.token + 1:
            self.stretches.append((max(opener.token, paragraph_start), end))
            self.forms[opener.token] = OPEN

    def outermost(self) -> list[tuple[int, int]]:
        """Return the stretches that are not nested in another, in order."""
        kept: list[tuple[int, int]] = []
        for start, end in sorted(self.stretches, key=lambda stretch: (stretch[0], -stretch[1])):
            if not kept or start >= kept[-1][1]:
                kept.append((start, end))
        return kept


def pair_marks(
    marks: dict[int, list[Mark]], tokens: list[str], paragraphs: list[int]
) -> QuotedStretches:
    """Find the stretches between quotation marks, split at paragraph breaks."""
    quoting = QuotedStretches()
    still_open: list[Mark] = []
    for number in range(len(paragraphs) - 1):
        start, end = paragraphs[number : number + 2]
        unclosed = _pair_paragraph(marks.get(number, []), still_open, tokens, start, quoting)
        still_open = []
        for opener in unclosed:
            reopened = _is_reopened(opener, marks.get(number + 1, []), end)
            if reopened or _is_closed_later(opener, marks, number):
                quoting.add_unclosed(opener, start, end)
                quoting.crossings.add(end)
                still_open = [] if reopened else [opener]
                break
            # The writer left out the closing mark, unless this is an apostrophe or a stray mark.
            if not opener.single and opener.side is Side.OPENING:
                later = opener.next_same_kind if opener.token >= start else None
                quoting.add_unclosed(opener, start, later.token if later else end)
    return quoting


def _pair_paragraph(
    marks: list[Mark],
    still_open: list[Mark],
    tokens: list[str],
    start: int,
    quoting: QuotedStretches,
) -> list[Mark]:
    """Record the pairs of one paragraph, and return the openers left over, outermost first."""
    stack = list(still_open)
    for mark in marks:
        quoting.forms[mark.token] = "'" if mark.single else '"'
        depth = _opener_depth(mark, stack)
        if depth is not None and _closes(mark, stack[depth], depth > 0, tokens):
            opener = stack[depth]
            del stack[depth:]
            quoting.stretches.append((max(opener.token, start), mark.token + 1))
            quoting.forms[opener.token], quoting.forms[mark.token] = OPEN, CLOSE
        elif _opens(mark):
            if depth == 0 and mark.token > start and _starts_new_quotation(mark, tokens):
                if not stack[0].single:
                    quoting.add_unclosed(stack[0], start, mark.token)
                stack.clear()
            if len(stack) < _MAX_NESTING:
                stack.append(mark)
        elif mark.spacing is Side.CLOSING and not (mark.single or mark.ambiguous):
            quoting.forms[mark.token] = CLOSE
    return stack


def _opener_depth(mark: Mark, stack: list[Mark]) -> int | None:
    """Return the stack index of the opener that a mark could close, or None."""
    for depth in reversed(range(len(stack))):
        if stack[depth].single == mark.single:
            return depth
        if mark.single and stack[depth].next_same_kind:
            return None  # a single mark cannot end a double quotation that has its own closer
    # A mismatched pair: one mark was typed as single and the other as double.
    if (
        stack
        and not stack[-1].next_same_kind
        and mark.spacing is Side.CLOSING
        and not mark.ambiguous
    ):
        return len(stack) - 1
    return None


def _closes(mark: Mark, opener: Mark, nested: bool, tokens: list[str]) -> bool:
    before = tokens[mark.token - 1]
    after_punctuation = before == "," or before in STOPS
    if mark.single != opener.single:
        return after_punctuation
    if mark.spacing is Side.CLOSING:
        # An ambiguous mark leaves the opener to a later, unambiguous closer, unless that closer can
        # pair with an outer opener.
        return not (mark.ambiguous and mark.clear_closer_ahead) or (nested and not mark.single)
    if mark.spacing is Side.EITHER:
        nests = mark.shape is Side.OPENING and mark.form == opener.form and mark.unmatched_closers
        return not nests and mark.token > opener.token + 1
    # The space is on the wrong side: "Yes, "he said.
    after = "".join(tokens[mark.token + 1 : mark.token + 2])
    misplaced = mark.shape is Side.CLOSING or (before == "," and after.islower())
    return misplaced and not mark.unmatched_closers


def _opens(mark: Mark) -> bool:
    if mark.spacing is Side.OPENING:
        return True
    if mark.spacing is Side.CLOSING:
        # The space is on the wrong side: He said," Yes."
        return mark.clear_closer_ahead and not mark.ambiguous and not mark.single
    if mark.shape is Side.CLOSING:
        # A » that is used as a bullet or an arrow does not open a quotation.
        later = mark.next_same_kind
        if later is None or later.spacing is Side.OPENING:
            return False
        if later.spacing is Side.CLOSING:
            return not later.ambiguous
        return later.form != mark.form
    return True


def _starts_new_quotation(mark: Mark, tokens: list[str]) -> bool:
    """Tell whether an opener inside a quotation starts a new one, the first being left unclosed."""
    return mark.unmatched_closers < 2 and (mark.single or tokens[mark.token - 1] in STOPS)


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
    for number in range(paragraph + 1, paragraph + 1 + _MAX_PARAGRAPHS_TO_CLOSER):
        for mark in marks.get(number, []):
            if opener.form == "«":
                # French sets a space inside these, and nests other marks within them.
                if mark.form in ("«", "»"):
                    return mark.side is Side.CLOSING
            elif not mark.single:
                return mark.spacing is Side.CLOSING and not mark.ambiguous
    return False
