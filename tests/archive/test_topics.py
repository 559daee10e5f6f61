from random import Random

import pytest

from sklearn_quote import Quotation
from sklearn_quote.report import Topic, quoted_by_topic

pytestmark = pytest.mark.filterwarnings("error")


def said_by(*speakers):
    return [Quotation([[0, 1]], speaker=speaker) for speaker in speakers]


def test_speakers_are_counted_within_their_topic():
    X = ["Taxes rose.", "The bridge, she said, has cables.", "He said the bridge has cables."]
    y = [said_by("Ana"), said_by("Ana", "Rui", None), said_by("Rui")]
    bridge, taxes = quoted_by_topic(X, y, n_topics=2)
    assert bridge == Topic(["bridge", "cables"], [1, 2], 4, {"Rui": 2, "Ana": 1})
    assert list(bridge.speakers) == ["Rui", "Ana"]
    assert taxes == Topic(["rose", "taxes"], [0], 1, {"Ana": 1})


def test_each_article_loses_the_common_words_of_its_language():
    X = ["Ela disse que não há ponte.", "They didn't say that the bridge was there."]
    assert [topic.terms for topic in quoted_by_topic(X, [[], []])] == [["ponte"], ["bridge"]]


LONG = " ".join(f"w{first}{second}" for first in "bcdfghjklmnp" for second in "bcdfghjklmnp")


@pytest.mark.parametrize(
    ("X", "groups"),
    [
        ([], []),
        (["", "he said 12"], [[0, 1]]),
        (["bridge"], [[0]]),
        (["", "bridge", "taxes", "taxes"], [[2, 3], [1], [0]]),
        (["a new bridge"] * 20, [list(range(20))]),
        ([LONG] * 110, [list(range(110))]),
    ],
)
def test_few_empty_or_identical_articles(X, groups):
    assert [topic.articles for topic in quoted_by_topic(X, [[]] * len(X))] == groups


def test_planted_topics_are_found_among_many_articles():
    random, words = Random(0), LONG.split()
    X = [" ".join(random.sample(words[number % 3 :: 3], 15)) for number in range(120)]
    topics = quoted_by_topic(X, [[]] * 120, n_topics=3)
    assert [topic.articles for topic in topics] == [list(range(n, 120, 3)) for n in range(3)]
    assert quoted_by_topic(X, [[]] * 120) == quoted_by_topic(X, [[]] * 120)


@pytest.mark.parametrize("option", [{"n_topics": 0}, {"n_terms": 1.5}])
def test_bad_counts_are_refused(option):
    with pytest.raises(ValueError, match="whole number from 1 up"):
        quoted_by_topic(["bridge"], [[]], **option)
