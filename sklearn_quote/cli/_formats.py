"""The formats that extract writes."""

import warnings
from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple, TextIO

import typer
from rich.console import Console

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.batch._extraction import carried_name
from sklearn_quote.cli._inputs import Archive
from sklearn_quote.cli._streams import open_folder, open_results
from sklearn_quote.datasets._jsonl import format_record
from sklearn_quote.datasets._results import ADDED_FIELDS, Result
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.datasets.corpora._brat_writer import write_brat_article
from sklearn_quote.report._rows import csv_header, csv_rows
from sklearn_quote.report._terminal import quotation_table


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"
    BRAT = "brat"


JSONL_SUFFIXES = ".jsonl", ".ndjson", ".json"
_BY_SUFFIX = {
    **dict.fromkeys(JSONL_SUFFIXES, Format.JSONL),
    ".csv": Format.CSV,
    ".html": Format.HTML,
    ".htm": Format.HTML,
}
# Refused, since a text table under such a name would not open in the program that it suggests.
_UNSUPPORTED_SUFFIXES = {".docx", ".gz", ".parquet", ".pdf", ".tsv", ".xls", ".xlsx", ".zip"}


SemicolonsOption = Annotated[
    bool,
    typer.Option("--semicolons", help="Write CSV for Excel where the decimal mark is a comma."),
]


class RecordFormat(NamedTuple):
    """A format in which each article's output is independent, so that a file can be resumed."""

    header: str
    render: Callable[[Article, list[Quotation]], str]


def format_of(output: Path | None) -> Format:
    """Choose the format that the output's name suggests."""
    suffix = output.suffix.lower() if output else ""
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise ValueError(f"{output}: cannot write {suffix} files; use .csv, .jsonl or .html")
    return _BY_SUFFIX.get(suffix, Format.TABLE)


def check_semicolons(semicolons: bool, is_csv: bool) -> None:
    if semicolons and not is_csv:
        raise typer.BadParameter("it is only for CSV", param_hint="'--semicolons'")


def record_format_of(
    output_format: Format, archive: Archive, semicolons: bool
) -> RecordFormat | None:
    """Describe JSON Lines or CSV output for this archive; the other formats give None."""
    check_semicolons(semicolons, is_csv=output_format is Format.CSV)
    if output_format is Format.CSV:
        return _csv_format(list(map(carried_name, archive.extra_columns())), semicolons)
    return RecordFormat("", _jsonl_record) if output_format is Format.JSONL else None


def write_without_resuming(
    results: Iterable[Result],
    output_format: Format,
    record_format: RecordFormat | None,
    output: Path | None,
) -> None:
    """Write to standard output, or to a file or folder that appears only if all goes well."""
    if output_format is Format.BRAT and output:
        taken_names: set[str] = set()
        with open_folder(output) as folder:
            for article, quotations in results:
                write_brat_article(folder, article.id, article.text, quotations, taken_names)
        return
    with open_results(output) as stream:
        if record_format:
            stream.write(record_format.header)
            stream.writelines(record_format.render(*result) for result in results)
        else:
            _write_tables(results, stream)


def _jsonl_record(article: Article, quotations: list[Quotation]) -> str:
    return format_record(article.id, article.text, quotations, article.extra) + "\n"


def _csv_format(columns: list[str], semicolons: bool) -> RecordFormat:
    has_warned = False

    def render(article: Article, quotations: list[Quotation]) -> str:
        nonlocal has_warned
        left_out = [name for name in article.extra if name not in (*columns, *ADDED_FIELDS)]
        if left_out and not has_warned:
            has_warned = True
            warnings.warn(
                f"the CSV leaves out columns that no input's first article has, such as "
                f"{left_out[0]!r} in {article.id}; JSON Lines output keeps them all",
                stacklevel=2,
            )
        return csv_rows(article, quotations, columns, semicolons)

    return RecordFormat(csv_header(columns, semicolons), render)


def _write_tables(results: Iterable[Result], stream: TextIO) -> None:
    console = Console(file=stream)
    for position, (article, quotations) in enumerate(results):
        if position:
            console.line()
        console.print(quotation_table(str(article.id), quotations))
