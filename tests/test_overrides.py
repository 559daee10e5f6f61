from copy import deepcopy
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from sklearn_quote import ETLTagger, MostFrequentLabel
from sklearn_quote._core.overrides import override, same_settings

pytestmark = pytest.mark.filterwarnings("error")


class Plain:
    def method(self):
        pass


class Named:
    def __init__(self, name):
        self.name, self.itself = name, self


DIFFERENT = [
    None,
    0,
    0.5,
    float("nan"),
    np.int64(3),
    "a",
    [],
    [3, 3],
    (3, 3),
    [3, [3]],
    {"a": np.arange(2)},
    {"a": np.arange(3)},
    {"b": np.arange(2)},
    np.array([3, 3]),
    np.array([[3, 3]]),
    np.array([np.nan]),
    pd.Series([1, 2]),
    len,
    lambda: 1,
    lambda: 1,
    np.add,
    np.subtract,
    Plain,
    MostFrequentLabel,
    Plain(),
    Named("a"),
    Named("b"),
    partial(max, 1),
    partial(max, 2),
    np.random.RandomState(0),
    MostFrequentLabel(),
    MostFrequentLabel("pos"),
    ETLTagger(tree=DecisionTreeClassifier(max_depth=2)),
    ETLTagger(tree=DecisionTreeClassifier(max_depth=3)),
    make_pipeline(MostFrequentLabel()),
    make_pipeline(MostFrequentLabel("pos")),
]


def test_a_value_is_the_same_as_its_copy_and_as_no_other():
    for i, a in enumerate(DIFFERENT):
        for j, b in enumerate(DIFFERENT):
            assert same_settings(a, deepcopy(b)) is (i == j), (a, b)


def test_numbers_compare_by_value_and_functions_by_identity():
    assert same_settings(1, 1.0)
    assert same_settings(np.float64(0.5), 0.5)
    plain = Plain()
    assert same_settings(plain.method, plain.method)


def test_each_value_that_the_user_set_is_named_and_left_in_place():
    part = ETLTagger(window=1, max_size=2, min_score=7)
    with pytest.warns(UserWarning, match="is ignored") as caught:
        result = override(part, "etl", "set it outside", window=5, max_size=4, target="tag")
    assert [str(warning.message) for warning in caught] == [
        "etl__window is ignored: set it outside",
        "etl__max_size is ignored: set it outside",
    ]
    assert same_settings(result, ETLTagger(window=5, max_size=4, target="tag", min_score=7))
    assert (part.window, part.max_size, part.target) == (1, 2, "label")


def test_the_default_and_the_new_value_give_no_warning():
    part = ETLTagger(baseline=MostFrequentLabel("pos"))
    assert override(part, "etl", "", window=5, baseline=MostFrequentLabel("pos")).window == 5
