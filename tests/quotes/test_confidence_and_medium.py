from dataclasses import replace

import pytest
from sklearn.model_selection import ShuffleSplit

from sklearn_quote import (
    ETLQuoteExtractor,
    Quotation,
    RuleQuoteExtractor,
    load_extractor,
    save_model,
)
from sklearn_quote.quotes._attributions import Attribution, to_quotations
from sklearn_quote.quotes._words import Words
from sklearn_quote.text import load_language
from tests.articles import articles

DIRECT, INDIRECT = "“The road is open,” Ana said.", "Ana said the road is open."


def medium(language, cue):
    end = 1 + len(cue.split())
    words = Words([f"Ana {cue} “hope wins”"], language, None)
    attribution = Attribution(((end, end + 2),), ((1, end),) if cue else ())
    return to_quotations(words, [attribution])[0][0].medium


@pytest.mark.parametrize(
    ("code", "thought", "speech"),
    [
        ("en", ["BELIEVES", "is worried", "knew", "has a belief"], ["said", "voiced hope", ""]),
        ("pt", ["acreditava", "quer", "sente-se", "tem receio"], ["disse", "segundo", ""]),
        ("de", [], ["sagte", ""]),
    ],
)
def test_the_cue_decides_the_medium(code, thought, speech):
    found = [medium(load_language(code), cue) for cue in thought + speech]
    assert found == ["thought"] * len(thought) + ["speech"] * len(speech)


def test_a_model_saved_without_words_of_thought_still_finds_thoughts():
    assert medium(replace(load_language("en"), thought_verbs=()), "hopes") == "thought"


@pytest.fixture
def rules():
    """Rules that were right on three direct quotations, and wrong on an indirect one."""
    gold = [Quotation([[0, 19]], source=[[20, 23]])]
    return RuleQuoteExtractor().fit([DIRECT] * 3 + [INDIRECT], [gold] * 3 + [[]])


def test_confidence_is_the_smoothed_share_of_the_group(rules, tmp_path):
    save_model(rules, tmp_path / "rules.model")
    [direct], [indirect] = load_extractor(tmp_path / "rules.model").predict([DIRECT, INDIRECT])
    assert (direct.confidence, indirect.confidence) == pytest.approx((13 / 15, 4 / 9))


def test_the_threshold_needs_no_refit_and_keeps_its_own_value(rules):
    [[quotation]] = rules.predict([DIRECT])
    rules.set_params(min_confidence=quotation.confidence)
    assert rules.predict([DIRECT, INDIRECT]).tolist() == [[quotation], []]


def test_rules_without_labels_have_no_confidence(rules):
    for extractor in (RuleQuoteExtractor(), rules.fit([DIRECT])):
        assert extractor.predict([DIRECT])[0][0].confidence is None
        with pytest.raises(ValueError, match="needs confidences"):
            extractor.set_params(min_confidence=0.5).predict(["Rain fell."])


@pytest.mark.parametrize("value", [-0.1, 80, "0.5", None, float("nan")])
def test_a_bad_threshold_is_refused(rules, value):
    with pytest.raises(ValueError, match="min_confidence must be a number from 0 to 1"):
        rules.set_params(min_confidence=value).predict([DIRECT])


def test_etl_is_rated_on_the_held_out_articles():
    X, y = articles([4] * 8)
    assert min(ETLQuoteExtractor().fit(X, y).confidences_.values()) > 0.8
    _, held_out = next(ShuffleSplit(test_size=0.25, random_state=0).split(X))
    for number in held_out:
        y[number] = []
    assert max(ETLQuoteExtractor(min_confidence=1).fit(X, y).confidences_.values()) < 0.2
    assert ETLQuoteExtractor().fit(X[1:2], y[1:2]).confidences_ is None
