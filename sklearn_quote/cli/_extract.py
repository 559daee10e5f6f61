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
from sklearn_quote.cli._inputs import InputsArgument, check_inputs
from sklearn_quote.cli._streams import check_output, open_results
from sklearn_quote.datasets._articles import Article, read_articles
from sklearn_quote.datasets._jsonl import format_record
from sklearn_quote.report._terminal import quotation_table

Results = Iterable[tuple[Article, list[Quotation]]]


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


class Medium(StrEnum):
    SPEECH = "speech"
    THOUGHT = "thought"


KINDS = ("direct", "mixed", "indirect")


def extract(
    inputs: InputsArgument,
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
    min_confidence: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="P", help="Keep quotations with at least this confidence."
        ),
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="Keep direct, mixed or indirect quotations. Repeat it or use commas.",
        ),
    ] = None,
    medium: Annotated[
        Medium | None,
        typer.Option(case_sensitive=False, help="Keep only what was said, or what was thought."),
    ] = None,
) -> None:
    """Find the quotations in articles, and who said them."""
    kinds = _parse_kinds(kind) if kind else None
    check_inputs(inputs)
    if output:
        check_output(output, [*inputs, model])
    if output_format is None:
        output_format = Format.JSONL if str(output).lower().endswith(".jsonl") else Format.TABLE
    articles = chain.from_iterable(map(read_articles, inputs))
    results = _filtered(Extraction(language, model, min_confidence).run(articles), kinds, medium)
    with open_results(output) as stream:
        _WRITERS[output_format](results, stream)


def _parse_kinds(values: list[str]) -> list[str]:
    kinds = [kind.strip().lower() for value in values for kind in value.split(",")]
    for kind in kinds:
        if kind not in KINDS:
            message = f"{kind!r} is not one of {', '.join(KINDS)}"
            raise typer.BadParameter(message, param_hint="'--kind'")
    return kinds


def _filtered(results: Results, kinds: list[str] | None, medium: Medium | None) -> Results:
    def is_wanted(quotation: Quotation) -> bool:
        return (kinds is None or quotation.kind in kinds) and medium in (None, quotation.medium)

    return ((article, list(filter(is_wanted, quotations))) for article, quotations in results)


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
