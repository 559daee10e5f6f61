"""Files that a release wrote must open, and predict the same, in every later one.

The files in model_files/ are never rewritten. A new format version adds a folder.
"""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from sklearn_quote import load_model
from sklearn_quote.storage._model_file import VERSION

FOLDER = Path(__file__).with_name("model_files")


def test_each_format_version_has_files():
    assert {path.parent.name for path in FOLDER.glob("*/*.model")} == {
        f"v{version}" for version in range(1, VERSION + 1)
    }


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*/*.model")), ids=lambda path: path.stem)
def test_a_saved_model_predicts_as_it_did(path):
    saved = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    predicted = load_model(path).predict(saved["X"]).tolist()
    assert json.loads(json.dumps(predicted, default=asdict)) == saved["y"]
