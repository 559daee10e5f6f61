import textwrap
import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote.text import analyse, any_language, load_language

EN, PT = load_language("en"), load_language("pt")


def runs(document, offsets):
    return [
        document.text[document.starts[first] : document.ends[end - 1]]
        for first, end in pairwise(offsets)
    ]


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        (EN, "I can’t, won‘t; Ann's DON'T", "I ca n't , wo n't ; Ann 's DO N'T"),
        (EN, "O’Neil shouldn't've", "O'Neil should n't 've"),
        (EN, "Mr. Li's U.S.-led $1,400.5 bid.", "Mr. Li 's U.S.-led $ 1,400.5 bid ."),
        (EN, "No. 1 said no.", "No. 1 said no ."),
        (EN, "(https://a.example/b?c=1), @ann_b.", "( https://a.example/b?c=1 ) , @ann_b ."),
        (EN, "so--well - a well-off man…", "so — well — a well-off man …"),
        (EN, "\ufeffco\u00adop\u00a0and\u200b so", "coop and so"),
        (PT, "O sr. Sá disse-lhe do R$ 1.400,50.", "O sr. Sá disse-lhe do R$ 1.400,50 ."),
        (PT, unicodedata.normalize("NFD", "Ação é pág. três"), "Ação é pág. três"),
    ],
)
def test_tokens(language, text, tokens):
    assert analyse(text, language).tokens == tokens.split()


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        (EN, ["“Why?” he asked.", "“Why?” Ann asked.", "“Why?”", "He said nothing."]),
        (EN, ["“It is late.", "We must go.”", "They went.", "(Both did.)", "Really?!", "Yes."]),
        (EN, ["Gov. J. A. Poe met the U.S. Senate.", "He left the U.S.", "The rest stayed."]),
        (EN, ["It was ... odd.", "It ended in 2019.", "20 left."]),
        (PT, ["— Vamos! — disse o dr. Sá.", "— Agora."]),
    ],
)
def test_sentences(language, sentences):
    document = analyse(" ".join(sentences), language)
    assert runs(document, document.sentences) == sentences


PARAGRAPHS = [
    "Council shuts pool",
    "The council shut the town's only pool on Monday, after engineers from Northern Water found "
    "cracks in the deep end. Repairs may take a year.",
    "“We had no choice at all,” said Ann Reed, who chairs the committee for parks. “It leaks.”",
    "Swimmers plan a protest.",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ["\n", "\n\n"])
@pytest.mark.parametrize("width", [40, 60, 72, 1000])
def test_paragraphs_survive_wrapping_and_any_line_end(line_end, separator, width):
    text = separator.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    document = analyse(text.replace("\n", line_end), EN)
    assert [" ".join(run.split()) for run in runs(document, document.paragraphs)] == PARAGRAPHS


PIECES = [*"“”\"‘’'«»„—-.,:?(\n\n\r    \0\ud800\u0301\u00ad", "a", "As", "disse", "n't", "9", "``"]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(),
    st.sampled_from(["en", "pt", "xx"]),
)
def test_any_text_gives_a_consistent_document(text, code):
    document = analyse(text, load_language(code))
    n_tokens = len(document.tokens)
    assert all(document.tokens)
    assert len(document.starts) == len(document.ends) == n_tokens
    assert (document.starts < document.ends).all()
    assert (document.ends[:-1] <= document.starts[1:]).all()
    kept = "".join(runs(document, range(n_tokens + 1)))
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))
    for offsets in (document.sentences, document.paragraphs):
        assert (offsets.dtype, offsets[0], offsets[-1]) == (np.int64, 0, n_tokens)
        assert (np.diff(offsets) > 0).all()
    assert set(document.paragraphs) <= set(document.sentences)

    firsts, ends = document.quoted.T
    assert (firsts < ends).all()
    assert (ends[:-1] <= firsts[1:]).all()
    paragraph_ends = document.paragraphs[document.paragraphs.searchsorted(firsts, side="right")]
    assert (ends <= paragraph_ends).all()
    assert (ends == paragraph_ends)[document.continues].all()
    assert set(ends[document.continues]) <= set(firsts)
    assert all(document.tokens[first] == "“" for first in firsts[document.dashed])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("下雨了。市长说：“桥很安全。”他走了。", "“桥很安全。”"),
        ("雨だ。「橋は安全だ」と市長は言った。彼は去った。", "「橋は安全だ」"),
        ("बारिश हुई। महापौर ने कहा, “पुल सुरक्षित है।” वह चले गए।", "“पुल सुरक्षित है।”"),
    ],
)
def test_other_scripts_have_sentences_and_marks_too(text, said):
    document = analyse(text, any_language())
    [(first, end)] = document.quoted
    assert text[document.starts[first] : document.ends[end - 1]] == said
    assert (len(document.sentences) - 1, document.text) == (3, text)


def test_each_letter_of_a_script_with_no_spaces_is_a_token():
    tokens = analyse("见www.example.com他说Lee来", any_language()).tokens
    assert tokens == ["见", "www.example.com", "他", "说", "Lee", "来"]
