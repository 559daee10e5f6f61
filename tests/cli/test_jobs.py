import os
import sys
from concurrent.futures import Future
from pathlib import Path

import pytest

from sklearn_quote.batch._extraction import Extraction, Prediction
from sklearn_quote.batch._workers import BATCHES_PER_WORKER, run_in_order
from sklearn_quote.datasets.articles._articles import Article

pytestmark = pytest.mark.usefixtures("archive")


def test_two_jobs_give_the_output_of_one(run):
    one, two = (run(f"extract in.jsonl --format jsonl --jobs {jobs}") for jobs in (1, 2))
    assert one == two
    assert (two.status, len(two.out.splitlines())) == (0, 60)


def test_reading_stays_only_a_few_batches_ahead():
    submitted = []

    def submit(texts):
        submitted.append(Future())
        submitted[-1].set_result([Prediction([], "en", "en") for _ in texts])
        return submitted[-1]

    articles = (Article(number, "") for number in range(999))
    next(run_in_order(Extraction(None, None), submit, lambda: 2, articles))
    assert len(submitted) == 2 * BATCHES_PER_WORKER + 1


@pytest.mark.skipif(sys.platform != "linux", reason="only forked workers inherit the patch")
def test_a_dead_worker_is_a_clear_error(run, monkeypatch):
    def die(self, texts):
        return os._exit(9) if "32" in texts else [Prediction([], "en", "en") for _ in texts]

    monkeypatch.setattr(Extraction, "predict", die)
    result = run("extract in.jsonl --output out.csv --jobs 2")
    assert (result.status, Path("out.csv").exists()) == (1, False)
    assert "error: a worker process died" in result.err


def test_a_terminal_gets_a_progress_bar(run, monkeypatch):
    assert run("extract in.jsonl --output out.csv").err.splitlines()[:-1] == []
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "60 articles" in run("extract in.jsonl --output out.csv").err
