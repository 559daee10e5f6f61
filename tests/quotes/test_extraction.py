"""What the ready extractors find in plain sentences."""

import pytest

# Language, text, pieces of content, cue, source and kind.
CASES = {
    "en-direct": (
        "en",
        "“We will rebuild the pier,” Ana Reis said.",
        ["“We will rebuild the pier,”"],
        "said",
        "Ana Reis",
        "direct",
    ),
    "en-indirect": (
        "en",
        "The mayor said the bridge is safe.",
        ["the bridge is safe"],
        "said",
        "The mayor",
        "indirect",
    ),
    "en-mixed": (
        "en",
        "The mayor said the plan was “a total disaster” for the town.",
        ["the plan was “a total disaster” for the town"],
        "said",
        "The mayor",
        "mixed",
    ),
    "en-interrupted": (
        "en",
        "“The ferry,” the captain said, “needs a new engine.”",
        ["“The ferry,”", "“needs a new engine.”"],
        "said",
        "the captain",
        "direct",
    ),
    "pt-direct": (
        "pt",
        "“As obras acabam em maio”, disse a prefeita.",
        ["“As obras acabam em maio”"],
        "disse",
        "a prefeita",
        "direct",
    ),
    "pt-indirect": (
        "pt",
        "O ministro disse que a ponte é segura.",
        ["que a ponte é segura"],
        "disse",
        "O ministro",
        "indirect",
    ),
    "pt-mixed": (
        "pt",
        "O ministro disse que o plano é “um desastre total” para a cidade.",
        ["que o plano é “um desastre total” para a cidade"],
        "disse",
        "O ministro",
        "mixed",
    ),
    "pt-interrupted": (
        "pt",
        "“A balsa”, disse o capitão, “precisa de um motor novo”.",
        ["“A balsa”", "“precisa de um motor novo”"],
        "disse",
        "o capitão",
        "direct",
    ),
}
# An offset in bytes or UTF-16 units, or after normalisation, would drift over the second.
PREAMBLES = ["", "\ufeffCafe\u0301 🌧  Lisboa.\r\n\r\n"]
MARKS = ['""', "«»", "„“", "‘’", "''", '“"', ("``", "''")]
MARKED = {
    "en": "<We will fix the pier,> Ana Reis said.\n\nThe mayor said it was <a bad idea> for now.",
    "pt": "<As obras acabam em maio>, diz Ana.\n\nO ministro disse que é <um erro grave> esperar.",
}


def spans(text, *pieces):
    return tuple((text.index(piece), text.index(piece) + len(piece)) for piece in pieces)


@pytest.mark.parametrize("preamble", PREAMBLES, ids=["alone", "after-unicode"])
@pytest.mark.parametrize("case", CASES)
def test_offsets_texts_and_kind_are_exact(extractor, case, preamble):
    language, sentence, content, cue, source, kind = CASES[case]
    text = preamble + sentence
    [[found]] = extractor(language).predict([text])
    assert (found.content_text, found.cue_text, found.source_text) == (
        " ".join(content),
        cue,
        source,
    )
    assert found.content == spans(text, *content)
    assert (found.cue, found.source) == (spans(text, cue), spans(text, source))
    assert found.kind == kind


@pytest.mark.parametrize(
    ("language", "text"),
    [("en", "Rain fell all week."), ("pt", "Choveu a semana toda."), ("en", ""), ("pt", " \n")],
)
def test_text_without_speech_has_no_quotation(extractor, language, text):
    assert list(extractor(language).predict([text])) == [[]]


@pytest.mark.parametrize("language", MARKED)
@pytest.mark.parametrize("marks", MARKS, ids="".join)
def test_the_style_of_mark_changes_nothing(extractor, language, marks):
    def read(opening, closing):
        text = MARKED[language].replace("<", opening).replace(">", closing)
        bare = str.maketrans("", "", opening + closing)
        [found] = extractor(language).predict([text])
        return [(q.content_text.translate(bare), q.cue_text, q.source_text, q.kind) for q in found]

    expected = read("“", "”")
    assert [kind for *_, kind in expected] == ["direct", "mixed"]
    assert read(*marks) == expected
