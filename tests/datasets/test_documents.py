import io
import random
import zipfile
from email.message import EmailMessage

import pytest

from sklearn_quote.datasets import read_articles
from tests.datasets.documents import WRITERS, pdf, word, zipped

PARAGRAPHS = [
    "“The café stays open,” said José Reis, who has run it since the old bridge was closed in May.",
    "He added that the ferry, which now leaves at six, brings more people than it ever did before.",
]
TEXT = "\n\n".join(PARAGRAPHS)
BODY = "".join(f"<p>{each}</p>" for each in PARAGRAPHS)


def mail(content, subtype="plain", **options):
    message = EmailMessage()
    message["Subject"], message["Date"] = "Café news", "Mon, 02 Mar 2026 10:00:00 +0000"
    message.set_content(content, subtype, **options)
    return message


@pytest.mark.parametrize("name", WRITERS)
def test_a_plain_document_is_one_article(read, name):
    assert read(name, WRITERS[name](PARAGRAPHS)) == [("a", TEXT, {})]


def test_word_gives_insertions_and_tables_but_no_deletions(read):
    source = zipfile.ZipFile(io.BytesIO(word(["HERE"])))
    runs = "a </w:t></w:r><w:ins><w:r><w:t>new</w:t></w:r></w:ins><w:del><w:r><w:delText>old"
    runs += (
        "</w:delText></w:r></w:del></w:p><w:tbl><w:tr><w:tc><w:p><w:r><w:t>cell</w:t></w:r></w:p>"
    )
    runs += "</w:tc></w:tr></w:tbl><w:p><w:r><w:t>"
    content = zipped(
        {"word/document.xml": source.read("word/document.xml").decode().replace("HERE", runs)}
    )
    assert read("a.docx", content)[0].text == "a new\n\ncell"
    assert read("a.docx", content.replace(b"word/", b"word\\", 1))[0].text == "a new\n\ncell"


def test_a_scan_gets_a_message(read):
    with pytest.raises(ValueError, match=r"a\.pdf: this PDF has no text layer"):
        read("a.pdf", pdf([]))


@pytest.mark.parametrize(
    "message",
    [mail(TEXT, cte="quoted-printable"), mail(BODY, "html", charset="cp1252", cte="base64")],
)
def test_mail_is_decoded(read, message):
    [article] = read("a.eml", bytes(message))
    assert article.text.strip() == TEXT
    assert (article.extra["headline"], article.extra["date"]) == ("Café news", "2026-03-02")
    mailbox = (b"From desk@example.org Mon Mar  2 10:00:00 2026\n" + bytes(message) + b"\n") * 2
    assert [each.text.strip() for each in read("a.mbox", mailbox)] == [TEXT, TEXT]


def test_an_attachment_is_not_lost_in_silence(read):
    message = mail(TEXT)
    message.add_attachment(b"x", "application", "pdf", filename="story.pdf")
    with pytest.warns(UserWarning, match=r"attachments \['story.pdf'\] are not read"):
        read("a.eml", bytes(message))


def test_a_page_keeps_its_marks_and_all_its_blocks(read):
    pytest.importorskip("trafilatura")
    later = (
        "<p><q>It costs <b>too</b> much,</q> Bo said, and <q>“no”</q> to the rest of the plan.</p>"
    )
    later += "<ul><li>The first plan was dropped</li></ul><p>- Não, disse ele, que saiu cedo.</p>"
    blocks = "<aside>Buy now</aside>".join(
        f'<div><div class="story-body">{each}</div></div>'
        for each in (BODY + BODY.replace("e", "a"), later)
    )
    head = '<meta property="og:title" content="Café"><meta name="author" content="Ana">'
    page = f"<html><head>{head}</head><body><article>{blocks}</article></body></html>"
    for name, content in (("a.html", page), ("a.mht", bytes(mail(page, "html")))):
        [article] = read(name, content)
        assert article.text.split("\n\n")[4:] == [
            "“It costs too much,” Bo said, and “no” to the rest of the plan.",
            "The first plan was dropped",
            "- Não, disse ele, que saiu cedo.",
        ]
        assert article.extra == {"headline": "Café", "outlet": None, "date": None, "byline": "Ana"}


def test_a_zip_file_is_read_as_a_folder(read):
    files = {"b/c.docx": word(PARAGRAPHS), "a.csv": "id,text\n7,Rain.", "__MACOSX/._a.csv": "x"}
    errors = []
    found = read("a.zip", zipped(files | {"a.png": "", "in.zip": ""}), on_error=errors.append)
    assert found == [("7", "Rain.", {}), ("c", TEXT, {})]
    assert "a.zip/a.png: cannot read" in str(errors[0])
    assert "a.zip/in.zip: a zip file inside another" in str(errors[1])


@pytest.mark.parametrize(("name", "member"), [("a.zip", "a.txt"), ("a.docx", "word/document.xml")])
def test_a_file_that_unpacks_past_the_limit_is_refused_unread(read, name, member):
    pytest.importorskip("docx")
    content = bytearray(zipped({member: "Rain."}))
    size = content.index(b"PK\x01\x02") + 24
    content[size : size + 4] = (3 * 10**9).to_bytes(4, "little")
    with pytest.raises(ValueError, match=f"{name}: .*unpacks to 3,000 MB, and the limit is"):
        read(name, bytes(content))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [*WRITERS, "a.zip", "a.eml", "a.mht"])
def test_a_damaged_file_is_named_and_the_next_is_read(tmp_path, name):
    others = {
        "a.zip": zipped({"x.txt": TEXT}),
        "a.eml": bytes(mail(TEXT)),
        "a.mht": bytes(mail(BODY, "html")),
    }
    whole, generator = others.get(name) or WRITERS[name](PARAGRAPHS), random.Random(0)
    (tmp_path / "z.txt").write_text("Rain.")
    for attempt in range(30):
        content = bytearray(whole[: generator.randrange(len(whole))] if attempt % 2 else whole)
        for _ in range(5 if content else 0):
            content[generator.randrange(len(content))] = generator.randrange(256)
        (tmp_path / name).write_bytes(content)
        errors = []
        assert list(read_articles(tmp_path, on_error=errors.append))[-1].text == "Rain."
        assert all(name in str(error) for error in errors)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.json", "a.zip"])
def test_a_file_with_no_articles_is_pointed_out(read, name):
    with pytest.warns(UserWarning, match=f"{name}: there are no"):
        assert read(name, {"a.json": '{"articles": []}', "a.zip": zipped({})}.get(name, "")) == []


def test_odd_headers_and_a_line_that_starts_with_from_harm_no_mail(read):
    body = "From March to May 2024 it rained.\n"
    mailbox = f"From a@b Mon Mar  2 10:00:00 2026\nFrom: a@\nDate: 1 Jan {'9' * 30}\n\n{body}"
    assert read("a.mbox", mailbox) == [("a", body, {"headline": None, "date": None, "from": "a@"})]
