import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote import TokenFeatures
from sklearn_quote.features._token_features import shape_of

SENTENCE = [{"word": "Ana", "pos": "N", "size": 3}, {"word": "spoke", "pos": "V", "size": 5}]


@given(st.lists(st.lists(st.text("aBÇ1-", max_size=4), max_size=4), max_size=3), st.integers(0, 3))
def test_features_equal_those_written_token_by_token(X, window):
    table = TokenFeatures(window=window, affixes=2, ngrams=False).transform(X)
    for words, tokens in zip(X, table, strict=True):
        for place, (word, token) in enumerate(zip(words, tokens, strict=True)):
            lower = word.lower()
            expected = {"word": word, "lower": lower, "shape": shape_of(word)}
            expected |= {"prefix1": lower[:1], "prefix2": lower[:2]}
            expected |= {"suffix1": lower[-1:], "suffix2": lower[-2:]}
            for offset in {*range(-window, window + 1)} - {0}:
                inside = 0 <= place + offset < len(words)
                other = words[place + offset] if inside else ""
                near = {"lower": other.lower(), "shape": shape_of(other)}
                if abs(offset) == 1:
                    near["suffix2"] = other.lower()[-2:]
                expected |= {f"{k}[{offset}]": v if inside else "<none>" for k, v in near.items()}
            assert token == expected


@pytest.mark.parametrize(
    ("word", "shape"),
    [("Évora", "Xx"), ("the", "x"), ("UN", "X"), ("McKay", "XxXx"), ("3,500", "d,d"), ("", "")],
)
def test_shapes(word, shape):
    assert shape_of(word) == shape


def test_string_columns_get_windows_and_ngrams_and_numbers_pass_through():
    token = TokenFeatures().transform([SENTENCE])[0][0]
    assert (token["pos[1]"], token["pos|pos[1]"], token["lower|pos"]) == ("V", "N|V", "ana|N")
    assert token["size"] == 3
    assert "size[1]" not in token


def test_columns_can_be_chosen():
    token = TokenFeatures(columns=["size"]).transform([SENTENCE])[0][0]
    assert (token["size[1]"], token["pos"]) == ("5", "N")
    assert "pos[1]" not in token


@pytest.mark.parametrize("columns", [None, ["list"]])
def test_once_fitted_a_samples_features_do_not_depend_on_its_batch(columns):
    X = [[{"word": "Porto", "list": "city"}], [{"word": "rain"}]]
    features = TokenFeatures(columns=columns).fit(X)
    assert features.transform(X[1:])[0] == features.transform(X)[1]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"word": "form"}, "sample 0: part 0 has no 'form'"),
        ({"columns": ["lemma"]}, "no column 'lemma'"),
        ({"columns": "pos"}, "columns must be a list"),
        ({"window": -1}, "window must"),
        ({"affixes": 1.5}, "affixes must"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        TokenFeatures(**parameters).fit_transform([SENTENCE])
