import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote._core.table import Column, Table
from sklearn_quote._core.table.conjunctions import find_conjunctions
from sklearn_quote._core.table.hashing import build_slots, hash_packed, pack


@st.composite
def tables(draw):
    """Draw columns with few values and with many, two of which share theirs and have gaps."""
    n_rows = draw(st.integers(0, 12))

    def rows_of(values):
        return draw(st.lists(values, min_size=n_rows, max_size=n_rows))

    columns = {
        "few": Column.of(rows_of(st.sampled_from("ab"))),
        "many": Column.clipped(np.array(rows_of(st.integers(0, 3)), dtype=int), 500),
    }
    columns["before"] = columns["few"].at(np.arange(n_rows) - 1)
    names = st.lists(st.sampled_from(list(columns)), min_size=1, max_size=4).map(tuple)
    templates = draw(st.lists(names, max_size=5, unique=True))
    absent = {each: np.array(rows_of(st.booleans()), dtype=bool) for each in templates[::2]}
    return Table.from_columns(np.array([0, n_rows]), columns, templates).extend({}, [], absent)


@given(tables(), st.integers(1, 13), st.integers(1, 3))
def test_each_feature_is_found_as_its_spelled_name_would_be(table, size, step):
    rows = [[f"{key}={value}" for key, value in row.items()] for row in table[0]]
    known = sorted({name for row in rows for name in row})[::step]
    slots = build_slots(hash_packed(pack(known))[:, 0])
    found = np.hstack([block for _, block in find_conjunctions(slots, table, size)])
    for template, positions in zip(table.templates, found.tolist(), strict=True):
        key = "|".join(template)
        names = [f"{key}={row[key]}" if key in row else None for row in table[0]]
        assert positions == [known.index(name) if name in known else -1 for name in names]


def test_a_short_column_never_reaches_the_kernel():
    table = Table.from_columns(np.array([0, 3]), {"word": Column.of("ab")})
    with pytest.raises(ValueError, match="has 2 rows of 3"):
        next(find_conjunctions(build_slots(np.empty(0, np.uint64)), table, 10))
