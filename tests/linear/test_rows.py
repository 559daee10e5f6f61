import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sklearn_quote._core.samples import offsets_of, split
from sklearn_quote.linear._rows import add_template_scores, blank_weights, gather_rows, score_rows

N_ITEMS, N_FEATURES = 4, 5


def integers(low, high, shape, dtype=np.int32):
    return arrays(dtype, shape, elements=st.integers(low, high), fill=st.nothing())


@st.composite
def gathered(draw):
    """Draw the kernel's rows, and the same as lists of (feature, value)."""
    items = draw(st.lists(st.lists(st.integers(0, N_ITEMS - 1), max_size=4), max_size=4))
    features = draw(integers(-1, N_FEATURES - 1, N_ITEMS))
    values = draw(integers(1, 1, N_ITEMS, np.float32) | integers(-2, 2, N_ITEMS, np.float32))
    made = draw(integers(-1, N_FEATURES - 1, (draw(st.integers(0, 2)), len(items))))
    codes = np.array([code for row in items for code in row], dtype=np.int32)
    rows = gather_rows(offsets_of(list(map(len, items))), codes, features, values, made)
    pairs = [
        [(features[code], values[code]) for code in row] + [(each, 1) for each in made[:, number]]
        for number, row in enumerate(items)
    ]
    return rows, [[pair for pair in row if pair[0] >= 0] for row in pairs]


@given(gathered())
def test_gather_rows_joins_items_and_templates(drawn):
    rows, expected = drawn
    values = rows.values if len(rows.values) else np.ones(len(rows.features))
    assert split(list(zip(rows.features, values, strict=True)), rows.offsets) == expected


@given(gathered(), integers(0, 3, N_FEATURES), st.sampled_from([1, 2, 8, 9, 24, 25, 50]), st.data())
def test_score_rows_sums_the_weights_of_a_rows_features(drawn, slots, n_labels, data):
    rows, pairs = drawn
    weights = blank_weights(3, n_labels)
    weights[1:4] = data.draw(integers(-3, 3, (3, n_labels)))
    start = data.draw(st.integers(0, len(pairs)))
    end = data.draw(st.integers(start, len(pairs)))
    expected = np.zeros((len(pairs), n_labels))
    for number, row in enumerate(pairs):
        for feature, value in row:
            expected[number] += value * weights[slots[feature]]
    assert score_rows(rows, start, end, slots, weights).tolist() == expected[start:end].tolist()


@given(integers(-1, N_FEATURES - 1, (3, 4)), integers(-3, 3, N_FEATURES, np.float32))
def test_add_template_scores_sums_the_weights_of_one_class(by_template, own):
    weights, scores = blank_weights(N_FEATURES, 1).ravel(), np.ones(4, dtype=np.float32)
    weights[1 : N_FEATURES + 1] = own
    add_template_scores(by_template, weights, scores)
    assert scores.tolist() == [1 + sum(own[f] for f in row if f >= 0) for row in by_template.T]
