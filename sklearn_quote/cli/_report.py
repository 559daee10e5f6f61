"""sklearn-quote report"""

import random
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from heapq import nsmallest
from pathlib import Path
from typing import Annotated

import typer

from sklearn_quote._core.messages import counted, tell
from sklearn_quote.archive._merging import MergedNames
from sklearn_quote.cli._filters import KindOption, MediumOption, MinConfidenceOption, filter_of
from sklearn_quote.cli._inputs import can_reread
from sklearn_quote.cli._results import (
    AliasesOption,
    ResultsArgument,
    SavedResults,
    aliases_in,
)
from sklearn_quote.cli._streams import check_output, open_results
from sklearn_quote.datasets._results import Result
from sklearn_quote.report._html import ReportArticle, Selection, with_merged_speakers, write_report

# A browser is slow to open a report with more.
MANY_ARTICLES = 20_000


def report(
    paths: ResultsArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", help="Where to write the report.")
    ],
    aliases: AliasesOption = None,
    speaker: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep this speaker's quotations. Repeat it for several."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Draw N random articles to check.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Draw another sample. The default is 0.")
    ] = None,
    min_confidence: MinConfidenceOption = None,
    kind: KindOption = None,
    medium: MediumOption = None,
) -> None:
    """Make a page to read, search and correct saved results. It needs no model."""
    if seed is not None and sample is None:
        raise typer.BadParameter("it needs --sample", param_hint="'--seed'")
    if output.suffix.lower() not in (".html", ".htm", ""):
        raise ValueError(f"{output}: a report is a web page; give --output a name with .html")
    wanted, saved = filter_of(min_confidence, kind, medium), SavedResults(paths)
    check_output(output, [*paths, aliases])
    table = aliases_in(aliases)

    # Files are read twice, so that only the articles of the report are ever held.
    results: Iterable[Result] = saved if all(map(can_reread, paths)) else list(saved)
    names = MergedNames.of(results, table)
    selection = Selection(wanted, _speakers(speaker, names) if speaker else None)
    with warnings.catch_warnings(action="ignore"):  # the first reading gave them
        found = with_merged_speakers(results, names)
        if not selection.is_everything:
            found = (each for each in found if any(selection.shows(each)))
        articles = _sample(found, sample, seed or 0) if sample else list(found)
    if not articles:
        raise ValueError("no quotation passes the filters")
    if sample and len(articles) < sample:
        warnings.warn(f"the sample has all {counted(len(articles), 'article')}", stacklevel=2)
    if sample and not selection.is_everything:
        message = "only articles that pass the filters are drawn, so recall will seem too high"
        warnings.warn(message, stacklevel=2)
    if len(articles) > MANY_ARTICLES:
        warnings.warn("so large a report opens slowly; cut it with --speaker", stacklevel=2)

    with open_results(output) as stream:
        write_report(articles, stream, selection, is_sample=bool(sample))
    quotations = counted(sum(sum(selection.shows(each)) for each in articles), "quotation")
    if selection.speakers:
        quotations += f" of {', '.join(sorted(selection.speakers))}"
    tell(f"Wrote {quotations} in {counted(len(articles), 'article')} to {output}")
    saved.skipped.fail_if_any()


def _speakers(given: list[str], names: MergedNames) -> set[str]:
    found = set()
    for name in given:
        speakers = names.find(name)
        if not speakers:
            similar = get_close_matches(name.title(), names.speakers(), n=3)
            hint = f"; similar names: {', '.join(similar)}" if similar else ""
            raise ValueError(f"no speaker is written {name!r}{hint}")
        if len(speakers) > 1:
            raise ValueError(f"{name!r} is a form of several names: {', '.join(speakers)}")
        found.update(speakers)
    return found


def _sample(articles: Iterable[ReportArticle], size: int, seed: int) -> list[ReportArticle]:
    """Draw them in a random order, so that the first few are a random sample too."""
    generator = random.Random(seed)
    return nsmallest(size, articles, key=lambda _: generator.random())
