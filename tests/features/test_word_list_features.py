import pytest

from sklearn_quote import WordListFeatures


def test_words_and_phrases_match_in_any_case_within_a_sample():
    lists = {"town": ["New  York", "STRASSE"], "adjective": {"new"}, "empty": [""]}
    X = [["new", "york", "Straße", "new"], ["York"]]
    flags = [[set(token) - {"word"} for token in x] for x in WordListFeatures(lists).transform(X)]
    assert flags == [[{"town", "adjective"}, {"town"}, {"town"}, {"adjective"}], [set()]]


@pytest.mark.parametrize("word_lists", [["said"], {"verbs": "said"}])
def test_lists_of_another_shape_are_refused(word_lists):
    with pytest.raises(ValueError, match="word_lists"):
        WordListFeatures(word_lists).fit([["said"]])
