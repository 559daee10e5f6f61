import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote.archive import count_speakers, repeated_quotations
from sklearn_quote.archive._repeats import Contents, find_originals
from sklearn_quote.archive._vocabulary import folded
from sklearn_quote.archive._word_hashes import hash_words
from tests.results import article

WORDS = "We checked all 40 cables twice, and we found nothing that worries the café"


def quoting(*pairs):
    articles = [article(f"{{{name}}} <said> [{words}].") for name, words in pairs]
    return list(zip(*articles, strict=True))


@pytest.mark.parametrize(
    ("name", "words", "is_reprint"),
    [
        (
            "Ann Lee",
            "“we checked ALL 40 cables twice and we found nothing that worries the cafe”",
            True,
        ),
        ("Lee", WORDS.replace("checked", "inspected"), True),
        ("Ann Lee", WORDS.replace("and we", "and") + " today", True),
        ("Tom Reed", WORDS, False),
        ("Ann Lee", WORDS.replace("40", "14"), False),
        ("Ann Lee", WORDS.replace("We checked", "We never checked"), False),
        ("Ann Lee", "We checked all 40 ferries, and nothing was found to be wrong", False),
    ],
)
def test_small_changes_make_no_new_quotation(name, words, is_reprint):
    X, y = quoting(("Ann Lee", WORDS), (name, words))
    assert repeated_quotations(X, y) == [("Ann Lee", WORDS, [0, 1])] * is_reprint
    assert sum(each.quotations for each in count_speakers(X, y, repeats="once")) == 2 - is_reprint
    assert sum(each.quotations for each in count_speakers(X, y)) == 2


def test_a_reprint_counts_once_in_each_group_and_a_short_one_always():
    X, y = quoting(*[("Ann Lee", WORDS)] * 3, *[("Tom Reed", "no comment")] * 2)
    found = count_speakers(X, y, by=list("aabaa"), repeats="once")
    assert [(each.speaker, each.group, each.quotations) for each in found] == [
        ("Tom Reed", "a", 2),
        ("Ann Lee", "a", 1),
        ("Ann Lee", "b", 1),
    ]


def test_the_most_repeated_come_first():
    other = "the ferry will run all night from June"
    X, y = quoting(*[("Ann Lee", WORDS)] * 2, *[("Ann Lee", other)] * 3, ("Ann Lee", "..."))
    assert [each.articles for each in repeated_quotations(X, y)] == [[2, 3, 4], [0, 1]]
    assert [each.content for each in repeated_quotations(X, y, n=1)] == [other]
    assert repeated_quotations([], []) == repeated_quotations(X[-1:], y[-1:]) == []


def test_planted_reprints_are_found_across_chunks(monkeypatch):
    monkeypatch.setattr("sklearn_quote.archive._repeats.CHUNK", 64)
    generator, contents = random.Random(0), Contents()
    vocabulary = [f"w{number}" for number in range(200)]
    originals = [generator.choices(vocabulary, k=generator.randint(10, 30)) for _ in range(300)]
    for words in originals:
        contents.append(" ".join(words))
    for words in originals:
        words[generator.randrange(len(words))] = "changed"
        contents.append(" ".join(words))
    assert find_originals(contents, np.ones(600, dtype=int)).tolist() == [*range(300)] * 2


@given(st.lists(st.text("aAbé1 ,“e\u0301市😀", max_size=12), min_size=1, max_size=5))
def test_words_are_hashed_as_a_regex_finds_them(texts):
    words = [re.findall(r"[a-z0-9]+|市", folded(text)) for text in texts]
    hashes, is_number, offsets = hash_words(texts)
    flat = [word for own in words for word in own]
    assert np.diff(offsets).tolist() == list(map(len, words))
    assert is_number.tolist() == [word[0].isdigit() for word in flat]
    assert len(set(zip(flat, hashes.tolist(), strict=True))) == len(set(flat)) == len(set(hashes))
