import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest

from tests.results import article, records, said, write_results

LONG = "{Tom Brandt} <said> [“we will mend the bridge by June”]."
ARTICLES = [
    article(LONG + "\n{They} <said> [no].", "Tom Brandt", None, confidence=0.9),
    article(LONG.replace("Tom ", ""), confidence=0.6),
    article("{Ada Quill} <thinks> [it is late]."),
]
FIELDS = [
    {"Publication": "Courier", "publishedAt": "2026-03-02T10:00:00Z", "desk": 1},
    {"source": {"name": "Herald"}, "Date": "25/04/2026", "desk": 1},
    {"outlet": "Courier", "date": "April 3, 2025", "desk": 2},
]


@pytest.fixture(autouse=True)
def results(run):
    write_results("r.jsonl", ARTICLES, FIELDS)


def counts(result, *columns):
    assert result.status == 0, result.err
    return [tuple(row[name] for name in columns) for row in records(result.out)]


def test_a_row_a_speaker_in_each_format(run):
    result = run("speakers r.jsonl --format jsonl")
    assert records(result.out)[0] == {
        "speaker": "Tom Brandt",
        "type": "person",
        "quotations": 2,
        "articles": 2,
        "words": 14,
        "direct_share": 1.0,
        "forms": {"Tom Brandt": 1, "Brandt": 1},
    }
    assert result.err == "Articles: 3, quotations: 4, unnamed quotations: 1, speakers: 2.\n"
    run("speakers r.jsonl --output s.csv")
    table = list(csv.DictReader(io.StringIO(Path("s.csv").read_text("utf-8-sig"))))
    assert [row["forms"] for row in table] == ["Tom Brandt; Brandt", "Ada Quill"]
    lines = run("speakers -", Path("r.jsonl").read_text("utf-8")).out.splitlines()
    assert lines[1].split() == ["Tom", "Brandt", "person", "2", "2", "14", "100%", "Brandt", "(1)"]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("outlet", ["Courier", "Courier", "Herald"]),
        ("month", ["2025-04", "2026-03", "2026-04"]),
        ("Year", ["2026", "2025"]),
        ("DESK", ["1", "2"]),
        ("id", ["a2", "a0", "a1"]),
    ],
)
def test_counts_are_split_by_a_column_under_its_usual_names(run, column, values):
    result = run(f"speakers r.jsonl --by {column} --format jsonl")
    assert counts(result, column) == [(value,) for value in values]


@pytest.mark.parametrize("date", [1772064000000, 1772064000, 20260226, "Thu, 26 Feb 2026 10:00:00"])
def test_dates_as_programs_write_them(run, date):
    write_results("r.jsonl", ARTICLES[:1], [{"date": date, "year": "FY25"}])
    assert counts(run("speakers r.jsonl --by day --format jsonl"), "day") == [("2026-02-26",)]
    assert counts(run("speakers r.jsonl --by year --format jsonl"), "year") == [("FY25",)]


@pytest.mark.parametrize(("language", "month"), [("en", None), ("pt", "2026-04")])
def test_a_date_that_could_mean_two_days_is_not_guessed(run, language, month):
    write_results("r.jsonl", ARTICLES[:1], [{"data": "03/04/2026", "detected_language": language}])
    result = run("speakers r.jsonl --by month --format jsonl")
    assert counts(result, "month") == [(month,)]
    assert ("a0, whose date '03/04/2026' is not clear" in result.err) == (month is None)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--kind direct", [("Tom Brandt", 2)]),
        ("--medium thought", [("Ada Quill", 1)]),
        ("--min-confidence 0.9", [("Ada Quill", 1), ("Tom Brandt", 1)]),
        ("--repeats once", [("Ada Quill", 1), ("Tom Brandt", 1)]),
        ("--kind mixed --repeats once", []),
        ("r.jsonl", [("Tom Brandt", 4), ("Ada Quill", 2)]),
    ],
)
def test_filters_and_reprints(run, options, expected):
    result = run(f"speakers r.jsonl {options} --format jsonl")
    assert counts(result, "speaker", "quotations") == expected


def test_the_most_repeated_are_listed(run):
    result = run("speakers r.jsonl --most-repeated 5 --format jsonl")
    assert counts(result, "articles", "speaker", "ids") == [(2, "Tom Brandt", ["a0", "a1"])]


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ("Brandt,José Brandt", "utf-8"),
        ("My list\r\n\r\nAlias;Speaker;\r\n brandt ;José Brandt;\r\n;;\r\n", "cp1252"),
        ('name\tspeaker\n"Brandt"\t"José Brandt"\n', "utf-16"),
        ("speaker,alias\nJosé Brandt,Brandt\n", "utf-8"),
        ("sep=;\nBrandt;José Brandt\n", "utf-8-sig"),
    ],
)
def test_aliases_as_people_save_them(run, table, encoding):
    Path("aliases.csv").write_bytes(table.encode(encoding))
    result = run("speakers r.jsonl --aliases aliases.csv --format jsonl")
    assert counts(result, "speaker") == [("Ada Quill",), ("José Brandt",), ("Tom Brandt",)]
    assert "warning" not in result.err


@pytest.mark.parametrize(
    ("options", "table", "message"),
    [
        ("r.jsonl --aliases t.csv", "Brandt\n", "t.csv, line 1: expected two columns"),
        ("r.jsonl --aliases t.csv", "a,b,c\n", "t.csv, line 1: expected two columns"),
        ("r.jsonl --aliases t.csv", "a,b\nBrandt,\n", "t.csv, line 2: expected two columns"),
        ("r.jsonl --aliases t.csv", "a,b\na,c\n", "line 2: 'a' is already an alias of 'b'"),
        ("r.jsonl --by colour", "", "no column 'colour'"),
        ("r.jsonl --output r.jsonl", "", "also an input"),
        ("r.jsonl --output s.html", "", "use report"),
        ("t.csv", "text\nHello\n", "not a file of results"),
        ("-", '{"text": "Hello"}', 'no article has "quotations"'),
        ("-", "", "no article could be read"),
    ],
)
def test_bad_input_is_named(run, options, table, message):
    Path("t.csv").write_text(table)
    result = run(f"speakers {options}", table)
    assert (result.status, result.out) == (1, "")
    assert message in result.err


@pytest.mark.parametrize("command", ["speakers r.jsonl", "report r.jsonl --output r.html"])
@pytest.mark.parametrize(
    "field", ['"content": [[0, 99]]', '"speaker": 3', '"confidence": "high"', '"cue": 1', "{"]
)
def test_a_bad_line_is_reported_once_and_the_rest_is_used(run, command, field):
    bad = f'{{"text": "No.", "quotations": [{{"content": [[0, 2]], {field}}}]}}\n'
    Path("r.jsonl").write_text(bad + Path("r.jsonl").read_text("utf-8"), "utf-8")
    result = run(command)
    assert (result.status, result.err.count("error: r.jsonl, line 1: ")) == (1, 1)
    assert "Articles: 3" in result.err or "3 articles" in result.err


def test_names_stay_text_in_a_spreadsheet_and_the_terminal(run):
    write_results("r.jsonl", [said("=SUM(A1)"), said("Ann\x1b Lee")])
    assert '"\'=SUM(A1)"' in run("speakers r.jsonl --format csv").out
    assert r"Ann\x1b Lee" in run("speakers r.jsonl").out


@pytest.mark.parametrize("command", ["speakers --repeats once", "report --output r.html"])
def test_neither_command_imports_scikit_learn_or_numba(command):
    script = (
        "import atexit, sys; from sklearn_quote.cli import main; "
        "atexit.register(lambda: print({'sklearn', 'numba'} & sys.modules.keys())); main()"
    )
    arguments = [sys.executable, "-c", script, *command.split(), "r.jsonl"]
    assert subprocess.run(arguments, capture_output=True, check=True).stdout.endswith(b"set()\n")
