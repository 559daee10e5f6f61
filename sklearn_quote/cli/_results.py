"""The saved results that speakers and report take."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from sklearn_quote.archive._aliases import Aliases
from sklearn_quote.archive._completing import completed
from sklearn_quote.cli._inputs import check_inputs
from sklearn_quote.cli._skipping import SkippedRecords
from sklearn_quote.datasets._aliases import read_aliases
from sklearn_quote.datasets._results import Result, read_results

ResultsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="RESULTS...",
        help="JSON Lines files that extract wrote, corrected copies, or - for standard input.",
    ),
]
AliasesOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="A table of two columns: a name, and the speaker that it is."
    ),
]


def aliases_in(path: Path | None) -> Aliases:
    return Aliases(read_aliases(path) if path else None)


class SavedResults:
    """The articles of all the files, with their quotations."""

    def __init__(self, paths: list[str]) -> None:
        check_inputs(paths)
        self._paths, self.skipped = paths, SkippedRecords()

    def __iter__(self) -> Iterator[Result]:
        is_empty = True
        for path in self._paths:
            for article, quotations in read_results(path, self.skipped.add):
                is_empty = False
                yield article, completed(article.text, quotations)
        if is_empty:
            raise ValueError("no article could be read")
