"""What holds for every text, however broken."""

from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

PIECES = [
    *"“”\"‘’'«»„—-,.:?\n\x00🌧",
    *[
        "\r\n",
        "\n\n",
        "Ana",
        "she",
        "said",
        "that",
        "according to",
        "it's",
        "disse",
        "que",
        "segundo",
    ],
    *["The mayor said the bridge is safe", "“We agree,” he said", "“Vai chover”, disse Ana"],
]
NEWS_LIKE = st.builds(
    str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(PIECES), min_size=4, max_size=30)
)
LANGUAGES = pytest.mark.parametrize("language", ["en", "pt"])


@LANGUAGES
@given(texts=st.lists(NEWS_LIKE | st.text(), min_size=1, max_size=4))
@example(texts=["", "“", "“”", "said", "\ud800", '"' * 99])
def test_spans_are_valid_and_disjoint(extractor, language, texts):
    for text, quotations in zip(texts, extractor(language).predict(texts), strict=True):
        for quotation in quotations:
            assert quotation.content
            assert quotation.kind in {"direct", "indirect", "mixed"}
            for role in ("content", "cue", "source"):
                pieces = [text[start:end] for start, end in getattr(quotation, role)]
                assert getattr(quotation, f"{role}_text") == " ".join(pieces)
            spans = sorted(quotation.content + quotation.cue + quotation.source)
            assert all(0 <= start < end <= len(text) for start, end in spans)
            assert are_in_order(spans)
        # Quotations may share a source or a cue, but never content.
        assert are_in_order([span for quotation in quotations for span in quotation.content])


@LANGUAGES
@given(texts=st.lists(NEWS_LIKE, min_size=2, max_size=3))
def test_an_article_does_not_depend_on_its_neighbours(extractor, language, texts):
    predict = extractor(language).predict
    assert list(predict(texts)) == [predict([text])[0] for text in texts]


def are_in_order(spans):
    return all(end <= start for (_, end), (start, _) in pairwise(spans))
