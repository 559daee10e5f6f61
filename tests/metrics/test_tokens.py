import numpy as np
import pytest

from sklearn_quote.metrics import token_accuracy


def test_tokens_count_by_their_samples_weight():
    gold, predicted = [["a", "b", "c"], [], ["a"]], [["a", "b", "x"], [], ["x"]]
    assert token_accuracy(gold, predicted) == 2 / 4
    assert token_accuracy(gold, predicted, sample_weight=[1, 9, 5]) == 2 / 8


def test_rectangular_and_empty_labels():
    assert token_accuracy(np.array([[1, 2], [3, 4]]), [[1, 2], [3, 0]]) == 3 / 4
    assert token_accuracy([[]], [[]]) == 0


@pytest.mark.parametrize("predicted", [[["a"]], [["a"], ["b", "c"]], [["a"], "b"]])
def test_a_mismatch_names_the_sample(predicted):
    with pytest.raises(ValueError, match="sample 1"):
        token_accuracy([["a"], ["b"]], predicted)
