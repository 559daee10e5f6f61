"""The articles that extract and topics take."""

import os
import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Annotated

import typer

from sklearn_quote.cli._skipping import SkippedRecords
from sklearn_quote.datasets._lines import STANDARD_INPUT
from sklearn_quote.datasets.articles._articles import Article, read_articles
from sklearn_quote.datasets.articles._formats import Options

InputsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT",
        help="Text, JSON, tables, documents, web pages, Nexis or Factiva downloads, zip files or "
        "folders of them, or - for standard input.",
    ),
]
TextColumnOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column with the articles, if it is not obvious."),
]
IdColumnOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column that names each article.")
]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The inputs' encoding, such as windows-1252.")
]
SheetOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The sheet of a workbook that has the articles.")
]
HeaderOption = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="The number of a table's header row, or 0 for none."),
]


class Archive:
    """The articles of all the inputs, to be read once. Bad records are reported and skipped."""

    def __init__(self, inputs: list[str], options: Options) -> None:
        check_inputs(inputs)
        self.inputs, self.options, self.skipped = inputs, options, SkippedRecords()
        self.n_articles = self.n_empty = 0
        self.is_started = False
        self._readers = [self._read(name, self.skipped.add) for name in inputs]

    def __iter__(self) -> Iterator[Article]:
        self.is_started = True
        for article in chain.from_iterable(self._readers):
            self.n_articles += 1
            self.n_empty += not article.text or article.text.isspace()
            yield article
        if not self.n_articles:
            # Failing here keeps an empty result from replacing an earlier one.
            raise ValueError("no articles could be read")
        if self.n_empty == self.n_articles:
            warnings.warn("every article is empty", stacklevel=2)

    def extra_columns(self) -> list[str]:
        """Name the other columns of each input's first article. Call it before iterating."""
        columns: dict[str, None] = {}
        for position, name in enumerate(self.inputs):
            if can_reread(name):
                # Use a temporary reader, or thousands of inputs would be open at once.
                with warnings.catch_warnings(action="ignore"):  # the real reading gives them
                    first = list(islice(self._read(name, lambda error: None), 1))
            else:
                first = list(islice(self._readers[position], 1))
                self._readers[position] = chain(first, self._readers[position])
            columns.update((column, None) for article in first for column in article.extra)
        return list(columns)

    def _read(self, name: str, on_error: Callable[[ValueError], None]) -> Iterator[Article]:
        yield from read_articles(name, on_error=on_error, **self.options._asdict())


def check_inputs(names: list[str]) -> None:
    """Catch a mistyped name now, rather than after the files before it."""
    for name in names:
        if name != STANDARD_INPUT and not os.path.exists(name):
            raise ValueError(f"{name}: there is no such file")


def can_reread(name: str) -> bool:
    """Return True for a file or folder, and False for a pipe, which can be read only once."""
    return name != STANDARD_INPUT and (os.path.isfile(name) or os.path.isdir(name))
