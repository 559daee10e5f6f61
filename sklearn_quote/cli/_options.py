"""The options that choose a model, which several commands take."""

from pathlib import Path
from typing import Annotated

import typer

LanguageOption = Annotated[
    str | None,
    typer.Option(
        metavar="en|pt",
        help="The articles' language. Without it, each article's is recognised.",
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        metavar="NAME|FILE",
        help="en-attributions, or a model made by train. It brings its own language.",
    ),
]
