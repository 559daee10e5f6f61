"""sklearn-quote extract"""

from collections.abc import Iterable
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, TextIO

import typer
from rich.console import Console

from sklearn_quote._quotation import Quotation
from sklearn_quote.cli._extraction import Extraction, LanguageOption, ModelOption
from sklearn_quote.cli._streams import check_output, open_results
from sklearn_quote.datasets._articles import Article, read_articles
from sklearn_quote.datasets._jsonl import format_record
from sklearn_quote.datasets._lines import STANDARD_INPUT
from sklearn_quote.report._terminal import quotation_table

Results = Iterable[tuple[Article, list[Quotation]]]


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


def extract(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT",
            help="Text files of one article each, JSON Lines files, or - for standard input.",
        ),
    ],
    language: LanguageOption = None,
    model: ModelOption = None,
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="By default a table, unless --output ends in .jsonl.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
) -> None:
    """Find the quotations in articles, and who said them."""
    _check_inputs(inputs)
    if output:
        check_output(output, [*inputs, model])
    if output_format is None:
        output_format = Format.JSONL if str(output).lower().endswith(".jsonl") else Format.TABLE
    results = Extraction(language, model).run(chain.from_iterable(map(read_articles, inputs)))
    with open_results(output) as stream:
        _WRITERS[output_format](results, stream)


def _check_inputs(inputs: list[str]) -> None:
    """Catch a mistyped name now, rather than after the files before it."""
    for name in inputs:
        if name == STANDARD_INPUT:
            continue
        if Path(name).is_dir():
            raise ValueError(f"{name}: this is a folder; name its files, as {Path(name, '*.txt')}")
        if not Path(name).exists():
            raise ValueError(f"{name}: there is no such file")


def _write_tables(results: Results, stream: TextIO) -> None:
    console = Console(file=stream)
    for position, (article, quotations) in enumerate(results):
        if position:
            console.line()
        console.print(quotation_table(str(article.id), quotations))


def _write_jsonl(results: Results, stream: TextIO) -> None:
    for article, quotations in results:
        print(format_record(article.id, article.text, quotations), file=stream)


_WRITERS = {Format.TABLE: _write_tables, Format.JSONL: _write_jsonl}
