"""One article as HTML, with its quotations marked, for a notebook."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise

from sklearn_quote._core.quotation import ROLES, Quotation, spaced

UNNAMED = "Unnamed"
_COLOURS = 7  # marks.css has this many for named speakers, and then grey
# HTML cannot contain NUL, and UTF-8 cannot encode half of a surrogate pair.
_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")

LEGEND = (
    '<p class="legend"><mark class="source">Source</mark> <mark class="cue">cue</mark> '
    '<mark class="content">what was said</mark><span class="label">Speaker</span></p>'
)


def escape(value: object) -> str:
    """Make `value` safe as an element's text, or in a quoted attribute.

    >>> escape('<a href="x">')
    '&lt;a href=&quot;x&quot;&gt;'
    """
    return html.escape(_UNWRITABLE.sub("\ufffd", str(value)))


def speaker_of(quotation: Quotation) -> str:
    # Do not fall back to the source text: every "they" would count as the same speaker.
    return spaced(quotation.speaker) or UNNAMED


def article_html(
    title: object, text: str, quotations: Sequence[Quotation], speaker_numbers: dict[str, int]
) -> str:
    """Render an article; `data-q` ties each mark to its quotation.

    `speaker_numbers` numbers the speakers of earlier articles. This article's are added to it.
    """
    heading = "" if title is None else f"<h3>{escape(title)}</h3>"
    body = "".join(_pieces(text, quotations, speaker_numbers))
    return f'<article>{heading}<div class="text" dir="auto">{body}</div></article>\n'


def marks_style() -> str:
    """The style sheet of the marks and labels."""
    return (files(__package__) / "marks.css").read_text(encoding="utf-8")


def notebook_html(body: str) -> str:
    """Wrap rendered articles with the style and the legend, for a notebook's output cell."""
    return f'<div class="sklearn-quote"><style>{marks_style()}</style>{LEGEND}{body}</div>'


def _pieces(
    text: str, quotations: Sequence[Quotation], speaker_numbers: dict[str, int]
) -> Iterator[str]:
    """Cut the text at every span's ends, so that overlapping spans still nest properly."""
    starting: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    labels: defaultdict[int, list[str]] = defaultdict(list)
    cuts = {0, len(text)}
    speakers = [speaker_of(quotation) for quotation in quotations]
    colours = _colours(speakers, speaker_numbers)
    for number, (quotation, speaker) in enumerate(zip(quotations, speakers, strict=True)):
        colour = colours[speaker]
        for role in ROLES:
            tag = f'<mark class="{role} c{colour}" data-q="{number}">'
            for start, end in getattr(quotation, role):
                starting[start].append((end, tag))
                cuts |= {start, end}
        last = max((end for _, end in quotation.content), default=len(text))
        labels[last].append(_label(colour, speaker, quotation))

    yield from labels.get(0, ())
    covering: list[tuple[int, str]] = []
    for start, end in pairwise(sorted(cuts)):
        covering = [span for span in (*covering, *starting.get(start, ())) if span[0] > start]
        yield from (tag for _, tag in covering)
        yield escape(text[start:end]) + "</mark>" * len(covering)
        yield from labels.get(end, ())


def _colours(speakers: Sequence[str], speaker_numbers: dict[str, int]) -> dict[str, int]:
    """Give a speaker the same colour in every article, unless an earlier speaker there has it."""
    colours = {UNNAMED: _COLOURS}
    free: list[int] = []
    for speaker in sorted(
        speakers, key=lambda name: speaker_numbers.setdefault(name, len(speaker_numbers))
    ):
        if speaker not in colours:
            free = free or list(range(_COLOURS))
            own = speaker_numbers[speaker] % _COLOURS
            colours[speaker] = own if own in free else free[0]
            free.remove(colours[speaker])
    return colours


def _label(colour: int, speaker: str, quotation: Quotation) -> str:
    kind, confidence = quotation.kind or "", quotation.confidence
    details = kind if confidence is None else f"{kind} {confidence:.2f}".strip()
    return (
        f'<span class="label c{colour}"><bdi>{escape(speaker)}</bdi> '
        f"<small>{escape(details)}</small></span>"
    )
