import json
from dataclasses import asdict

import pytest

from sklearn_quote.text import Language, analyse, known_languages, load_language, recognise_language


def test_codes_ignore_case_and_region():
    assert known_languages() == ("en", "pt")
    assert load_language("PT-br") == load_language("pt_PT") == load_language("pt")


@pytest.mark.parametrize("code", ["de", "default", "../en", ""])
def test_an_unknown_language_has_marks_but_no_words(code):
    language = load_language(code)
    assert (language.code, language.speech_verbs, language.common_words) == (code, {}, ())
    assert analyse("„Ja“, sagte sie.", language).quoted.tolist() == [[0, 3]]


@pytest.mark.parametrize("code", known_languages())
def test_a_language_survives_json(code):
    language = load_language(code)
    assert Language(**json.loads(json.dumps(asdict(language)))) == language


@pytest.mark.parametrize(
    ("code", "lemma", "forms"),
    [
        ("en", "say", "say says said saying"),
        ("en", "deny", "denies denied denying"),
        ("en", "agree", "agrees agreed agreeing"),
        ("en", "stress", "stresses stressed"),
        ("en", "quip", "quipped"),
        ("pt", "desabafar", "desabafa desabafou desabafavam desabafando desabafado"),
        ("pt", "explicar", "explica explique"),
        ("pt", "contradizer", "contradiz contradisse contradito"),
        ("pt", "propor", "propõe propôs proposto"),
        ("pt", "concluir", "conclui concluíram"),
    ],
)
def test_speech_verbs_are_inflected(code, lemma, forms):
    assert {load_language(code).speech_verbs[form] for form in forms.split()} == {lemma}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("“No,” José Conceição said.", "en"),
        ("Prices rose sharply.", "en"),
        ("", "en"),
        ("“No way”, disse John Smith.", "pt"),
        ("Inflação recua", "pt"),
    ],
)
def test_recognise_language(text, code):
    assert recognise_language(text) == code
