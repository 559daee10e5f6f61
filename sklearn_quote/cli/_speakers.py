"""sklearn-quote speakers"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console

from sklearn_quote._core.messages import tell
from sklearn_quote.archive._counting import Speaker, SpeakerCounter
from sklearn_quote.archive._grouping import Grouping
from sklearn_quote.cli._filters import KindOption, MediumOption, MinConfidenceOption, filter_of
from sklearn_quote.cli._formats import format_of
from sklearn_quote.cli._results import (
    AliasesOption,
    ResultsArgument,
    SavedResults,
    without_garbage_collection,
)
from sklearn_quote.cli._streams import check_output, open_results
from sklearn_quote.datasets._aliases import read_aliases
from sklearn_quote.datasets._jsonl import json_line
from sklearn_quote.report._records import Record, records_as_csv, records_table

SPEAKER_COLUMNS = [name for name in Speaker._fields if name != "group"]
REPEAT_COLUMNS = ["articles", "speaker", "content", "ids"]


class TableFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


class Repeats(StrEnum):
    EACH = "each"
    ONCE = "once"


@without_garbage_collection()
def speakers(
    paths: ResultsArgument,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Split the counts by outlet, month, year or a column."),
    ] = None,
    aliases: AliasesOption = None,
    output_format: Annotated[
        TableFormat | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="By default a table, unless --output ends in .csv or .jsonl.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    repeats: Annotated[
        Repeats | None,
        typer.Option(
            case_sensitive=False,
            help="Count a reprinted quotation each time, which is the default, or once.",
        ),
    ] = None,
    most_repeated: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="List the N most reprinted quotations instead."),
    ] = None,
    min_confidence: MinConfidenceOption = None,
    kind: KindOption = None,
    medium: MediumOption = None,
) -> None:
    """Count each speaker's quotations in saved results, the most quoted first."""
    if most_repeated and (by or repeats):
        raise typer.BadParameter("it takes no --by or --repeats", param_hint="'--most-repeated'")
    wanted, results = filter_of(min_confidence, kind, medium), SavedResults(paths)
    output_format = output_format or _format_of(output)
    if output:
        check_output(output, [*paths, aliases])
    once, table = repeats is Repeats.ONCE, read_aliases(aliases) if aliases else None
    counter = SpeakerCounter(table, wanted, finds_repeats=once or bool(most_repeated))
    grouping, ids = Grouping(by) if by else None, list[Any]()
    for article, quotations in results:
        counter.add(article.text, quotations, grouping.value(article) if grouping else None)
        ids.append(article.id)
    if grouping:
        grouping.check()

    found = counter.speakers(once)
    if most_repeated:
        _write(REPEAT_COLUMNS, _repeat_records(counter, most_repeated, ids), output_format, output)
    else:
        _write(*_speaker_records(found, by), output_format, output)
    tell(_summary(counter, found, with_reprints=once or bool(most_repeated)))
    results.fail_if_any_skipped()


def _summary(counter: SpeakerCounter, found: list[Speaker], with_reprints: bool) -> str:
    counts = {
        "articles": counter.n_articles,
        "quotations": counter.n_quotations,
        "unnamed quotations": counter.n_unnamed,
        **({"reprints": counter.n_reprints()} if with_reprints else {}),
        "speakers": len({each.speaker for each in found}),
    }
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items()).capitalize() + "."


def _format_of(output: Path | None) -> TableFormat:
    suggested = format_of(output).value
    if suggested not in list(TableFormat):
        raise ValueError(
            f"{output}: speakers writes .csv, .jsonl or a table; for a page, use report"
        )
    return TableFormat(suggested)


def _speaker_records(found: list[Speaker], by: str | None) -> tuple[list[str], list[Record]]:
    columns = list(SPEAKER_COLUMNS)
    by = f"article_{by}" if by and by.lower() in columns else by
    if by:
        columns.insert(1, by)
    records = []
    for each in found:
        fields = each._asdict() | {"direct_share": round(each.direct_share, 3), by: each.group}
        records.append({name: fields[name] for name in columns})
    return columns, records


def _repeat_records(counter: SpeakerCounter, n: int, ids: list[Any]) -> list[Record]:
    return [
        dict(
            zip(REPEAT_COLUMNS, (len(own), speaker, content, [ids[at] for at in own]), strict=True)
        )
        for speaker, content, own in counter.most_repeated(n)
    ]


def _write(
    columns: list[str], records: list[Record], output_format: TableFormat, output: Path | None
) -> None:
    with open_results(output) as stream:
        if output_format is TableFormat.JSONL:
            stream.writelines(json_line(record) + "\n" for record in records)
        elif output_format is TableFormat.CSV:
            stream.write(records_as_csv(columns, records))
        else:
            stream.writelines(records_table(columns, records, Console(file=stream).width))
