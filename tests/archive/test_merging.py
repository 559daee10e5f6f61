import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote import Quotation
from sklearn_quote.archive import count_speakers
from sklearn_quote.report import quoted_by_topic
from tests.results import article, said


def count(articles, **options):
    return count_speakers(*zip(*articles, strict=True), **options)


def rows(articles, **options):
    return {each.speaker: each.forms for each in count(articles, **options)}


@pytest.mark.parametrize(
    "names",
    [
        ["Inês Araújo", "Ines Araujo", "INÊS ARAÚJO", "Ine\u0302s  Arau\u0301jo"],
        ["Tom Brandt", "Tom A. Brandt", "Tom Arne Brandt", "T. Brandt", "Brandt"],
        ["Tom Brandt", "Tom Brandt’s", "Dr. Tom Brandt", "Former Prime Minister Tom Brandt"],
        ["Tom Brandt", "Mr Brandt", "Senator Brandt", "Secretary of State Tom Brandt"],
        ["Rita Amaral", "ex-ministra Rita Amaral", "Rita do Amaral", "a senadora Rita Amaral"],
        ["Ann Martin", "Martin"],
        ["Rui Lobo Jr.", "Rui Lobo Júnior"],
        ["Yun Bo-hyeon", "Yun Bo Hyeon"],
        ["Ann O'Dea", "Ann O’Dea", "O'Dea"],
        ["Łucja Møller", "Lucja Moller"],
        ["Ingrid von der Aue", "von der Aue"],
        ["Norvia", "Norvia Inc.", "NORVIA"],
        ["Marlow Gazette", "The Marlow Gazette"],
        ["Marlow Rowing Association", "Marlow Rowing Assocation"],
        ["NWB", "N.W.B."],
    ],
)
def test_the_forms_of_a_name_are_one_row(names):
    [speaker] = count([said(name) for name in [names[0], *names]])
    assert (speaker.speaker, speaker.quotations) == (names[0], len(names) + 1)
    assert len(speaker.forms) == len(names)


@pytest.mark.parametrize(
    "names",
    [
        ["Tom Brandt", "Lena Brandt", "Brandt"],
        ["Tom Brandt", "Tina Brandt", "T. Brandt"],
        ["Tom Brandt", "Tom Brandt Jr."],
        ["Ann W. Lee", "Ann H. W. Lee"],
        ["Tom Brandt", "Mrs Brandt"],
        ["Tom Brandt", "Tom Brandt Foundation", "Tom and Lena Brandt"],
        ["Dean Vance", "General Vance", "Tom Vance"],
        ["Ana Maria Francisco", "Francisco Lima", "Francisco", "Ana"],
        ["Port Marlow", "Port Marlow Rovers"],
        ["Ann Mercury", "The Mercury"],
        ["National Water Board", "NWB"],
        ["Secretaria de Obras", "Secretaria Municipal de Obras"],
        ["राम", "रोम"],
    ],
)
def test_other_speakers_stay_apart(names):
    assert sorted(rows([said(name) for name in names])) == sorted(names)


def test_a_run_of_two_names_does_not_join_them():
    found = rows([said("Tom Brandt"), said("Lena Brandt"), said("Tom Lena Brandt")])
    assert not any({"Tom Brandt", "Lena Brandt"} <= set(forms) for forms in found.values())


def test_a_surname_goes_by_the_articles_other_names():
    known = [said("Tom Brandt", "Ada Quill"), said("Lena Brandt", before="At Marlow Rovers:")] * 3
    bare = [said("Brandt", "Ada Quill"), *[said("Brandt", before="At Marlow Rovers:")] * 2]
    found = rows([*known, *bare, said("Brandt", "Omar Reed")])
    assert found["Tom Brandt"] == {"Tom Brandt": 3, "Brandt": 1}
    assert found["Lena Brandt"] == {"Lena Brandt": 3, "Brandt": 2}
    assert found["Brandt"] == {"Brandt": 1}


@pytest.mark.parametrize(
    ("before", "speaker"),
    [
        ("", "Tom Brandt"),
        ("We met Lena Brandt.", "Lena Brandt"),
        ("We met Paul Brandt.", "Brandt"),
        ("We met Ugo Brandt.", "Brandt"),
    ],
)
def test_a_surname_goes_to_the_articles_own_name_before_the_commonest(before, speaker):
    found = rows([*[said("Tom Brandt")] * 6, said("Lena Brandt"), said("Brandt", before=before)])
    assert [name for name, forms in found.items() if "Brandt" in forms] == [speaker]


@pytest.mark.parametrize(
    "marked",
    [
        "{Marlow} <reported> [a loss].",
        "{Marlow} <said> [that it would close a plant].",
        "Talks ended in Marlow.\n{Marlow} <said> [no].",
        "Marlow grew.\n{The company} <said> [no].",
    ],
)
def test_an_outlet_or_a_place_is_not_a_surname(marked):
    found = count([said("Ann Marlow"), article(marked, "Marlow")])
    assert [(each.speaker, each.type) for each in found] == [
        ("Ann Marlow", "person"),
        ("Marlow", "organisation"),
    ]


def test_a_first_name_joins_someone_whom_sources_call_so():
    called = article("{Zélia} <disse> [que não].", "Zélia Prado")
    assert list(rows([called, called, said("Zélia")])) == ["Zélia Prado"]
    assert len(rows([called, said("Zélia")])) == 2


@pytest.mark.parametrize(
    ("definition", "name", "acronym"),
    [
        ("On Monday the National Water Board (NWB) met.", "National Water Board", "N.W.B."),
        ("A ANR (Agência Nacional dos Rios) abriu.", "Agência Nacional dos Rios", "ANR"),
        ("Foi na Universidade de Marlow (Unimar).", "Universidade de Marlow", "Unimar"),
    ],
)
def test_an_acronym_joins_the_name_that_any_article_spells_out(definition, name, acronym):
    [speaker] = count([said(acronym), said(name), (definition, [])])
    assert (speaker.speaker, speaker.type, speaker.articles) == (name, "organisation", 2)


def test_an_acronym_with_two_meanings_goes_by_its_article():
    water, wine = "National Water Board", "Northern Wine Bureau"
    defined = [said(name, "NWB", before=f"The {name} (NWB) met.") for name in (water, wine)]
    assert rows([*defined, said("NWB")]) == {
        water: {water: 1, "NWB": 1},
        wine: {wine: 1, "NWB": 1},
        "NWB": {"NWB": 1},
    }


def test_a_party_after_a_name_is_not_its_acronym():
    assert len(rows([said("Paulo Viana", before="Veio Paulo Viana (PV)."), said("PV")])) == 2


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("Oyelaran Tukur", "Oyelaran Tukur", "person"),
        ("Charlotte Church", "she", "person"),
        ("Tukur", "he", "person"),
        ("Marlow City Council", "he", "organisation"),
        ("Vance Holloway", "the firm", "organisation"),
        ("Costa Verde", "a Costa Verde", "organisation"),
        ("Norvia", "Norvia", "organisation"),
    ],
)
def test_persons_are_told_from_organisations(name, source, expected):
    [speaker] = count([article(f"{{{source}}} <said> [no].", name)])
    assert speaker.type == expected


BRANDTS = [said("Tom Brandt", "Brandt"), said("Tom Brandt"), said("Tom A. Brandt"), said("Tommy")]


@pytest.mark.parametrize(
    ("aliases", "expected"),
    [
        ({"tommy": "Tom Brandt"}, {"Tom Brandt": 5}),
        ({"Tommy": "Tom A. Brandt"}, {"Tom A. Brandt": 5}),
        ({"Tom Brandt": "Tommy"}, {"Tommy": 5}),
        ({"Tommy": "Tom Brandt", "Tom Brandt": "The Mayor"}, {"The Mayor": 5}),
        ({"Tommy": "tom brandt", "Tom Brandt": "The Mayor"}, {"The Mayor": 5}),
        ({"Tommy": "Brandt"}, {"Tom Brandt": 4, "Brandt": 1}),
        ({"Brandt": "Brandt"}, {"Tom Brandt": 3, "Brandt": 1, "Tommy": 1}),
        ({"Brandt": "Lena Brandt"}, {"Tom Brandt": 3, "Lena Brandt": 1, "Tommy": 1}),
    ],
)
def test_aliases_join_part_and_rename(aliases, expected):
    assert {s.speaker: s.quotations for s in count(BRANDTS, aliases=aliases)} == expected


def test_aliases_that_cannot_work_are_pointed_out():
    with pytest.warns(UserWarning, match="no speaker is written 'Tomy'"):
        count(BRANDTS, aliases={"Tomy": "Tom Brandt"})
    with pytest.raises(ValueError, match="back to it"):
        count(BRANDTS, aliases={"Tommy": "Brandt", "Brandt": "Tommy"})
    with pytest.raises(ValueError, match="aliases must be a dict"):
        count(BRANDTS, aliases="aliases.csv")


def test_topics_have_the_same_speakers():
    X, y = zip(*BRANDTS, strict=True)
    [topic] = quoted_by_topic(X, y, n_topics=1, aliases={"Tommy": "Tom Brandt"})
    assert topic.speakers == {"Tom Brandt": 5}


def test_the_counts_of_quotations_that_have_only_spans():
    marked = "{Ann Lee} <said> [“it is late”].\n{She} <said> [it is “very” late].\n[“No.”]"
    text, quotations = article(marked, "Ann Lee", "Ann Lee", None)
    bare = [Quotation(each.content, speaker=each.speaker) for each in quotations]
    found = count([(text, bare), (text, bare[:1]), ("", [])], by=["a", "b", None])
    assert [tuple(each)[2:] for each in found] == [
        (2, 1, 7, 0.5, {"Ann Lee": 2}, "a"),
        (1, 1, 3, 1.0, {"Ann Lee": 1}, "b"),
    ]


WORDS = ["Tom", "T.", "Lena", "Brandt", "Dr", "the", "of", "Jr.", "Inc", "Bank", "NB", "'s"]
WORDS += "()'-.é李\u0301\ud800"
NAMES = st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)


@given(st.lists(st.lists(NAMES, max_size=3), min_size=1, max_size=6))
def test_any_names_are_each_counted_once_in_any_order(names):
    articles = [said(*own, before=f"{' '.join(own)} (NB)") for own in names]
    found = count(articles)
    assert sum(each.quotations for each in found) == sum(bool(n) for own in names for n in own)
    assert len({each.speaker for each in found}) == len(found)
    assert rows(articles) == rows(articles[::-1])
