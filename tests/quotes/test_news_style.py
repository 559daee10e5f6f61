"""The ways of today's news, through the bundled models."""

import re
from functools import cache

import pytest

from sklearn_quote import load_extractor

extractor = cache(load_extractor)


def read(language, text):
    """List each quotation's words, without marks or stops, and its speaker."""
    [found] = extractor(language).predict([text])
    return [
        (" ".join(re.findall(r"\w[\w']*", q.content_text)).rstrip("'"), q.speaker) for q in found
    ]


KINDS = {
    "single marks with apostrophes": [
        (
            "en",
            "Grocer Ted Nash said: 'It's the drivers' choice. I won't argue.'\n\nHe retires soon.",
            [("It's the drivers' choice I won't argue", "Ted Nash")],
        )
    ],
    "titles of works": [
        ("en", "Ida Bloom wrote “The Sea Will Have It Back” in 1998.", []),
        ("en", 'He directed "Nothing Is Ever Over" and produced two operas.', []),
        ("pt", "Lia Serra escreveu “Ninguém Volta Daqui” em 2004.", []),
    ],
    "scare quotes": [
        ("en", 'The habit, dubbed "doom spending," worries the so-called "big four" banks.', []),
        ("pt", 'O golpe, conhecido como "mão fantasma", cresce no país.', []),
    ],
    "datelines": [
        (
            "en",
            "ACCRA, Feb 3 (Wire) - The port will reopen next week, its chief Joyce Tetteh said.",
            [("The port will reopen next week", "Joyce Tetteh")],
        ),
        (
            "pt",
            "RECIFE, PE (AGÊNCIA) - A tarifa vai subir em março, disse o secretário Ivo Mendes.",
            [("A tarifa vai subir em março", "Ivo Mendes")],
        ),
        (
            "pt",
            "Faro, 12 mar 2024 (Agência) - A greve vai continuar, disse a enfermeira Marta Seixas.",
            [("A greve vai continuar", "Marta Seixas")],
        ),
    ],
    "party tags": [
        (
            "en",
            "Rep. Tina Marsh (R-S.C.) said the vote was close.",
            [("the vote was close", "Tina Marsh")],
        ),
        (
            "pt",
            "“Falta quórum”, emendou a deputada Rita Sá (PSOL-RJ).",
            [("Falta quórum", "Rita Sá")],
        ),
    ],
    "credits": [
        (
            "en",
            "Florist Amy Trent is back.\n\nPhoto by Laura Kemp/Pix\n\n“It feels good,” she said.",
            [("It feels good", "Amy Trent")],
        ),
        (
            "pt",
            'A feirante Dora Lins chorou.\n\nFoto: Carla Nunes\n\n"Vou recomeçar", disse ela.',
            [("Vou recomeçar", "Dora Lins")],
        ),
    ],
    "headlines": [
        (
            "pt",
            '"Perdi tudo", diz moradora após temporal\nChuva derrubou muros',
            [("Perdi tudo", None)],
        ),
        (
            "en",
            "Mayor Says Bridge Will Reopen in June\nRepairs cost two million",
            [("Bridge Will Reopen in June", None)],
        ),
    ],
    "capitals": [
        (
            "en",
            "POLICE CHIEF DANA WEBB SAID THE MAN WAS ARMED. TWO ROADS WERE CLOSED.",
            [("THE MAN WAS ARMED", "DANA WEBB")],
        ),
        (
            "pt",
            "A PREFEITA LÚCIA AMARAL AFIRMOU QUE A OBRA TERMINA EM MAIO.",
            [("QUE A OBRA TERMINA EM MAIO", "LÚCIA AMARAL")],
        ),
    ],
    "continued paragraphs": [
        (
            "en",
            "“We were poor,” Ed Lyle said. “We froze.\n\n“I take the blame.\n\n“We go again.”",
            [("We were poor We froze I take the blame We go again", "Ed Lyle")],
        ),
        (
            "en",
            "“The roof leaks.\n\n“The floor is rotten too,” said Ann Roe.",
            [("The roof leaks The floor is rotten too", "Ann Roe")],
        ),
    ],
    "a sentence a line": [
        (
            "en",
            'Mill to close\nThe mill shuts in May.\nIt has staff.\n"We tried," Tom Hale said.\n'
            '"Nobody would lend to us."\nThe site is for sale.',
            [("We tried Nobody would lend to us", "Tom Hale")],
        )
    ],
    "rare verbs": [
        ("en", "“That will do,” Greta Olsen harrumphed.", [("That will do", "Greta Olsen")]),
        ("pt", '"Sorte sua", cutucou Beto Lima.', [("Sorte sua", "Beto Lima")]),
    ],
    "an outlet before a bare clause": [
        (
            "en",
            "Alan Pryce told the Newsnight programme teachers were leaving in droves.",
            [("teachers were leaving in droves", "Alan Pryce")],
        )
    ],
    "denied speech": [("pt", "Caio Rocha não disse que a verba acabou.", [])],
    "bodies": [
        (
            "en",
            "Brightwell Energy will raise its prices.\n\nThe company said costs had doubled.",
            [("costs had doubled", "Brightwell Energy")],
        ),
        (
            "pt",
            "A Ferrosul suspendeu a operação na mina.\n\nA empresa informou que ninguém se feriu.",
            [("que ninguém se feriu", "Ferrosul")],
        ),
        (
            "en",
            "The Board of Parks, Roads and Bridges (BPRB) met.\n\nThe BPRB said the dam was safe.",
            [("the dam was safe", "Board of Parks, Roads and Bridges")],
        ),
    ],
    "names from anywhere": [
        (
            "en",
            "Kwabena Mensah and Priyanka Rao run the farm.\n\n“The soil is tired,” she said.",
            [("The soil is tired", "Priyanka Rao")],
        ),
        (
            "en",
            "Tuvi Orlan and Mary Quill met.\n\n“It took years,” he said.\n\n“Too long,” she said.",
            [("It took years", "Tuvi Orlan"), ("Too long", "Mary Quill")],
        ),
    ],
    "long titles": [
        (
            "en",
            "Secretary of State for Defence Hugh Marlowe said the ships would sail.",
            [("the ships would sail", "Hugh Marlowe")],
        )
    ],
    "names with a particle or a possessive": [
        (
            "en",
            "Foreign Minister Samir al-Haddad came on Monday. Haddad said the talks were over.",
            [("the talks were over", "Samir al-Haddad")],
        ),
        (
            "en",
            "On Monday the Marlow County Sheriff's Office said the road was shut.",
            [("the road was shut", "Marlow County Sheriff's Office")],
        ),
        (
            "en",
            'Ada Quill lost the vote, and Quill left. "It was close," said Mr Stone on Monday.',
            [("It was close", "Stone")],
        ),
    ],
    "dropped subjects": [
        (
            "pt",
            'O procurador Hélio Vaz, que acusa a juíza Sônia Prado, falou.\n\n"Há provas", disse.',
            [("Há provas", "Hélio Vaz")],
        )
    ],
}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [pytest.param(*case, id=kind) for kind, cases in KINDS.items() for case in cases],
)
def test_the_words_and_the_speaker(language, text, expected):
    assert read(language, text) == expected


def test_a_long_passage_in_marks_may_end_an_indirect_quotation():
    passage = "a road, a school and a new clinic for every village, " * 15 + "and no new tax"
    [(words, _)] = read("en", f"Ann Lee said that the plan means “{passage}”.")
    assert words.startswith("that the plan means")
    assert words.endswith("and no new tax")


def test_a_name_before_an_aside_is_no_dateline():
    text = "Ines Varga — Lakeside's only vet — opens at six.\n\n“Cows do not wait,” Varga said."
    assert read("en", text) == [("Cows do not wait", "Ines Varga")]


@pytest.mark.parametrize("name", ["Kwon Ha-neul", "Zhou Lanying"])
def test_a_family_name_that_comes_first_stands_for_the_whole_name(name):
    family = name.split()[0]
    text = f"The prize went to {name}. Friends drove {family} home.\n\n“I slept,” {family} said."
    assert read("en", text) == [("I slept", name)]


def test_a_credit_is_no_turn_of_a_transcript():
    [candidates] = extractor("en").candidates(["Rain fell.\n\nPicture: Ola Berg/Fjord Press"])
    assert "Picture" not in [candidate.source_text for candidate in candidates]


def test_only_the_model_of_attributions_reports_a_wish():
    text = "The council wants to sell the old library."
    assert read("en", text) == []
    assert [words for words, _ in read("en-attributions", text)] == ["to sell the old library"]


def test_a_name_has_a_confidence_and_a_doubtful_one_is_left_out():
    sure = "“The road is shut,” Ann Lee said."
    unnamed = "“The road is shut,” a driver said."
    doubtful = "Tom Reyes met Carl Dunn and Ed Lyle.\n\nRain fell.\n\n“The road is shut,” he said."
    model = load_extractor("en")
    [first], [second], [third] = model.predict([sure, unnamed, doubtful])
    assert first.speaker_confidence > third.speaker_confidence > 0
    assert (second.speaker, second.speaker_confidence) == (None, None)
    model.stages_["speaker_resolver"].set_params(min_confidence=first.speaker_confidence)
    [first], [third] = model.predict([sure, doubtful])
    assert (first.speaker, third.speaker, third.speaker_confidence) == ("Ann Lee", None, None)
