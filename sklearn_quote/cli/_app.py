"""The entry point: it registers the commands, and prints their errors and warnings."""

import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated

import typer

from sklearn_quote._core.messages import describe, tell
from sklearn_quote.cli._evaluate import evaluate
from sklearn_quote.cli._extract import extract
from sklearn_quote.cli._report import report
from sklearn_quote.cli._speakers import speakers
from sklearn_quote.cli._topics import topics
from sklearn_quote.cli._train import train

app = typer.Typer(
    help="Find who said what in the news.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (extract, speakers, report, topics, train, evaluate):
    app.command()(command)


def _print_version(is_given: bool) -> None:
    if is_given:
        print(f"sklearn-quote {version('sklearn-quote')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Only declares the options that stand before a command."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit with its status.

    Parameters
    ----------
    arguments : sequence of str, optional
        What follows the program's name. By default, the arguments of this process.
    """
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
        try:
            app(arguments, prog_name="sklearn-quote")
        except (OSError, ValueError) as error:
            tell(f"error: {describe(error)}")
            sys.exit(1)
