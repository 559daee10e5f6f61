"""Downloads from news databases. The layouts are theirs, and the articles are made up."""

import json
import textwrap
from pathlib import Path

import pytest

from sklearn_quote.datasets import read_articles
from sklearn_quote.datasets.articles._dates import iso_date
from tests.datasets.documents import WRITERS

BODY = [
    "“The bridge is safe,” Mayor Ann Lee said on 3 March 2026, after divers had spent days on it.",
    "LEE: We checked every cable.",
]
TEXT = "\n\n".join(BODY)
FIELDS = {
    "headline": "Bridge is safe",
    "outlet": "Marlow Courier",
    "date": "2026-03-04",
    "byline": "Bo Reed",
}
EXPECTED = [("a-1", TEXT, FIELDS), ("a-2", TEXT, FIELDS | {"byline": None})]
FACTIVA_HEADER = [
    "30 palavras",
    "4 março 2026",
    "09:20",
    "Marlow Courier",
    "MARCOU",
    "Copyright 2026",
]
SHARED = Path(__file__).resolve().parents[3] / "shared"


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("date", "length", "body", "end"),
    [
        ("March 4, 2026 Wednesday 9:20 AM GMT", "Length", "Body", "End of Document"),
        ("Mittwoch 4. März 2026", "Länge", "Text", "Ende des Dokuments"),
    ],
)
def test_nexis_uni(read, name, date, length, body, end):
    cover = [
        "Date and Time: Friday, 6. March 2026 09:31:00 CET",
        "Documents (2)",
        "1. Bridge is safe",
    ]
    cover += ["Search Terms: bridge", "Narrowed by:", "Timeline: 1 Jan 2026 to 5 Mar 2026"]
    header = [
        "Bridge is safe",
        "Marlow Courier",
        date,
        "Copyright 2026 Courier",
        f"{length}:\xa030 words",
    ]
    rest = [
        body,
        *BODY,
        "Classification",
        "Language:\xa0ENGLISH",
        "Load-Date:\xa0March 5, 2026",
        end,
    ]
    assert (
        read(name, WRITERS[name]([*cover, *header, "Byline:\xa0Bo Reed", *rest, *header, *rest]))
        == EXPECTED
    )


@pytest.mark.parametrize(
    ("number", "date", "length", "loaded"),
    [
        ("{} of 2 DOCUMENTS", "March 4, 2026 Wednesday", "LENGTH", "LOAD-DATE"),
        ("Dokument {} von 2", "4. März 2026", "LÄNGE", "UPDATE"),
        ("{} de 2 DOCUMENTS", "mercredi 4 mars 2026", "LONGUEUR", "DATE-CHARGEMENT"),
    ],
)
def test_lexisnexis(read, number, date, length, loaded):
    blocks = ["Download Request: All\nSend To:\nMARLOW LIBRARY"]
    for position, byline in ((1, ["BYLINE: Bo Reed"]), (2, [])):
        centred = [number.format(position), "Marlow Courier", date, "Late Edition"]
        blocks += [line.center(70) for line in centred]
        blocks += ["Bridge is\nsafe", *byline, f"{length}: 30 words", "DATELINE: MARLOW"]
        blocks += [textwrap.fill(each, 40) for each in BODY]
        blocks += [
            "URL: none",
            f"{loaded}: {date}",
            "GRAPHIC: A bridge",
            "Copyright 2026".center(70),
        ]
    assert read("a.TXT", "\n\n".join(blocks).replace("\n", "\r\n")) == EXPECTED


def test_factivas_page_with_and_without_indexing(read):
    pytest.importorskip("lxml")
    body = "".join(f'<p class="articleParagraph enarticleParagraph">{each}</p>' for each in BODY)
    plain = '<div>City desk</div><div id="hd"><span class="enHeadline">Bridge is safe </span></div>'
    plain += '<div class="author">By Bo Reed</div>'
    plain += "".join(f"<div>{each}</div>" for each in FACTIVA_HEADER) + f"{body}<p>Documento X</p>"
    codes = {
        "HD": "Bridge is safe",
        "PD": "4 March 2026",
        "SN": "Marlow Courier",
        "LP": body,
        "AN": "X",
    }
    rows = (
        f'<tr><td class="index"><b>{code}</b>&nbsp;</td><td>{value}</td></tr>'
        for code, value in codes.items()
    )
    articles = (
        f'<div class="article enArticle">{each}</div>'
        for each in (plain, f"<table>{''.join(rows)}</table>")
    )
    page = f'<html><meta charset="UTF-8"><body>{"".join(articles)}<div>Search summary</div>'
    assert read("a.html", page.encode("cp1252")) == EXPECTED


@pytest.mark.parametrize("name", WRITERS)
def test_factivas_documents(read, name):
    rest = [*FACTIVA_HEADER, *BODY, "Document MARCOU0020260304em3400001"]
    paragraphs = [
        "City",
        "Bridge is safe",
        "Bo Reed",
        *rest,
        "Bridge is safe",
        *rest,
        "Search summary",
    ]
    assert read(name, WRITERS[name](paragraphs)) == EXPECTED


def test_an_article_that_only_uses_a_downloads_words_stays_whole(read):
    text = "Body\n\nThe form said:\n\n1 of 2 documents\n\nand then\n\nEnd of Document\n"
    assert read("a.txt", text) == [("a", text, {})]


@pytest.mark.parametrize(
    "written",
    [
        "4 de marzo de 2026",
        "4 maart 2026 woensdag",
        "4 марта 2026",
        "2026年3月4日",
        "Mar. 4th, 2026",
    ],
)
def test_a_date_in_any_language(written):
    assert iso_date(written) == "2026-03-04"
    assert iso_date("4 boats 2026") is iso_date("31 February 2026") is None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("folder", ["corpora/exports", "cases/files"])
def test_the_shared_files(folder):
    if not SHARED.is_dir():
        pytest.skip("needs ../shared")
    for name, expected in json.loads(
        (SHARED / folder / "expected.json").read_text("utf-8")
    ).items():
        found = list(read_articles(SHARED / folder / name))
        assert len(found) == expected["articles"], name
        assert any(expected.get("holds", "") in each.text for each in found), name
        assert not any(expected.get("lacks", "\0") in each.text for each in found), name
        assert found[0].extra.items() >= expected.get("first", {}).items(), name


def test_a_bodys_own_labels_and_a_marker_after_a_field_cut_nothing(read):
    header = ["Bridge is safe", "Marlow Courier", "March 4, 2026", "Length: 30 words", "Body"]
    body = ["Update: the mayor spoke on March 5, 2026 to the council.", *BODY]
    paragraphs = [*header, *body, "Load-Date: March 5, 2026\nEnd of Document"] * 2
    found = read("a.docx", WRITERS["a.docx"](paragraphs))
    assert [each.text for each in found] == ["\n\n".join(body)] * 2


def test_factivas_last_article_needs_no_number_and_none_a_copyright(read):
    body = ["He sued over copyright, she said.", *BODY]
    article = ["Bridge is safe", *FACTIVA_HEADER[:2], "Marlow Courier", *body]
    text = "\n\n".join([*article, "Document\xa0MARCOU0020260304em3400001", *article])
    assert [each.text for each in read("a.txt", text)] == ["\n\n".join(body)] * 2


def test_a_line_like_a_trailers_heading_a_magazines_date_and_a_lost_marker(read):
    body = ["Graphic", *BODY * 8]
    article = ["Bridge is safe", "Marlow Monthly", "Spring 2026", "Length: 30 words", "Body", *body]
    [found] = read("a.docx", WRITERS["a.docx"]([*article, "End of Document"]))
    assert found.text == "\n\n".join(body)
    assert (found.extra["headline"], found.extra["date"]) == ("Bridge is safe", None)
    with pytest.warns(UserWarning, match="missing after 'Bridge is safe'"):
        read("a.docx", WRITERS["a.docx"]([*article, *article, "End of Document"]))
