import json

import pytest

from sklearn_quote.text import analyse, load_language


def check(bracketed, code):
    """Analyse a text whose expected stretches stand in braces."""
    text = bracketed.replace("{", "").replace("}", "")
    document = analyse(text, load_language(code))
    for first, end in document.quoted[::-1]:
        start, stop = document.starts[first], document.ends[end - 1]
        text = text[:start] + "{" + text[start:stop] + "}" + text[stop:]
    assert text == bracketed
    return document


@pytest.mark.parametrize("space", ["", " "])
@pytest.mark.parametrize(
    "marks", ["“ ”", '" "', "‘ ’", "' '", "« »", "» «", "„ “", "‚ ‘", "‹ ›", "`` ''", '“ "', "“ “"]
)
def test_every_style_gives_the_same_tokens(marks, space):
    opener, closer = marks.split()
    quoted = f"{opener}{space}Go on,{space}{closer}"
    document = check(f"{{{quoted}}} I said.", "en")
    assert document.tokens == ["“", "Go", "on", ",", "”", "I", "said", "."]


@pytest.mark.parametrize(
    "text",
    [
        "{”Wrong way,“} he said.",
        "{” … and so on,”} he said.",
        "{“Half and half,’} he said.",
        '{"She said "no" to me,"} he said.',
        "{“She said ‘no,’”} he said.",
        "{\"'No' is a word,\"} he said.",
        '{"Yes, "}he said.',
        'He said,{" Yes."}',
        '{"I was—"} he began, and then—{"Stop."}',
        '» Next: a 9" pie and {"more"}',
        "Home » News » Sport",
        '{"The 9" pie is mine,"} he said.',
        "{'The miners' pay isn't fair,'} she said.",
        "The miners' band played rock 'n' roll in the '80s and '90s for the parents' sake.",
        "{'Cats'} is the critics' choice.",
        "In '08 he left.",
        "{“Never closed, he said.}\nNext.",
        '{"Never closed, he said.} {"Closed,"} she said.',
    ],
)
def test_marks(text):
    assert not check(text, "en").continues.any()


@pytest.mark.parametrize(
    "text",
    [
        "{“One.}\n\n{“Two.}\n\n{“Three,”} he said.",
        "{'One.}\n\n{'Two.}\n\n{'Three,'} he said.",
        "He said: {“One.}\n\n{Two ‘or’ so.}\n\n{Three.”} And left.",
    ],
)
def test_a_quotation_goes_on_over_paragraphs(text):
    assert check(text, "en").continues.tolist() == [True, True, False]


@pytest.mark.parametrize("dash", ["—", "–", "--", "-"])
@pytest.mark.parametrize(
    "text",
    [
        "{— Vamos sair —} disse ele. {— Agora.}",
        "{— Vamos —} disse-lhe ele {—, mas devagar.}",
        "{— Vamos? —} sorriu a moça.",
        "{— O time — jovem e forte — vai bem —} afirmou.",
        "{— Só quero uma coisa — a vitória.}",
        "{— Li «Os Maias» ontem.}",
        "Ela respondeu: {— Nunca.}",
        "Ela entrou. {— Bom dia —} disse.",
        "O time — diz a lenda — nunca perdeu.",
        "LISBOA — O governo caiu.",
        "Leve:\n— arroz;\n— feijão.",
    ],
)
def test_dialogue_dashes(text, dash):
    assert check(text.replace("—", dash), "pt").dashed.all()


@pytest.mark.parametrize("code", ["en", "pt"])
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_signature_is_not_dialogue(code, gap):
    assert check(f"{{“Sim.”}}{gap}— Ana Reis", code).dashed.tolist() == [False]


def test_an_english_list_is_not_dialogue():
    assert check("- Buy milk.\n– Call home.", "en").tokens.count("—") == 2


def test_the_style_of_mark_does_not_matter_in_a_corpus(shared):
    language = load_language("pt")
    lines = (shared / "corpora/bosque-quotes/train.jsonl").read_text("utf-8").splitlines()
    for line in lines[::5]:
        text = json.loads(line)["text"]
        angled = analyse(text, language)
        straight = analyse(text.replace("«", '"').replace("»", '"'), language)
        assert straight.tokens == angled.tokens
        assert straight.quoted.tolist() == angled.quoted.tolist()


def test_spaced_guillemets_close_in_a_later_paragraph():
    document = check('{« Il pleut.}\n{On a dit "non".}\n{Je pars. »} Fin.', "fr")
    assert document.continues.tolist() == [True, True, False]
