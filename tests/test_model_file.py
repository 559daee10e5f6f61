import io
import json
import pickle
import time
import zipfile

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from sklearn_quote import (
    EntropyGuidedFeatures,
    StructuredPerceptron,
    TokenFeatures,
    load_model,
    save_model,
)
from sklearn_quote.solvers import Viterbi
from sklearn_quote.storage._decoding import decode
from sklearn_quote.storage._encoding import encode
from tests.toy_data import sentences

X, y = sentences([3, 5, 4, 6] * 4)


def fitted():
    features = EntropyGuidedFeatures().set_params(tree__max_depth=3)
    return make_pipeline(TokenFeatures(window=1), features, StructuredPerceptron()).fit(X, y)


@pytest.fixture
def path(tmp_path):
    save_model(fitted(), tmp_path / "tagger.model")
    return tmp_path / "tagger.model"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, changes):
    members = members_of(path) | changes
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            if data is not None:
                archive.writestr(name, data)


def edit_manifest(path, old, new):
    manifest = members_of(path)["model.json"].decode()
    assert old in manifest
    rewrite(path, {"model.json": manifest.replace(old, new)})


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def test_a_pipeline_comes_back_whole(path):
    loaded, original = load_model(path), fitted()
    assert repr(loaded) == repr(original)
    assert loaded[1].templates_ == original[1].templates_
    assert loaded[2].model_.weights.tolist() == original[2].model_.weights.tolist()
    assert loaded.predict(X).tolist() == y


def test_plain_values_keep_their_types():
    value = {1: (None, True, 2, 0.5, -np.inf), ("a", "é\ud800"): [{"tuple": []}]}
    assert repr(decode(json.loads(json.dumps(encode(value)[0])), [])) == repr(value)


def test_the_same_model_gives_the_same_bytes_on_another_day(path, tmp_path, monkeypatch):
    next_week = time.time() + 7 * 86_400
    monkeypatch.setattr(time, "time", lambda: next_week)
    for model in (fitted(), load_model(path)):
        save_model(model, tmp_path / "again.model")
        assert (tmp_path / "again.model").read_bytes() == path.read_bytes()


def test_the_file_holds_only_json_and_numbers(path):
    members = members_of(path)
    assert "sklearn_version" not in json.dumps(json.loads(members.pop("model.json")))
    kinds = {np.load(io.BytesIO(data), allow_pickle=False).dtype.kind for data in members.values()}
    assert kinds == {"u", "f"}


def test_a_setting_that_this_scikit_learn_lacks_is_ignored(path):
    edit_manifest(path, '"max_depth": 3', '"max_depth": 3, "setting_of_the_future": 1')
    assert load_model(path)[1].tree.max_depth == 3


def test_a_failed_write_leaves_the_old_file_and_nothing_else(path, monkeypatch):
    def fail(*arguments, **options):
        raise OSError("the disk is full")

    before = path.read_bytes()
    monkeypatch.setattr(np, "save", fail)
    with pytest.raises(OSError, match="disk is full"):
        save_model(StructuredPerceptron().fit(X, y), path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


class OwnSolver(Viterbi):
    pass


@pytest.mark.parametrize(
    "estimator",
    [StructuredPerceptron(OwnSolver()), StructuredPerceptron(loss=max), LogisticRegression()],
)
def test_code_from_elsewhere_is_refused_with_a_way_out(estimator, tmp_path):
    with pytest.raises(ValueError, match="pickle the estimator instead"):
        save_model(estimator, tmp_path / "own.model")
    assert list(tmp_path.iterdir()) == []


def test_a_cut_off_file_is_refused(path):
    whole = path.read_bytes()
    for length in [*range(0, len(whole), 97), len(whole) - 1]:
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"tagger\.model .* cut off"):
            load_model(path)


@pytest.mark.parametrize("content", [b"some notes", pickle.dumps([1]), npy(np.ones(2))])
def test_a_file_of_another_kind_is_refused(tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(ValueError, match="other is not a sklearn_quote model file"):
        load_model(tmp_path / "other")


@pytest.mark.parametrize("manifest", [None, "[]", "{", '{"format": "other", "version": 1}'])
def test_an_archive_of_another_kind_is_refused(path, manifest):
    rewrite(path, {"model.json": manifest})
    with pytest.raises(ValueError, match="is not a sklearn_quote model file"):
        load_model(path)


def test_a_newer_file_asks_for_an_upgrade(path):
    edit_manifest(path, '"version": 2', '"version": 99')
    with pytest.raises(ValueError, match=r"version 99.*upgrade"):
        load_model(path)


def test_an_unknown_class_is_named(path):
    edit_manifest(path, '"token_features"', '"Mystery"')
    with pytest.raises(ValueError, match="'Mystery', which this release does not know"):
        load_model(path)


@pytest.mark.parametrize("member", ["0.npy", "1.npy", "2.npy"])
@pytest.mark.parametrize(
    "data",
    [None, b"", npy(np.ones((2, 2), dtype=np.float32)), npy(np.array([{}]))],
    ids=["missing", "empty", "wrong-shape", "pickled"],
)
def test_a_damaged_array_is_refused(path, member, data):
    rewrite(path, {member: data})
    with pytest.raises(ValueError, match="damaged model file"):
        load_model(path)


def test_a_flipped_byte_is_refused_or_harmless(path):
    whole, refusals = path.read_bytes(), []
    for place in range(0, len(whole), 13):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            save_model(load_model(path), path)
        except ValueError as error:
            refusals.append(str(error))
        else:
            assert path.read_bytes() == whole
    assert refusals
    assert all(str(path) in message for message in refusals)
