"""Files that a release wrote must open, and predict the same, in every later one.

The files in model_files/ are never rewritten. A new format version adds a folder.
"""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from sklearn_quote import load_model, save_model
from sklearn_quote.storage._from_version_1 import TYPE_NAMES
from sklearn_quote.storage._model_file import VERSION
from sklearn_quote.storage._types import STORED_TYPES, stored_class, stored_name

FOLDER = Path(__file__).with_name("model_files")


def as_saved(quotation):
    """A field that was added later is None in what an older model finds, and is not in its file."""
    fields = asdict(quotation)
    if fields["speaker_confidence"] is None:
        del fields["speaker_confidence"]
    return fields


def test_each_format_version_has_files():
    assert {path.parent.name for path in FOLDER.glob("*/*.model")} == {
        f"v{version}" for version in range(1, VERSION + 1)
    }


@pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*/*.model")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_a_saved_model_predicts_as_it_did(path):
    saved = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    predicted = load_model(path).predict(saved["X"]).tolist()
    assert json.loads(json.dumps(predicted, default=as_saved)) == saved["y"]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("v1/*.model")), ids=lambda path: path.stem)
def test_a_migrated_model_can_be_saved_again(path, tmp_path):
    X = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))["X"]
    save_model(load_model(path), tmp_path / "again.model")
    assert (
        load_model(tmp_path / "again.model").predict(X).tolist()
        == load_model(path).predict(X).tolist()
    )


def test_every_stored_type_is_found_under_its_name():
    assert {name: stored_name(stored_class(name)) for name in STORED_TYPES} == {
        n: n for n in STORED_TYPES
    }
    assert set(TYPE_NAMES.values()) <= STORED_TYPES.keys()
