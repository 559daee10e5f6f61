"""Sharing batches among processes, with the results in input order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from sklearn_quote.batch._extraction import Extraction, Prediction, Result
from sklearn_quote.datasets.articles._articles import Article

Runner = Callable[[Iterable[Article]], Iterator[Result]]

# One batch running and the others queued, so that a slow batch leaves no other worker idle.
BATCHES_PER_WORKER = 3

_extraction: Extraction  # In a worker process, its own copy.


def run_in_order(
    extraction: Extraction,
    submit: Callable[[list[str]], Any],
    count_workers: Callable[[], int],
    articles: Iterable[Article],
) -> Iterator[Result]:
    """Submit a few batches ahead, and yield their results in the order of the input.

    `submit` takes a batch's texts and returns a future of their predictions.
    """
    in_flight: deque[tuple[list[Article], Any]] = deque()

    def collect(keep: int) -> Iterator[Result]:
        while len(in_flight) > keep:
            batch, future = in_flight.popleft()
            yield from extraction.results(batch, future.result())

    remaining = extraction.batches(articles)
    while True:
        try:
            batch = next(remaining, None)
        except (OSError, ValueError):
            # As with one job, the articles before an unreadable input get their results.
            yield from collect(keep=0)
            raise
        if batch is None:
            break
        in_flight.append((batch, submit([article.text for article in batch])))
        yield from collect(keep=BATCHES_PER_WORKER * count_workers())
    yield from collect(keep=0)


@contextmanager
def process_pool(extraction: Extraction, jobs: int) -> Iterator[Runner]:
    """Yield a function like `extraction.run` that uses `jobs` processes."""
    from concurrent.futures import ProcessPoolExecutor

    # Forking saves each worker the imports, but only on Linux is it safe.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (extraction, jobs))
    try:
        # Fork now, before there is a progress thread or a locked output to inherit.
        pool.submit(_predict, []).result()
        yield partial(
            run_in_order, extraction, lambda texts: pool.submit(_predict, texts), lambda: jobs
        )
    except BrokenExecutor:
        raise OSError("a worker process died; if memory ran out, use fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(extraction: Extraction, jobs: int) -> None:
    import joblib  # slow to import

    global _extraction
    _extraction = extraction
    # torch reads these when it is imported, and would otherwise take every core in each worker.
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, str(max(joblib.cpu_count() // jobs, 1)))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Only the parent handles Ctrl-C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Exit when the parent does, or a worker would wait for ever after the command is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _predict(texts: list[str]) -> list[Prediction]:
    return _extraction.predict(texts)
