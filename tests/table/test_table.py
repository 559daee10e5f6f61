import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote._core.table import Column, Table

values = st.sampled_from(["", "x", "ção", 2, -0.5, True, None])
samples = st.lists(
    st.lists(st.dictionaries(st.sampled_from("abc"), values), max_size=4), max_size=4
)


@given(samples)
def test_a_table_reads_as_the_samples_it_was_made_of(X):
    table = Table.of(X)
    assert list(table) == X
    assert list(table[::-2]) == X[::-2]
    assert list(table[np.arange(len(X)).repeat(2)]) == [x for x in X for _ in range(2)]


@given(samples)
def test_a_column_spells_each_rows_value(X):
    expected = ["<none>" if row.get("a") is None else str(row["a"]) for x in X for row in x]
    assert Table.of(X).column("a").tolist() == expected


@given(samples, st.integers(-5, 5))
def test_neighbours_stay_within_their_sample(X, offset):
    places = [(number, row) for number, x in enumerate(X) for row in range(len(x))]
    wanted = [(number, row + offset) for number, row in places]
    expected = [places.index(place) if place in places else -1 for place in wanted]
    assert Table.of(X).neighbours(offset).tolist() == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Ana", {"word": "Ana"}),
        (["bias", "title"], {"bias": True, "title": True}),
        ({"left": {"word": "a"}}, {"left:word": "a"}),
        ({"tags": {"b", "c", "a"}}, {"tags": ["a", "b", "c"]}),
        ({"n": np.float32(2), 7: np.str_("x"), "gap": np.nan}, {"n": 2, "7": "x", "gap": None}),
    ],
)
def test_the_other_forms_of_a_row(row, expected):
    assert Table.of([[row]])[0] == [expected]


def test_a_data_frame_with_gaps_has_the_columns_of_its_dicts():
    rows = [{"word": "a", "n": 3}, {"word": None, "n": None}]
    table = Table.of([pd.DataFrame(rows)])
    assert table[0] == rows
    assert table.column("n").tolist() == ["3", "<none>"]


@pytest.mark.parametrize("sample", ["text", 3, {"a": "b"}, [3], [{"a": np.inf}], [{"a": object()}]])
def test_a_bad_sample_is_named(sample):
    with pytest.raises(ValueError, match="sample 1"):
        Table.of([[{"a": "b"}], sample])


def test_columns_keep_a_missing_value_missing():
    column = Column.of(["Ana", "ana", "Rui"]).at(np.array([2, -1, 0, 1]))
    assert column.map(str.lower).tolist() == ["rui", "<none>", "ana", "ana"]
    assert column.test(str.istitle).tolist() == [True, False, True, False]


def test_numbers_become_columns():
    numbers = np.array([-9, -1, 0, 2, 9])
    assert Column.clipped(numbers, high=2, low=-1).tolist() == ["-1", "-1", "0", "2", "2"]
    assert Column.binned(numbers, [0, 5]).tolist() == ["0", "0", "1", "1", "2"]


def test_a_column_of_the_wrong_length_never_reaches_the_kernel():
    table = Table.from_columns(np.array([0, 2]), {"a": Column.of(["x"])})
    with pytest.raises(ValueError, match="'a' has 1 rows of 2"):
        table.keys(("a",))


def test_pycrfsuites_own_item_sequence_is_read():
    pycrfsuite = pytest.importorskip("pycrfsuite")
    sample = pycrfsuite.ItemSequence([{"word": "Ana", "size": 0.5}])
    assert Table.of([sample])[0] == [{"word:Ana": 1.0, "size": 0.5}]
