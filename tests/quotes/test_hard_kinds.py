"""Kinds of input on which quotation tools often fail, through the bundled models."""

from functools import cache

import pytest

from sklearn_quote import load_extractor

extractor = cache(load_extractor)
SAID = [
    ("en", "“They can‘t sell the mill this year,” the auditor said.", "sell the mill", "auditor"),
    ("en", 'The pipe is 8" wide. "It will burst again," the plumber said.', "burst", "plumber"),
    ("en", '"The dam is holding,” a ranger said.', "dam is holding", "ranger"),
    ("en", "'We haven't lost hope,' the captain told us.", "lost hope", "captain"),
    ("en", '" Prices will fall by June , " the grocer said .', "Prices will fall", "grocer"),
    ("en", "“Courage is a habit.” — Edith Marsh", "Courage is a habit", "Edith Marsh"),
    ("en", "“Good bread takes all night.” – Sam Okoro", "Good bread", "Sam Okoro"),
    ("en", "Ruth Vance: “The museum will close in May.”", "will close", "Ruth Vance"),
    ("en", "Carl Dunn, the head of the port, said:\n\n“No ship can dock.”", "No ship", "Carl Dunn"),
    ("en", "“We need more buses,” Ida Roe said. “Many more.\n\n“And soon.”", "And soon", "Ida Roe"),
    ("en", "“Fish are scarce now,” said a boatman called “Shorty.”", "Fish are scarce", "boatman"),
    ("en", "“That is absurd,” spluttered Joan Pike.", "That is absurd", "Joan Pike"),
    ("en", "“Prove it, then,” Leo Frank fired back.", "Prove it", "Leo Frank"),
    (
        "en",
        '"The storm took every boat\nthat we owned," the harbour\nmaster said.',
        "we owned",
        "master",
    ),
    ("en", "The bank said that rents rose by 3 percent.", "rents rose", "bank"),
    ("pt", "— Não vamos aceitar o acordo — disse a vereadora Rita Maia.", "aceitar", "Rita Maia"),
    ("pt", '"A ponte reabre amanhã", garantiu o engenheiro.', "ponte reabre", "engenheiro"),
    ("pt", "De acordo com a polícia, o incêndio começou na cozinha.", "incêndio", "polícia"),
    ("pt", "“A coragem é um hábito.” — Edite Marques", "coragem", "Edite Marques"),
]
NOT_SAID = [
    ("en", "The choir will perform “Songs of the Sea” on Saturday. Seats cost $5.", "Songs"),
    ("en", "The museum is screening “Lost Rivers” all week.", "Lost Rivers"),
    ("en", "“Fish are scarce now,” said a boatman called “Shorty.”", "Shorty"),
    ("en", '» Read the full report\n\n"It is too late," the judge said.', "full report"),
    ("pt", "A companhia estreia “Noites de Verão” no domingo.", "Noites"),
]


@pytest.mark.parametrize(("language", "text", "words", "source"), SAID)
def test_the_words_are_found_with_their_source(language, text, words, source):
    [found] = extractor(language).predict([text])
    assert any(words in q.content_text and source in q.source_text for q in found), found


@pytest.mark.parametrize(("language", "text", "words"), NOT_SAID)
def test_titles_and_nicknames_are_not_quotations(language, text, words):
    [found] = extractor(language).predict([text])
    assert not any(words in quotation.content_text for quotation in found), found


def test_a_spokesman_is_not_the_titled_person_whom_he_serves():
    text = "Um assessor do prefeito Caio Rocha informou que a verba acabou."
    [[quotation]] = extractor("pt").predict([text])
    assert quotation.speaker is None


def test_denied_speech_is_not_reported_as_said():
    [found] = extractor("pt").predict(["Caio Rocha não disse que a verba acabou."])
    assert all("não" in quotation.cue_text for quotation in found)
