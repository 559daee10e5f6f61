import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from sklearn_quote import Quotation


@pytest.mark.parametrize(
    ("speaker", "confidence", "lines"),
    [
        ("Ana", 0.75, ["Speaker accuracy: 100.0 (of 1)", "Calibration error: 25.0 (of 1)"]),
        ("Eva", None, ["Speaker accuracy: 0.0 (of 1)"]),
        (None, None, []),
    ],
)
def test_details_are_shown_when_they_apply(run, monkeypatch, speaker, confidence, lines):
    found = [[Quotation([[9, 17]], speaker="Ana", confidence=confidence)]]
    extractor = SimpleNamespace(predict=lambda X: found)
    monkeypatch.setattr(
        "sklearn_quote.batch._extraction.load_extractor", lambda language: extractor
    )
    gold = {"content": [[9, 17]], "cue": [], "source": [], "speaker": speaker}
    Path("a.jsonl").write_text(json.dumps({"text": "Ana said it rains.", "quotations": [gold]}))
    result = run("evaluate a.jsonl")
    assert result.status == 0
    errors = "Errors: 0 missed, 0 spurious, 0 boundary, 0 wrong author"
    measures = ["whole", "named"] if speaker else ["whole"]
    # One article says nothing of the next.
    bounds = "precision 0.0 to 100.0, recall 0.0 to 100.0"
    intervals = [f"95% confidence interval of {measure}: {bounds}" for measure in measures]
    assert [line for line in result.out.splitlines() if ":" in line] == [*intervals, *lines, errors]
