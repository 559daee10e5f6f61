"""Terminal tables, in which users' text is never read as markup or control codes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from sklearn_quote._core.messages import one_line
from sklearn_quote._core.quotation import Quotation
from sklearn_quote.metrics._quotations import Scores

_BORDERS_AND_PADDING = 13  # of four columns


def quotation_table(title: str, quotations: Sequence[Quotation]) -> RenderableType:
    """Lay out one article's quotations under a heading."""
    count = {0: "no quotations found", 1: "1 quotation"}.get(
        len(quotations), f"{len(quotations)} quotations"
    )
    heading = Text.assemble((one_line(title), "bold"), f": {count}")
    if not quotations:
        return heading

    return Group(heading, _QuotationRows(quotations))


@dataclass(frozen=True)
class _QuotationRows:
    """A table whose columns are sized once the terminal's width is known, to keep words whole."""

    quotations: Sequence[Quotation]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows = [_cells(quotation) for quotation in self.quotations]
        speakers, cues, _, _ = zip(*rows, strict=True)
        has_confidence = any(quotation.confidence is not None for quotation in self.quotations)
        last_width = len("Confidence" if has_confidence else "indirect")
        available = options.max_width - _BORDERS_AND_PADDING - last_width

        def width(cells: Sequence[Text], divisor: int) -> int:
            """Take up to 1/`divisor` of the width, or up to a third to keep a word whole."""
            sizes = [Measurement.get(console, options, cell) for cell in cells]
            longest_word, longest_line = map(max, zip(*sizes, strict=True))
            wanted = max(longest_word, min(longest_line, available // divisor))
            return max(1, min(wanted, available // 3))

        table = Table(box=box.ROUNDED, show_lines=True, expand=True, border_style="dim")
        speaker, cue = Text("Speaker"), Text("Cue")
        table.add_column(
            speaker, style="cyan", width=width([speaker, *speakers], 4), overflow="fold"
        )
        table.add_column(cue, style="italic", width=width([cue, *cues], 6), overflow="fold")
        table.add_column("Content", ratio=1, overflow="fold")
        table.add_column(
            "Kind\nConfidence" if has_confidence else "Kind", width=last_width, overflow="fold"
        )
        for row in rows:
            table.add_row(*row)
        yield table


def _cells(quotation: Quotation) -> tuple[Text, Text, Text, Text]:
    # Rich reads markup and emoji codes in a str, but not in a Text.
    texts = (
        quotation.speaker or quotation.source_text,
        quotation.cue_text,
        quotation.content_text,
        quotation.kind,
    )
    speaker, cue, content, kind = (Text(one_line(text or "–")) for text in texts)
    if (source := one_line(quotation.source_text)) and source != speaker.plain:
        speaker.append(f"\n({source})", "dim")
    if quotation.confidence is not None:
        kind.append(f"\n{quotation.confidence:.2f}")
    return speaker, cue, content, kind


def score_table(scores: Mapping[str, Scores]) -> RenderableType:
    """Lay out each measure's figures, in percent."""
    table = Table("Measure", box=box.SIMPLE_HEAD, show_edge=False)
    for heading in ("Precision", "Recall", "F1", "Gold"):
        table.add_column(heading, justify="right")
    for measure, (*shares, support) in scores.items():
        table.add_row(measure, *(f"{100 * share:.1f}" for share in shares), f"{support:.0f}")
    return table
