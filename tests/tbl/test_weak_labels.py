import pytest

from sklearn_quote import MostFrequentLabel, TokenFeatures
from sklearn_quote.tbl import Rule, weak_labels

X = [
    [{"word": w} for w in text.split()] for text in ["Dr. Ana Reis left", "ask the Dr.", "Rui", ""]
]
RULES = [
    "word[-1]=Dr. shape[0]=Xx -> label[0]=B-PER",
    "label[-1]=B-PER shape[0]=Xx -> label[0]=I-PER",
]
NAMED = ["O", "B-PER", "I-PER", "O"]


@pytest.mark.parametrize("samples", [X, TokenFeatures().transform(X)])
@pytest.mark.parametrize("rules", [RULES, "\r\n# why\r\n".join(RULES), [*map(Rule.parse, RULES)]])
def test_rules_apply_in_order_within_each_sample(samples, rules):
    assert weak_labels(samples, rules).tolist() == [NAMED, ["O"] * 3, ["O"], []]


def test_untouched_samples_can_be_left_unlabelled():
    assert weak_labels(X, RULES, abstain=True).tolist() == [NAMED, None, None, None]


def test_rules_correct_a_tagger():
    tagger = MostFrequentLabel().fit(X[1:3], [["O"] * 3, ["B-PER"]])
    assert weak_labels(X, RULES, start=tagger).tolist() == [NAMED, ["O"] * 3, ["B-PER"], []]


def test_numbers_stay_numbers_under_any_target():
    labels = weak_labels(X, "lower[0]=ana -> name[0]=1", start=0, target="name")
    assert labels[0] == [0, 1, 0, 0]


def test_a_given_shape_column_is_kept():
    assert weak_labels([[{"word": "a", "shape": "o"}]], "shape[0]=o -> label[0]=X")[0] == ["X"]


def test_no_samples_or_no_rules():
    assert weak_labels([], RULES).tolist() == []
    assert weak_labels(X[2:], []).tolist() == [["O"], []]


@pytest.mark.parametrize(
    ("rules", "start", "message"),
    [
        ("pos[0]=N -> label[0]=X", "O", "names the column 'pos'"),
        ("word[0]=a -> pos[0]=X", "O", "must set 'label'"),
        ("\nword[0]=a", "O", "line 2: malformed rule"),
        (RULES, None, "start must be"),
        (RULES, 0, "all strings or all whole numbers"),
    ],
)
def test_mistakes_are_named(rules, start, message):
    with pytest.raises(ValueError, match=message):
        weak_labels(X, rules, start=start)
