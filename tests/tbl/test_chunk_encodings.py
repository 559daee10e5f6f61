from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote import ChainCRF, ETLCommittee, load_model, save_model
from sklearn_quote._core.samples import offsets_of, split
from sklearn_quote._core.table import Column
from sklearn_quote.inspection import explain, top_features
from sklearn_quote.metrics import chunk_f1
from sklearn_quote.tbl._chunk_encodings import ENCODINGS, encoding_of, recoded

WRITTEN = {
    "IOB2": "B-N I-N B-N O B-V | B-V I-V I-V",
    "IOE2": "I-N E-N E-N O E-V | I-V I-V E-V",
    "IOB1": "I-N I-N B-N O I-V | I-V I-V I-V",
    "IOE1": "I-N E-N I-N O I-V | I-V I-V I-V",
    "IOBES": "B-N E-N S-N O S-V | B-V I-V E-V",
}


def column_of(y):
    return Column.of(label for labels in y for label in labels), offsets_of(list(map(len, y)))


def parsed(text):
    return column_of([part.split() for part in text.split("|")])


@pytest.mark.parametrize("source", ENCODINGS)
@pytest.mark.parametrize("target", ENCODINGS)
def test_each_encoding_is_recognised_and_becomes_each_other(source, target):
    assert encoding_of(*parsed(WRITTEN[source])) == source
    assert recoded(*parsed(WRITTEN[source]), target).tolist() == parsed(WRITTEN[target])[0].tolist()


@pytest.mark.parametrize("labels", ["NOUN VERB", "O O", "B-N I-N O I-N", "B-N E-N DET", "S E B"])
def test_other_labels_are_no_chunks(labels):
    assert encoding_of(*parsed(labels)) is None


@given(
    st.lists(st.lists(st.sampled_from(["O", "B-N", "I-N", "E-N", "S-N", "I-V"]), max_size=6)),
    st.sampled_from(ENCODINGS),
)
def test_recoding_keeps_the_chunks(y, encoding):
    labels, offsets = column_of(y)
    new = split(recoded(labels, offsets, encoding).tolist(), offsets)
    assert chunk_f1(y, new) == chunk_f1(y, y)


def phrases(count):
    random, X, y = Random(0), [], []
    nouns = [["the", "bank"], ["a", "new", "bank"], ["they"], ["bank", "staff"]]
    for _ in range(count):
        first, second, third = random.choices(nouns, k=3)
        X.append([*first, "gave", *second, *third])
        tags = [["B-NP"] + ["I-NP"] * (len(each) - 1) for each in (first, second, third)]
        y.append([*tags[0], "B-VP", *tags[1], *tags[2]])
    return X, y


def test_members_learn_in_other_encodings_and_predict_in_that_of_y(tmp_path):
    X, y = phrases(150)
    save_model(ETLCommittee(n_estimators=5).fit(X, y), tmp_path / "committee.model")
    committee = load_model(tmp_path / "committee.model")
    assert "E-NP" in committee.estimators_[1].export_rules()
    assert "E-NP" not in str(top_features(committee))
    for model in (committee, *committee.estimators_):
        assert model.predict(X).tolist() == y
        assert model.predict([["gave", "gave"]])[0] == ["B-VP", "B-VP"]
    for member in committee.estimators_:
        assert list(member.staged_predict(X))[-1].tolist() == y
        assert member.staged_score(X, y)[-1] == 1
        assert any(top_features(member).values()) == bool(member.rules_)
    assert "E-NP" not in str([explain(committee, X[0], token) for token in range(len(X[0]))])
    assert committee.estimators_[1].fit([["a"]], [["DET"]]).predict([["a"]])[0] == ["DET"]


def test_a_baseline_of_the_users_own_gets_the_labels_as_they_are():
    X, y = phrases(20)
    committee = ETLCommittee(baseline=ChainCRF(allowed="bio"), n_estimators=3).fit(X, y)
    for member in committee.estimators_:
        assert member.baseline_.classes_.tolist() == ["B-NP", "B-VP", "I-NP"]
