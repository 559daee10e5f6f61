import pytest

from sklearn_quote import Quotation
from sklearn_quote.metrics import calibration_error, speaker_accuracy

TEXT = "Ana said it rains."
CONTENT, SOURCE = [[9, 17]], [[0, 3]]


def error(*guesses, **options):
    """Score an article per pair of a confidence and whether the source is right."""
    gold = [[Quotation(CONTENT, source=SOURCE)]] * len(guesses)
    predicted = [
        [Quotation(CONTENT, source=SOURCE if is_right else [], confidence=confidence)]
        for confidence, is_right in guesses
    ]
    return calibration_error([TEXT] * len(guesses), gold, predicted, **options)


def test_gaps_cancel_within_a_bin_and_not_between_bins():
    guesses = [(0.75, True)] * 3 + [(0.75, False)]
    assert error(*guesses) == 0
    assert error(*guesses, (0.25, True), (0.95, False)) == pytest.approx((0.75 + 0.95) / 6)
    assert error((0.25, True), (0.95, False), n_bins=1) == pytest.approx(0.1)


def test_the_edges_of_the_bins():
    assert error((1.0, False), (0.9, True)) == pytest.approx(0.45)
    assert error((0.3, True), (0.29, False)) == pytest.approx((0.7 + 0.29) / 2)
    assert error((0.0, False)) == error() == 0


def test_a_gold_quotation_is_matched_once():
    twice = [[Quotation(CONTENT, confidence=1.0)] * 2]
    assert calibration_error([TEXT], [[Quotation(CONTENT)]], twice) == 0.5


@pytest.mark.parametrize("confidence", [None, 1.5, float("nan")])
def test_a_bad_confidence_is_refused(confidence):
    with pytest.raises(ValueError, match="needs a confidence"):
        error((confidence, True))


@pytest.mark.parametrize("n_bins", [0, 2.5])
def test_a_bad_number_of_bins_is_refused(n_bins):
    with pytest.raises(ValueError, match="n_bins"):
        error((0.5, True), n_bins=n_bins)


def test_speakers_count_where_the_content_is_right_and_the_gold_names_one():
    cases = [
        ("Ana Reis", CONTENT, "ANA  Reis"),
        ("Ana Reis", CONTENT, "Ana"),
        ("Ana Reis", CONTENT, None),
        ("Ana Reis", [[12, 17]], "Ana Reis"),
        (None, CONTENT, "Ana"),
    ]
    gold = [[Quotation(CONTENT, source=SOURCE, speaker=name)] for name, _, _ in cases]
    predicted = [[Quotation(content, speaker=name)] for _, content, name in cases]
    assert speaker_accuracy([TEXT] * 5, gold, predicted) == 1 / 3
    assert speaker_accuracy([TEXT] * 2, gold[3:], predicted[3:]) == 0


def test_a_speakers_confidence_counts_where_the_content_is_right():
    gold = [[Quotation(CONTENT, speaker="Ana")]] * 4
    predicted = [
        [Quotation(CONTENT, speaker="ANA", speaker_confidence=0.9)],
        [Quotation(CONTENT, speaker="Rui", speaker_confidence=0.9)],
        [Quotation(CONTENT)],
        [Quotation(SOURCE, speaker="Rui", speaker_confidence=0.9)],
    ]
    found = calibration_error([TEXT] * 4, gold, predicted, of="speaker_confidence")
    assert found == pytest.approx(0.4)
    with pytest.raises(ValueError, match="of must be"):
        calibration_error([TEXT] * 4, gold, predicted, of="speaker")
