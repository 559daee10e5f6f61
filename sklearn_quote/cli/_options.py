"""The options that choose a model, which several commands take."""

from pathlib import Path
from typing import Annotated

import typer

LanguageOption = Annotated[
    str | None,
    typer.Option(
        metavar="CODE",
        help="The articles' language. Without it, each article's is recognised.",
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        metavar="NAME|FILE",
        help="encoder (any language), en-attributions, or a model made by train.",
    ),
]
EncoderOption = Annotated[
    str | None,
    typer.Option(
        metavar="FOLDER|NAME",
        help="Where an encoder model's pretrained encoder is. By default, it is downloaded.",
    ),
]
DeviceOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Where an encoder model runs: cpu, the default, or cuda."),
]
