import pytest

from sklearn_quote import load_extractor
from sklearn_quote._core.quotation import MAX_CHARACTERS
from sklearn_quote.linear import _model
from sklearn_quote.quotes.stages.pointers import _proposer
from tests.articles import articles


def test_an_article_past_the_limit_is_refused():
    with pytest.raises(ValueError, match=r"sample 1: .*limit"):
        load_extractor("en").predict(["Short.", "a" * (MAX_CHARACTERS + 1)])


def test_working_a_part_at_a_time_changes_nothing(monkeypatch):
    extractor, (X, _) = load_extractor("en"), articles([4, 3])
    whole = extractor.predict(X).tolist()
    monkeypatch.setattr(_proposer, "CUES_AT_ONCE", 2)
    monkeypatch.setattr(_model, "ROWS_PER_BLOCK", 7)
    assert all(whole)
    assert extractor.predict(X).tolist() == whole


def test_a_sentence_of_speech_verbs_gets_few_cues_and_takes_none_from_the_next():
    text = "said told added claimed " * 75 + ". Ann Lee said the bridge is safe."
    [candidates] = load_extractor("en").candidates([text])
    cues = {each.cue for each in candidates if each.source_text != "Ann Lee"}
    assert 0 < len(cues) <= _proposer.CUES_PER_SENTENCE + 300 // _proposer.WORDS_PER_CUE + 1
    assert "the bridge is safe" in [each.content_text for each in candidates]
