import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from sklearn_quote._core.table import Column, Table
from sklearn_quote._core.table.hashing import (
    BASE,
    build_slots,
    factorize,
    find,
    hash_packed,
    pack,
    unpack,
)

strings = st.text(st.characters() | st.sampled_from("|=\0ÿ\ud800"), max_size=12)
key_lists = st.lists(st.integers(0, 5) | st.integers(0, 2**64 - 1), max_size=30)


def slow_key(name):
    key = 0
    for byte in name.encode("utf-8", "surrogatepass"):
        key = (key * int(BASE) + byte + 1) % 2**64
    return key


@given(st.lists(strings))
def test_packed_strings_come_back_and_hash_as_a_polynomial(names):
    assert unpack(pack(names)) == names
    assert hash_packed(pack(names))[:, 0].tolist() == [slow_key(name) for name in names]


@given(st.lists(st.tuples(strings, strings), max_size=6), st.lists(strings, min_size=1, max_size=3))
def test_a_conjunction_has_the_key_of_its_spelled_name(rows, template):
    offsets = np.array([0, len(rows)])
    first, second = Column.of(a for a, _ in rows), Column.of(b for _, b in rows)
    shifted = second.at(np.arange(len(rows)) - 1)
    table = Table.from_columns(offsets, dict(zip(template, [first, shifted, second], strict=False)))
    values = zip(*(table.column(name).tolist() for name in template), strict=True)
    names = ["|".join(template) + "=" + "|".join(row) for row in values]
    assert table.keys(tuple(template)).tolist() == [slow_key(name) for name in names]


@given(key_lists)
@example([number * 7919 % 9001 for number in range(20_000)])  # outgrows the table twice
def test_factorize_numbers_keys_as_they_appear(keys):
    numbers, first_rows = {}, {}
    for row, key in enumerate(keys):
        numbers.setdefault(key, len(numbers))
        first_rows.setdefault(key, row)
    codes, first = factorize(np.array(keys, dtype=np.uint64))
    assert codes.tolist() == [numbers[key] for key in keys]
    assert first.tolist() == list(first_rows.values())


@given(key_lists, key_lists)
def test_find_equals_a_search_of_the_list(known, others):
    known = list(dict.fromkeys(known))
    slots = build_slots(np.array(known, dtype=np.uint64))
    found = find(slots, np.array(others + known, dtype=np.uint64))
    assert found.tolist() == [known.index(key) if key in known else -1 for key in others + known]
