"""The articles that extract and topics take."""

import os
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Annotated

import typer

from sklearn_quote.cli._skipping import SkippedRecords
from sklearn_quote.datasets._lines import STANDARD_INPUT
from sklearn_quote.datasets.articles._articles import Article, read_articles

InputsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT",
        help="Text, JSON Lines, CSV, Excel, Parquet or HTML files, folders of them, "
        "or - for standard input.",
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


class Archive:
    """The articles of all the inputs, to be read once. Bad records are reported and skipped."""

    def __init__(
        self,
        inputs: list[str],
        text_column: str | None,
        id_column: str | None,
        encoding: str | None,
    ) -> None:
        check_inputs(inputs)
        self.inputs = inputs
        self.options = {"text_column": text_column, "id_column": id_column, "encoding": encoding}
        self.skipped = SkippedRecords()
        self._readers = [self._read(name, self.skipped.add) for name in inputs]

    def __iter__(self) -> Iterator[Article]:
        is_empty = True
        for article in chain.from_iterable(self._readers):
            is_empty = False
            yield article
        if is_empty and self.skipped:
            # Failing here keeps an empty result from replacing an earlier one.
            raise ValueError("no article could be read")

    def extra_columns(self) -> list[str]:
        """Name the other columns of each input's first article. Call it before iterating."""
        columns: dict[str, None] = {}
        for position, name in enumerate(self.inputs):
            if can_reread(name):
                # Use a temporary reader, or thousands of inputs would be open at once.
                first = list(islice(self._read(name, lambda error: None), 1))
            else:
                first = list(islice(self._readers[position], 1))
                self._readers[position] = chain(first, self._readers[position])
            columns.update((column, None) for article in first for column in article.extra)
        return list(columns)

    def _read(self, name: str, on_error: Callable[[ValueError], None]) -> Iterator[Article]:
        yield from read_articles(name, on_error=on_error, **self.options)


def check_inputs(names: list[str]) -> None:
    """Catch a mistyped name now, rather than after the files before it."""
    for name in names:
        if name != STANDARD_INPUT and not os.path.exists(name):
            raise ValueError(f"{name}: there is no such file")


def can_reread(name: str) -> bool:
    """Return True for a file or folder, and False for a pipe, which can be read only once."""
    return name != STANDARD_INPUT and (os.path.isfile(name) or os.path.isdir(name))
