import csv
import datetime
import gzip
import io
import json
import sys
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sklearn_quote import load_extractor
from sklearn_quote._core.quotation import MAX_CHARACTERS
from sklearn_quote.datasets import read_articles

TEXTS = ["“Até AMANHÃ”, disse o capitão; e saiu.\n\nChoveu.", '"Não", respondeu a irmã, às 9h.']
ROWS = [["ID", "Matéria", "dia"], ["007", TEXTS[0], "2024-05-01"], ["8", TEXTS[1], ""]]
ARTICLES = [("007", TEXTS[0], {"dia": "2024-05-01"}), ("8", TEXTS[1], {"dia": None})]


def table(rows, delimiter=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("news.txt", "\ufeff\r\nOne.\r\nTwo.", [("news", "\nOne.\nTwo.")]),
        ("news.txt", "{Photo} One.", [("news", "{Photo} One.")]),
        ("news.txt", "", [("news", "")]),
        ("news.csv", 'id, text\n1, "a, b"', [("1", "a, b")]),
        ("news.jsonl", '{"text": "a", "quotations": "ignored"}\n\n', [("news", "a")]),
        ("news", '\n{"id": 0, "text": "a"}\n\n{"text": "b"}', [(0, "a"), ("news-2", "b")]),
        ("news.CSV", 'text\n"a, b"\nc, d\n', [("news-1", "a, b"), ("news-2", "c, d")]),
        ("news.tsv", 'id\ttext\n1\t"No," he said.\n', [("1", '"No," he said.')]),
        ("news.csv", "sep=:\nid:text\n1:a\n2:\n", [("1", "a"), ("2", "")]),
        (
            "news.csv",
            "May, all\nid;x\n1;It rained, the mayor said.\n",
            [("1", "It rained, the mayor said.")],
        ),
    ],
)
def test_articles_and_their_ids(read, name, content, expected):
    assert read(name, content) == [(*pair, {}) for pair in expected]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(("delimiter", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_a_table_reads_the_same_however_it_is_saved(read, encoding, delimiter, end):
    rows = [["Notícias de maio, 2024"], ["", "", ""], *ROWS[:2], [], ROWS[2], ["", "", ""]]
    assert read("a.csv", table(rows, delimiter).replace("\n", end).encode(encoding)) == ARTICLES


@pytest.mark.parametrize(
    "text", ["é", "Já", "“Não”", "— É ação…", "a\n" * 200_000 + "maçã"], ids=len
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_few_or_late_accents_are_decoded(read, text, encoding):
    assert read("a.txt", text.encode(encoding))[0].text == text


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cf"]), max_size=30))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_valid_utf_8_is_never_taken_for_another_encoding(read, text):
    assert read("a.txt", f"Rain {text}")[0].text == f"Rain {text}"


def test_another_encoding_can_be_named(read):
    assert read("a.txt", "Łódź".encode("cp1250"), encoding="cp1250")[0].text == "Łódź"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "pt",
            "“A ponte é segura”, afirmou o capitão João Simões. Ele prevê que não haverá obras.",
        ),
        ("en", "“The café is safe,” said Mr. José Núñez. He added that it opens in May."),
    ],
)
def test_decomposed_accents_and_hard_spaces_change_no_quotation(read, language, text):
    def words(text):
        (article,) = read("a.txt", text)
        assert article.text == text
        (found,) = load_extractor(language).predict([article.text])
        spans = [span for one in found for span in one.content + one.cue + one.source]
        return [unicodedata.normalize("NFKC", text[start:end]) for start, end in spans]

    assert words(text)
    assert words(unicodedata.normalize("NFD", text)) == words(text)
    assert words(text.replace(" ", "\xa0")) == words(text)


def test_columns_are_chosen_and_the_others_kept(read):
    line = json.dumps({"id": 1, "Key": "k", "text": "t", "lead": "l", "n": float("nan")})
    found = read("a.jsonl", line, text_column="LEAD", id_column="key")
    assert found == [("k", "l", {"input_id": 1, "input_text": "t", "n": None})]


@pytest.mark.parametrize(
    "options", [{}, {"text_column": "c"}, {"text_column": "a", "id_column": "c"}]
)
def test_an_unclear_or_missing_column_lists_the_columns(read, options):
    with pytest.raises(ValueError, match=r"a\.csv, line 2: .*\['a', 'b'\]"):
        read("a.csv", table([["a", "b"], ["word " * 30] * 2]), **options)


@pytest.mark.parametrize(
    ("name", "head", "good", "bad"),
    [
        *[("a.jsonl", "\n", '{"text": "é"}\n', bad) for bad in (b"{", b"{}", b'{"text": "\xe9"}')],
        *[("a.csv", "id,text\n", "1,é\n", bad) for bad in (b"2", b"2,a,b", b'2,"a" b', b"2,\xe9")],
    ],
)
@pytest.mark.parametrize("before", [0, 1])
def test_reading_goes_on_after_a_bad_record(read, name, head, good, bad, before):
    errors = []
    content = (head + good * before).encode() + bad + b"\n" + good.encode()
    found = read(name, content, on_error=errors.append)
    assert [article.text for article in found] == ["é"] * (before + 1)
    assert [f"{name}, line {before + 2}: " in str(error) for error in errors] == [True]


def test_the_rows_before_a_cut_in_an_archive_are_kept(read):
    errors = []
    assert read("a.csv.gz", gzip.compress(b"id,text\n1,a\n")[:-4], on_error=errors.append) == [
        ("1", "a", {})
    ]
    assert "cannot be read" in str(errors[0])


@pytest.mark.parametrize(
    ("name", "form"), [("a.txt", "%s"), ("a.csv", "id,text\n1,%s"), ("a.jsonl", '{"text": "%s"}')]
)
def test_the_limit_for_one_article(read, name, form):
    assert len(read(name, form % ("a" * MAX_CHARACTERS))[0].text) == MAX_CHARACTERS
    with pytest.raises(ValueError, match=r"line \d: too long.*5,000,000"):
        read(name, form % ("a" * (MAX_CHARACTERS + 1)))


def test_an_overlong_line_is_skipped_in_pieces(read, monkeypatch):
    monkeypatch.setattr("sklearn_quote.datasets._decoding.MAX_LINE", 20)
    errors = []
    assert read("a.jsonl", "x" * 99 + '\n{"text": "b"}', on_error=errors.append) == [
        ("a-2", "b", {})
    ]
    assert ["line 1: too long" in str(error) for error in errors] == [True]


def test_a_folder_is_read_in_order(tmp_path):
    for name in ["c.txt", "b/z.TXT", "a.txt", ".git/x.txt", ".x.txt", "b/p.png", "b/q.xlsx"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Rain.")
    errors = []
    assert [one.id for one in read_articles(tmp_path, on_error=errors.append)] == ["a", "z", "c"]
    assert len(errors) == 2
    assert "p.png: cannot read" in str(errors[0])
    assert "q.xlsx: " in str(errors[1])


def test_excel(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [["Maio"], [], ROWS[0], [7, TEXTS[0], datetime.date(2024, 5, 1)], ROWS[2][:2]]:
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert list(read_articles(tmp_path / "a.xlsx")) == ARTICLES


def test_parquet(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {"id": ["007", "8"], "body": TEXTS, "dia": [datetime.date(2024, 5, 1), None]}
    parquet.write_table(arrow.table(columns), tmp_path / "a.parquet")
    assert list(read_articles(tmp_path / "a.parquet")) == ARTICLES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_saved_page_gives_its_article_alone(read, encoding):
    pytest.importorskip("trafilatura")
    paragraphs = [
        f"“A ponte {n} é segura”, disse o capitão, que não prevê obras." for n in range(6)
    ]
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    page = f"<html><body><nav><a href='/'>Início</a></nav><article>{body}</article></body></html>"
    assert read("a.html", page.encode(encoding)) == [("a", "\n\n".join(paragraphs), {})]


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("a.xlsx", "openpyxl", "tables"),
        ("a.parquet", "pyarrow.parquet", "tables"),
        ("a.html", "trafilatura", "web"),
    ],
)
def test_a_missing_extra_is_named(read, monkeypatch, name, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ValueError, match=rf"{name}: .*sklearn-quote\[{extra}\]"):
        read(name, "")
