import gc
import sys

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sklearn_quote._core.table import Table
from sklearn_quote._core.table.hashing import hash_packed, pack

# Python gives "" the hash of 0, and -1 that of -2.
alike = st.sampled_from(["", 0, -1, -2, "x", 0.5, None])


@given(st.lists(st.dictionaries(st.sampled_from(["", 0, -1, -2, "a"]), alike), max_size=6))
@example([{"a": value} for value in ("", 0, -1, -2, "x", -1, "", "x")])
def test_pairs_whose_hashes_python_confuses_stay_apart(rows):
    assert Table.of([rows])[0] == [{str(key): value for key, value in row.items()} for row in rows]


@given(st.lists(st.dictionaries(st.text(max_size=3), alike | st.text(max_size=3)), max_size=6))
def test_a_pair_has_the_key_of_its_name(rows):
    items = Table.of([rows]).items
    keys, weights = items.features()
    assert keys.tolist() == hash_packed(pack(items.names(np.arange(len(keys)))))[:, 0].tolist()
    assert weights.tolist() == [1 if type(v) is str else v or 0 for v in items.pair_values]


def test_reading_dicts_keeps_no_reference_and_leaves_no_error_behind():
    value = "".join(["only", "here"])
    before = sys.getrefcount(value)
    Table.of([[{"a": value}, {"a": value, "b": 1}]])
    table = Table.of([[{"a": value}, {"a": ["x", "y"]}]])  # a list has no hash
    assert table[0] == [{"a": value}, {"a": ["x", "y"]}]
    del table
    gc.collect()
    assert sys.getrefcount(value) == before


def test_an_objects_own_methods_never_run_inside_the_kernel():
    class Key(str):
        def __hash__(self):
            hashed.append(self)
            return 1

    class Row(dict):
        def __len__(self):
            return 4

    hashed = []
    rows = [{Key("a"): "x"}, Row(a="y")]
    hashed.clear()
    assert Table.of([rows[:1]])[0] == [{"a": "x"}]
    assert hashed == []
    assert Table.of([rows[1:]]).items.offsets.tolist() == [0, 1]


@pytest.mark.parametrize(("plain", "odd"), [("x", b"x"), (hash(float("inf")), float("inf"))])
def test_a_bad_value_is_refused_though_it_has_a_good_ones_hash(plain, odd):
    with pytest.raises(ValueError, match="sample 0: 'a' is"):
        Table.of([[{"a": plain}, {"a": odd}]])
