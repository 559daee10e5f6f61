from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote import Quotation
from sklearn_quote._core.quotation import with_texts
from sklearn_quote.datasets import read_brat, write_brat

TEXTS = st.text(st.sampled_from('ab é“\t\n\r\x85\u2028\ufeff\0\ud800\udc80😀"\\'), max_size=12)
TEXT = "It rains\r\nhard, Ana said."
QUOTATION = Quotation([[0, 14]], [[20, 24]], [[16, 19]], kind="indirect", speaker="Ana")


@st.composite
def articles(draw):
    text = draw(TEXTS)
    offset = st.integers(0, len(text))
    span = st.tuples(offset, offset).map(sorted)
    quotation = st.builds(
        Quotation,
        content=st.lists(span, min_size=1, max_size=2).map(sorted),
        cue=st.lists(span, max_size=2).map(sorted),
        source=st.lists(span, max_size=2).map(sorted),
        kind=st.sampled_from([None, "direct", "free indirect"]),
        medium=st.sampled_from([None, "thought"]),
        speaker=st.none() | TEXTS,
        confidence=st.none() | st.floats(0, 1),
    )
    return text, [with_texts(text, one) for one in draw(st.lists(quotation, max_size=2))]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(articles(), min_size=1, max_size=2))
def test_the_round_trip_loses_nothing(corpus):
    X, y = map(list, zip(*corpus, strict=True))
    with TemporaryDirectory() as folder:
        write_brat(folder, X, y)
        assert read_brat(folder) == (X, y)


def test_any_ids_give_safe_names_in_order(tmp_path):
    ids = ["z", "Z", "z", "../up", "", None, "CON", ".a", "x" * 999, "東京", 7, {"a": "\0"}]
    X = [str(number) for number in range(len(ids))]
    write_brat(tmp_path / "out", X, [[]] * len(X), ids)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert read_brat(tmp_path / "out")[0] == X


def test_entries_are_as_brat_writes_them(tmp_path):
    write_brat(tmp_path, [TEXT], [[QUOTATION]], ["São Paulo"])
    assert (tmp_path / "0000001-Sao-Paulo.ann").read_text().splitlines() == [
        "T1\tContent 0 8;10 14\tIt rains hard",
        "A1\tUnbroken T1",
        "T2\tCue 20 24\tsaid",
        "T3\tSource 16 19\tAna",
        "T4\tAttribution 20 24\tsaid",
        "E1\tAttribution:T4 Content:T1 Cue:T2 Source:T3",
        "A2\tKind E1 indirect",
        '#1\tAnnotatorNotes E1\t{"speaker": "Ana"}',
    ]


@pytest.mark.parametrize("name", ["0000001.ann", "0000001.txt"])
def test_earlier_files_are_never_overwritten(tmp_path, name):
    for earlier in (name, "annotation.conf"):
        (tmp_path / earlier).write_text("mine")
    with pytest.raises(FileExistsError, match="corrections"):
        write_brat(tmp_path, [TEXT], [[QUOTATION]])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine", "mine"]


def test_a_note_may_be_corrected_but_not_broken(tmp_path):
    write_brat(tmp_path, [TEXT], [[QUOTATION]])
    path = tmp_path / "0000001.ann"
    path.write_text(path.read_text().replace('"Ana"}', '"Ana Reis"} checked'))
    assert read_brat(tmp_path)[1][0][0].speaker == "Ana Reis"
    path.write_text(path.read_text().replace('Reis"', "Reis"))
    with pytest.raises(ValueError, match="line 8: the note"):
        read_brat(tmp_path)


def test_the_configuration_is_the_manuals(tmp_path):
    write_brat(tmp_path, [], [])
    manual = (Path(__file__).parents[2] / "docs/training.md").read_text("utf-8")
    assert f"```ini\n{(tmp_path / 'annotation.conf').read_text()}```" in manual
