"""The line that ends a run: what was read, what was not, and what was found."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import typer

from sklearn_quote._core.messages import count_line, describe, tell
from sklearn_quote.batch._extraction import Extraction
from sklearn_quote.cli._inputs import Archive
from sklearn_quote.datasets._results import Result


class Summary:
    def __init__(self) -> None:
        self.n_quotations = self.n_resumed = 0

    def counting(self, results: Iterable[Result]) -> Iterator[Result]:
        for article, quotations in results:
            self.n_quotations += len(quotations)
            yield article, quotations


@contextmanager
def summarised(archive: Archive, extraction: Extraction) -> Iterator[Summary]:
    """Print the line last, even after an error. Skipped records make the exit status 1."""
    summary, has_failed = Summary(), False
    try:
        yield summary
        archive.skipped.fail_if_any()
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        if not archive.is_started:
            raise
        tell(f"error: {describe(error)}")
        has_failed = True
    counts = {
        "articles read": archive.n_articles,
        "empty": archive.n_empty,
        "skipped": len(archive.skipped),
    }
    if extraction.n_in_other_language:
        counts["in a language that the model does not know"] = extraction.n_in_other_language
    if summary.n_resumed:
        counts["done in an earlier run"] = summary.n_resumed
    counts["quotations found"] = summary.n_quotations
    tell(count_line(counts))
    if has_failed:
        raise typer.Exit(1)
