"""The articles that extract and topics take."""

from pathlib import Path
from typing import Annotated

import typer

from sklearn_quote.datasets._lines import STANDARD_INPUT

InputsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT",
        help="Text files of one article each, JSON Lines files, or - for standard input.",
    ),
]


def check_inputs(inputs: list[str]) -> None:
    """Catch a mistyped name now, rather than after the files before it."""
    for name in inputs:
        if name == STANDARD_INPUT:
            continue
        if Path(name).is_dir():
            raise ValueError(f"{name}: this is a folder; name its files, as {Path(name, '*.txt')}")
        if not Path(name).exists():
            raise ValueError(f"{name}: there is no such file")
