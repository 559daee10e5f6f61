"""Tables for a terminal, in which users' text is shown and never obeyed."""

import re
from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from sklearn_quote._quotation import Quotation
from sklearn_quote.metrics._quotations import Scores

# Control codes, overrides of the writing direction, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    r"""Put `text` on one line, and spell out the characters that would steer a terminal.

    >>> print(one_line("red\x1b[31m\n  alert"))
    red\x1b[31m alert
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], " ".join(text.split()))


def quotation_table(title: str, quotations: Sequence[Quotation]) -> RenderableType:
    """Lay out one article's quotations under a heading."""
    count = {0: "no quotations found", 1: "1 quotation"}.get(
        len(quotations), f"{len(quotations)} quotations"
    )
    heading = Text.assemble((one_line(title), "bold"), f": {count}")
    if not quotations:
        return heading

    table = Table(box=box.ROUNDED, show_lines=True, expand=True, border_style="dim")
    table.add_column("Source", style="cyan", ratio=4, overflow="fold")
    table.add_column("Cue", style="italic", ratio=3, overflow="fold")
    table.add_column("Content", ratio=9, overflow="fold")
    table.add_column("Kind", width=len("indirect"), overflow="fold")
    for quotation in quotations:
        cells = (quotation.source_text, quotation.cue_text, quotation.content_text, quotation.kind)
        # Rich reads markup and emoji codes in a str, but not in a Text.
        table.add_row(*(Text(one_line(cell or "–")) for cell in cells))
    return Group(heading, table)


def score_table(scores: Mapping[str, Scores]) -> RenderableType:
    """Lay out each measure's figures, in percent."""
    table = Table("Measure", box=box.SIMPLE_HEAD, show_edge=False)
    for heading in ("Precision", "Recall", "F1", "Gold"):
        table.add_column(heading, justify="right")
    for measure, (*shares, support) in scores.items():
        table.add_row(measure, *(f"{100 * share:.1f}" for share in shares), f"{support:.0f}")
    return table
