"""The ``sklearn-quote`` command."""

from sklearn_quote.cli._app import main

__all__ = ["main"]
