"""sklearn-quote speakers"""

import warnings
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from sklearn_quote._core.messages import count_line, tell
from sklearn_quote.archive._counting import Speaker, SpeakerCounter
from sklearn_quote.archive._grouping import Grouping
from sklearn_quote.cli._filters import KindOption, MediumOption, MinConfidenceOption, filter_of
from sklearn_quote.cli._formats import JSONL_SUFFIXES, SemicolonsOption, check_semicolons
from sklearn_quote.cli._results import (
    AliasesOption,
    ResultsArgument,
    SavedResults,
    aliases_in,
)
from sklearn_quote.cli._streams import check_output, open_results
from sklearn_quote.report._records import Records, repeat_records, speaker_records


class TableFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


_BY_SUFFIX = {
    "": TableFormat.TABLE,
    ".txt": TableFormat.TABLE,
    ".csv": TableFormat.CSV,
    **dict.fromkeys(JSONL_SUFFIXES, TableFormat.JSONL),
}


class Repeats(StrEnum):
    EACH = "each"
    ONCE = "once"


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
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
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
    semicolons: SemicolonsOption = False,
) -> None:
    """Count each speaker's quotations in saved results, the most quoted first."""
    if most_repeated and (by or repeats):
        raise typer.BadParameter("it takes no --by or --repeats", param_hint="'--most-repeated'")
    wanted, results = filter_of(min_confidence, kind, medium), SavedResults(paths)
    output_format = output_format or _format_of(output)
    check_semicolons(semicolons, is_csv=output_format is TableFormat.CSV)
    if output:
        check_output(output, [*paths, aliases])
    once = repeats is Repeats.ONCE
    finds_repeats = once or most_repeated is not None
    counter = SpeakerCounter(aliases_in(aliases), wanted, finds_repeats)
    grouping = None if by is None else Grouping(by)
    ids = []
    for article, quotations in results:
        counter.add(article, quotations, grouping.value(article) if grouping else None)
        if most_repeated:
            ids.append(article.id)
    if grouping:
        grouping.check()

    if 0 < counter.n_unnamed == counter.n_quotations:
        warnings.warn('no quotation has a "speaker", so there is nobody to count', stacklevel=2)
    found = counter.speakers(once)
    if most_repeated:
        records = repeat_records(counter.most_repeated(most_repeated), ids)
    else:
        records = speaker_records(found, by)
    _write(records, output_format, output, semicolons)
    tell(_summary(counter, found, finds_repeats))
    results.skipped.fail_if_any()


def _summary(counter: SpeakerCounter, found: list[Speaker], with_reprints: bool) -> str:
    counts = {
        "articles": counter.n_articles,
        "quotations": counter.n_quotations,
        "unnamed quotations": counter.n_unnamed,
        **({"reprints": counter.n_reprints()} if with_reprints else {}),
        "speakers": len({each.speaker for each in found}),
    }
    return count_line(counts)


def _format_of(output: Path | None) -> TableFormat:
    suffix = output.suffix.lower() if output else ""
    if suffix not in _BY_SUFFIX:
        raise ValueError(
            f"{output}: use .csv, .jsonl or .txt, or give --format; for a page, use report"
        )
    return _BY_SUFFIX[suffix]


def _write(
    records: Records, output_format: TableFormat, output: Path | None, semicolons: bool
) -> None:
    with open_results(output) as stream:
        if output_format is TableFormat.JSONL:
            stream.writelines(records.as_jsonl())
        elif output_format is TableFormat.CSV:
            stream.write(records.as_csv(semicolons))
        else:
            stream.writelines(records.as_table(Console(file=stream).width))
