import pickle
import random
import runpy
from dataclasses import asdict, replace

import pytest
from sklearn.base import BaseEstimator
from sklearn.model_selection import cross_val_score

from sklearn_quote import Quotation
from sklearn_quote.metrics import (
    quotation_f1,
    quotation_precision,
    quotation_recall,
    quotation_scorer,
    quotation_scores,
)

TEXT = "The mayor said “it is safe” and that work goes on."
DIRECT = Quotation([[15, 27]], [[10, 14]], [[0, 9]])
INDIRECT = Quotation([[32, 49]], [[10, 14]], [[0, 9]])


@pytest.mark.parametrize(
    ("change", "whole", "content"),
    [
        ({"content": [[16, 18], [19, 24]]}, 1, 1),
        ({"source": [[4, 14]], "cue": []}, 1, 1),
        ({"source": []}, 0, 1),
        ({"source": [[37, 41]]}, 0, 1),
        ({"content": [[15, 31]]}, 0, 0),
    ],
)
def test_what_counts_as_a_match(change, whole, content):
    scores = quotation_scores([TEXT], [[DIRECT]], [[replace(DIRECT, **change)]])
    assert (scores["whole"].f1, scores["content"].f1) == (whole, content)


def test_a_gold_quotation_is_matched_once():
    case = [TEXT], [[DIRECT, INDIRECT]], [[DIRECT] * 3]
    assert quotation_precision(*case) == 1 / 3
    assert quotation_recall(*case) == 1 / 2
    assert quotation_f1(*case) == 2 / 5
    assert quotation_recall(*case, measure="direct") == 1
    assert quotation_scores(*case)["content_words"] == (1, 3 / 7, 6 / 10, 7)


def test_a_weight_acts_as_repetition():
    weighted = quotation_scores([TEXT] * 2, [[DIRECT], [INDIRECT]], [[DIRECT]] * 2, [2, 1])
    assert weighted == quotation_scores(
        [TEXT] * 3, [[DIRECT], [DIRECT], [INDIRECT]], [[DIRECT]] * 3
    )


def test_nothing_to_count_scores_zero():
    assert set(quotation_scores([], [], []).values()) == {(0, 0, 0, 0)}


@pytest.mark.parametrize("predicted", [[[]], [[], [Quotation([[0, 99]])]], [[], ["text"]]])
def test_bad_input_names_the_sample(predicted):
    with pytest.raises(ValueError, match="sample 1"):
        quotation_f1([TEXT] * 2, [[], []], predicted)


def test_unknown_names_list_the_known_ones():
    with pytest.raises(ValueError, match="whole, content, direct"):
        quotation_f1([], [], [], measure="exact")
    with pytest.raises(ValueError, match="precision, recall, f1"):
        quotation_scorer("accuracy")


class AlwaysDirect(BaseEstimator):
    def fit(self, X, y):
        return self

    def predict(self, X):
        return [[DIRECT] for _ in X]


def test_a_scorer_pickles_and_serves_cross_validation():
    scorer = pickle.loads(pickle.dumps(quotation_scorer("recall", "content")))
    y = [[DIRECT], [DIRECT, INDIRECT], [INDIRECT]]
    scores = cross_val_score(AlwaysDirect(), [TEXT] * 3, y, cv=3, scoring=scorer)
    assert scores.tolist() == [1, 0.5, 0]


def random_article(rng):
    """A short text thick with marks, and two labellings that often share a content."""
    text = "".join(rng.choices(["a ", "é", " b", "_1", *' ,\n"“”„«»'], k=rng.randrange(20)))

    def spans(most):
        return [sorted(rng.choices(range(len(text) + 1), k=2)) for _ in range(rng.randint(0, most))]

    contents = [spans(2) for _ in range(3)]
    gold, predicted = (
        [Quotation(rng.choice(contents), spans(1), spans(1)) for _ in range(rng.randrange(5))]
        for _ in range(2)
    )
    return text, gold, predicted


def test_agreement_with_the_reference_scorer(shared):
    reference = runpy.run_path(str(shared / "tools" / "score.py"))
    rng = random.Random(0)
    for _ in range(300):
        X, gold, predicted = zip(*(random_article(rng) for _ in range(4)), strict=True)
        gold, predicted = (
            [
                [replace(q, speaker=rng.choice([None, "Ana Sá", "ANA  SÁ", "Sá"])) for q in own]
                for own in y
            ]
            for y in (gold, predicted)
        )
        documents = [
            {n: {"text": X[n], "quotations": list(map(asdict, y[n]))} for n in range(len(X))}
            for y in (gold, predicted)
        ]
        expected = reference["score"](*documents)
        # The reference passes over quotations with no word in all its measures but this one.
        for document in (each for side in documents for each in side.values()):
            words = reference["word_lookup"](document["text"])
            document["quotations"] = [q for q in document["quotations"] if words(q["content"])]
        expected["named"] = reference["score_named"](*documents)
        scores = quotation_scores(X, gold, predicted)
        assert list(scores) == list(expected)
        for measure, (*shares, support) in scores.items():
            assert [*(100 * share for share in shares), support] == pytest.approx(expected[measure])
