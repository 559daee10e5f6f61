"""Errors of the libraries that read Excel, Parquet, Word, PDF and web pages."""

from collections.abc import Iterator
from contextlib import contextmanager

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import name_of


@contextmanager
def library_errors(path: FilePath, extra: str, kind: str) -> Iterator[None]:
    """Turn a library's errors into ValueErrors that name the missing extra or the bad file."""
    try:
        yield
    except ImportError:
        remedy = f"pip install 'sklearn-quote[{extra}]'"
        raise ValueError(f"{name_of(path)}: {kind} needs the extra {extra!r}: {remedy}") from None
    except Exception as error:  # A damaged file can make the parser raise any type of error.
        reason = str(error) or type(error).__name__
        raise ValueError(f"{name_of(path)}: cannot be read as {kind}: {reason:.200}") from None
