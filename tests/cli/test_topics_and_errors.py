import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from sklearn_quote import Quotation

SPEAKER = "[red]Zoë\x9b"


@pytest.fixture(autouse=True)
def _corpus(run, monkeypatch):
    found = [Quotation([[0, 3]], speaker=SPEAKER)]
    extractor = SimpleNamespace(predict=lambda X: [found for _ in X])
    monkeypatch.setattr(
        "sklearn_quote.batch._extraction.load_extractor", lambda language: extractor
    )
    texts = {"a": "The [b]bridge\x1b", "b": "The taxes rose", "c": "The [b]bridge\x1b"}
    gold = [{"content": [[4, 13]], "cue": [], "source": []}]
    records = [{"id": id, "text": text, "quotations": gold} for id, text in texts.items()]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))


def test_topics_as_json_lines(run):
    out = run("topics a.jsonl --format jsonl").out
    assert "Zoë\\u009b" in out
    assert list(map(json.loads, out.splitlines())) == [
        {"terms": ["bridge"], "articles": ["a", "c"], "n_quotations": 2, "speakers": {SPEAKER: 2}},
        {
            "terms": ["rose", "taxes"],
            "articles": ["b"],
            "n_quotations": 1,
            "speakers": {SPEAKER: 1},
        },
    ]


def test_topics_as_a_table(run):
    assert r"[red]Zoë\x9b (3)" in run("topics a.jsonl --topics 1").out


def test_topics_refuses_bad_input(run):
    Path("empty.jsonl").touch()
    assert run("topics a.jsonl --topics 0").status == 2
    assert "no such file" in run("topics b.jsonl").err
    assert "no articles" in run("topics empty.jsonl").err


def test_evaluate_counts_errors_and_shows_some(run):
    assert run("evaluate a.jsonl").out.endswith(
        "3 missed, 3 spurious, 0 boundary, 0 wrong author\n"
    )
    out = run("evaluate a.jsonl --errors 2").out
    assert (out.count("Missed, in article"), out.count("Spurious, in article")) == (2, 2)
    assert r"The [b]bridge\x1b" in out
