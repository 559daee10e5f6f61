"""One article as HTML, with its quotations marked."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sklearn_quote._quotation import ROLES, Quotation, text_of

NO_SOURCE = "No source"
_COLOURS = 8  # as many as marks.css defines
# HTML has no way to hold these, and UTF-8 none for half a surrogate pair.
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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def speaker_of(text: str, quotation: Quotation) -> str:
    """Return the speaker's name, or failing that the source as written."""
    return " ".join((quotation.speaker or text_of(text, quotation.source)).split()) or NO_SOURCE


def article_html(title: object, text: str, quotations: Sequence[Quotation]) -> str:
    """Render an article; `data-q` ties each mark and label to its quotation."""
    heading = "" if title is None else f"<h3>{escape(title)}</h3>"
    body = "".join(_pieces(text, quotations))
    return f'<article>{heading}<div class="text">{body}</div></article>\n'


def _pieces(text: str, quotations: Sequence[Quotation]) -> Iterator[str]:
    """Cut the text at every span's ends, so that overlapping spans still nest properly."""
    starting: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    labels: defaultdict[int, list[str]] = defaultdict(list)
    cuts = {0, len(text)}
    colours: dict[str, int] = {}
    for number, quotation in enumerate(quotations):
        speaker = speaker_of(text, quotation)
        colour = colours.setdefault(speaker, len(colours) % _COLOURS)
        for role in ROLES:
            tag = f'<mark class="{role} c{colour}" data-q="{number}">'
            for start, end in getattr(quotation, role):
                starting[start].append((end, tag))
                cuts |= {start, end}
        last = max((end for _, end in quotation.content), default=len(text))
        labels[last].append(_label(number, colour, speaker, quotation))

    yield from labels.get(0, ())
    covering: list[tuple[int, str]] = []
    for start, end in pairwise(sorted(cuts)):
        covering = [span for span in (*covering, *starting.get(start, ())) if span[0] > start]
        yield from (tag for _, tag in covering)
        yield escape(text[start:end]) + "</mark>" * len(covering)
        yield from labels.get(end, ())


def _label(number: int, colour: int, speaker: str, quotation: Quotation) -> str:
    kind, confidence = quotation.kind or "", quotation.confidence
    details = kind if confidence is None else f"{kind} {confidence:.2f}".strip()
    return (
        f'<span class="label c{colour}" data-q="{number}" data-speaker="{escape(speaker)}" '
        f'data-kind="{escape(kind)}" data-confidence="{escape(confidence or 0)}">'
        f"<bdi>{escape(speaker)}</bdi> <small>{escape(details)}</small></span>"
    )
