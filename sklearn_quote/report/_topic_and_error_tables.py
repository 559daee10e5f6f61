"""Terminal tables of topics and of extraction errors."""

from collections.abc import Sequence
from itertools import islice

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from sklearn_quote._core.messages import one_line
from sklearn_quote._core.quotation import Quotation
from sklearn_quote.archive._topics import Topic
from sklearn_quote.inspection._errors import Mistake

_SPEAKERS_SHOWN = 5


def topic_table(topics: Sequence[Topic]) -> RenderableType:
    """Lay out each topic with its most quoted speakers."""
    table = Table(box=box.ROUNDED, show_lines=True, border_style="dim")
    table.add_column("Topic", overflow="fold")
    table.add_column("Articles", justify="right")
    table.add_column("Quotations", justify="right")
    table.add_column("Most quoted", style="cyan", overflow="fold")
    for topic in topics:
        shown = islice(topic.speakers.items(), _SPEAKERS_SHOWN)
        lines = [f"{one_line(name)} ({count})" for name, count in shown]
        if others := len(topic.speakers) - len(lines):
            lines.append(f"and {others} more")
        table.add_row(
            Text(", ".join(topic.terms) or "(no telling words)"),
            str(len(topic.articles)),
            str(topic.n_quotations),
            Text("\n".join(lines) or "–"),
        )
    return table


def mistake_table(kind: str, mistake: Mistake) -> RenderableType:
    """Lay out one error under a heading, counting articles from 1."""
    table = Table(box=None, show_header=False)
    table.add_column(style="dim", width=len("Predicted"))
    table.add_column(overflow="fold")
    table.add_row("Context", Text(one_line(mistake.context)))
    for side, quotation in (("Gold", mistake.gold), ("Predicted", mistake.predicted)):
        if quotation:
            table.add_row(side, _source_and_content(quotation))
    return Group(Text(f"{kind.capitalize()}, in article {mistake.article + 1}", "bold"), table)


def _source_and_content(quotation: Quotation) -> Text:
    source = one_line(quotation.source_text) or "(no source)"
    return Text.assemble((source, "cyan"), ": ", one_line(quotation.content_text))
