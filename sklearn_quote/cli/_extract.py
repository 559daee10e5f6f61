"""sklearn-quote extract"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from sklearn_quote._core.files import _is_stream
from sklearn_quote.archive._filters import QuotationFilter
from sklearn_quote.batch._cluster import dask_cluster
from sklearn_quote.batch._extraction import Extraction
from sklearn_quote.batch._resuming import fingerprint, open_partial
from sklearn_quote.batch._workers import Runner, process_pool
from sklearn_quote.cli._filters import (
    KINDS,
    KindOption,
    MediumOption,
    MinConfidenceOption,
    filter_of,
)
from sklearn_quote.cli._formats import (
    Format,
    SemicolonsOption,
    format_of,
    record_format_of,
    write_without_resuming,
)
from sklearn_quote.cli._inputs import (
    Archive,
    EncodingOption,
    HeaderOption,
    IdColumnOption,
    InputsArgument,
    SheetOption,
    TextColumnOption,
    can_reread,
)
from sklearn_quote.cli._options import DeviceOption, EncoderOption, LanguageOption, ModelOption
from sklearn_quote.cli._streams import check_output, open_results, with_progress
from sklearn_quote.cli._summary import summarised
from sklearn_quote.datasets._results import Result
from sklearn_quote.datasets.articles._formats import Options
from sklearn_quote.quotes._bundled import FOLDER as BUNDLED_MODELS
from sklearn_quote.report._html import write_whole_report


def extract(
    inputs: InputsArgument,
    language: LanguageOption = None,
    model: ModelOption = None,
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="By default a table, unless --output ends in .jsonl, .csv or .html.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here, not to standard output. For brat, a folder.",
        ),
    ] = None,
    min_confidence: MinConfidenceOption = None,
    kind: KindOption = None,
    medium: MediumOption = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    encoding: EncodingOption = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, metavar="N", help="How many processes to use.")
    ] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Extract on this Dask cluster.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Finish a JSON Lines or CSV file that was interrupted.")
    ] = False,
    encoder: EncoderOption = None,
    device: DeviceOption = None,
    sheet: SheetOption = None,
    header: HeaderOption = None,
    semicolons: SemicolonsOption = False,
) -> None:
    """Find the quotations in articles, and who said them."""
    wanted = filter_of(min_confidence, kind, medium)
    archive = Archive(inputs, Options(text_column, id_column, encoding, sheet, header))
    output_format = output_format or format_of(output)
    if output:
        check_output(output, [*inputs, model], is_folder=output_format is Format.BRAT)
    elif output_format is Format.BRAT:
        raise ValueError("--format brat needs --output, with the name of a folder")
    # A report only hides what the filters leave out, so that its articles can be corrected whole.
    is_report = output_format is Format.HTML
    threshold = 0 if min_confidence and is_report else min_confidence
    extraction = Extraction(language, model, threshold, encoder, device)
    record_format = record_format_of(output_format, archive, semicolons)

    with summarised(archive, extraction) as summary, ExitStack() as stack:
        run = stack.enter_context(_runner(extraction, jobs, scheduler))
        partial = None
        if record_format and output and not _is_stream(output) and all(map(can_reread, inputs)):
            filters = min_confidence, sorted(set(wanted.kinds or KINDS)), medium
            reading = extraction.language, model, device or "cpu"
            options = output_format, semicolons, reading, archive.options, filters
            model_files = model if model and model.exists() else BUNDLED_MODELS
            run_fingerprint = fingerprint(options, [*inputs, model_files])
            partial = stack.enter_context(
                open_partial(output, run_fingerprint, record_format.header, resume)
            )
        elif resume:
            raise ValueError("--resume needs a JSON Lines or CSV --output file, and no piped input")

        n_done = summary.n_resumed = partial.n_articles if partial else 0
        results = run(islice(archive, n_done, None))
        if not is_report:
            results = _filtered(results, wanted)
        results = summary.counting(results)
        # Results that are printed to the terminal already show the progress.
        if sys.stderr.isatty() and (output or not sys.stdout.isatty()):
            results = stack.enter_context(closing(with_progress(results, n_done)))
        if partial and record_format:
            for result in results:
                partial.write(record_format.render(*result))
        elif is_report:
            with open_results(output) as stream:
                write_whole_report(list(results), stream, wanted)
        else:
            write_without_resuming(results, output_format, record_format, output)


def _runner(
    extraction: Extraction, jobs: int, scheduler: str | None
) -> AbstractContextManager[Runner]:
    if scheduler and jobs > 1:
        raise typer.BadParameter("the cluster's size decides this", param_hint="'--jobs'")
    if scheduler:
        return dask_cluster(extraction, scheduler)
    return process_pool(extraction, jobs) if jobs > 1 else nullcontext(extraction.run)


def _filtered(results: Iterable[Result], wanted: QuotationFilter) -> Iterator[Result]:
    return ((article, list(filter(wanted.accepts, quotations))) for article, quotations in results)
