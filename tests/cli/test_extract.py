import csv
import json
import subprocess
import sys
import warnings
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

import pytest

from sklearn_quote import Quotation
from sklearn_quote.datasets import read_brat

ENGLISH = "“The bridge is safe for all of the buses,” the mayor said."
PORTUGUESE = "«A ponte não é segura para os carros», disse o ministro."


def jsonl(*texts):
    return "".join(json.dumps({"text": text}) + "\n" for text in texts)


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def batches(monkeypatch):
    """Record each batch and its language, in place of extracting."""
    seen = []

    class Recorder:
        def __init__(self, language):
            self.language = language

        def predict(self, X):
            seen.append((self.language, X))
            warnings.warn("a first line\nand a second", stacklevel=1)
            return [[Quotation([[0, len(text)]], content_text=text)] for text in X]

    monkeypatch.setattr("sklearn_quote.batch._extraction.load_extractor", Recorder)
    return seen


def test_the_default_is_a_table_per_article(run):
    Path("bridge.txt").write_text(ENGLISH, "utf-8")
    Path("blank.txt").touch()
    result = run("extract bridge.txt blank.txt")
    summary = "Articles read: 2, empty: 1, skipped: 0, quotations found: 1.\n"
    assert (result.status, result.err) == (0, summary)
    [row] = [line for line in result.out.splitlines() if "The bridge is safe" in line]
    assert all(cell in row for cell in ("mayor", "said", "direct"))
    assert "blank: no quotations found" in result.out


def test_json_lines_have_every_field_in_both_languages(run):
    found = records(run("extract - --format jsonl", jsonl(ENGLISH, PORTUGUESE)).out)
    assert [record["id"] for record in found] == ["stdin-1", "stdin-2"]
    quotations = [record["quotations"][0] for record in found]
    assert [quotation["cue_text"] for quotation in quotations] == ["said", "disse"]
    assert list(quotations[0]) == [field.name for field in fields(Quotation)]


def test_batches_are_split_by_language_and_keep_their_order(run, batches, monkeypatch):
    monkeypatch.setattr("sklearn_quote.batch._extraction.BATCH_CHARACTERS", 150)
    texts = [ENGLISH, PORTUGUESE, ENGLISH + "!", PORTUGUESE + "!"]
    found = records(run("extract - --format jsonl", jsonl(*texts)).out)
    assert batches == [("en", texts[0:3:2]), ("pt", texts[1:2]), ("pt", texts[3:])]
    assert [record["quotations"][0]["content_text"] for record in found] == texts


@pytest.mark.filterwarnings("always")
def test_a_given_language_is_used_and_a_warning_is_one_line(run, batches):
    result = run("extract - --language PT", ENGLISH)
    assert batches == [("pt", [ENGLISH])]
    assert result.err.splitlines()[:-1] == ["warning: a first line and a second"]


def test_the_outputs_name_can_choose_the_format(run):
    assert run("extract - --output out.jsonl", ENGLISH).out == ""
    assert records(Path("out.jsonl").read_text("utf-8"))[0]["text"] == ENGLISH


@pytest.mark.parametrize("output", ["", "--output out.jsonl"])
def test_a_bad_record_is_reported_and_the_rest_are_processed(run, output):
    stdin = jsonl(ENGLISH) + "{broken\n" + jsonl(PORTUGUESE)
    result = run(f"extract - --format jsonl {output}", stdin)
    found = records(Path("out.jsonl").read_text("utf-8") if output else result.out)
    assert (result.status, [record["text"] for record in found]) == (1, [ENGLISH, PORTUGUESE])
    assert result.err.startswith("error: standard input, line 2: invalid JSON")


def test_an_input_of_bad_records_alone_spares_the_earlier_output(run):
    Path("in.jsonl").write_text("{broken\n")
    Path("out.jsonl").write_text("earlier")
    assert run("extract in.jsonl --output out.jsonl").status == 1
    assert [path.read_text() for path in Path().glob("out*")] == ["earlier"]


def test_csv_has_the_columns_of_every_input(run):
    Path("a.csv").write_text("key;words;desk\nA;Ana said it is safe.;café\n", "cp1252")
    late = [{"words": ENGLISH, "key": "B", "day": 3}, {"words": ENGLISH, "key": "C", "late": 1}]
    options = "--text-column words --id-column key --encoding cp1252 --output out.CSV"
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        result = run(f"extract a.csv - {options}", "\n".join(map(json.dumps, late + late[1:])))
    assert (result.status, result.err.count("'late'")) == (0, 1)
    with open("out.CSV", encoding="utf-8-sig", newline="") as file:
        rows = [(row["id"], row["desk"], row["day"]) for row in csv.DictReader(file)]
    assert rows == [("A", "café", ""), ("B", "", "3"), ("C", "", ""), ("C", "", "")]


def test_a_folder_becomes_a_report_or_a_brat_folder(run):
    Path("news").mkdir()
    Path("news/bridge.txt").write_text(ENGLISH, "utf-8")
    assert run("extract news --output report.html").status == 0
    assert "The bridge is safe" in Path("report.html").read_text("utf-8")
    assert run("extract news --format brat --output labels").status == 0
    X, [[quotation]] = read_brat("labels")
    assert (X, quotation.cue_text) == ([ENGLISH], "said")
    assert "in use" in run("extract news --format brat --output labels").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt b.txt", "b.txt: there is no such file"),
        (". --output out.csv", "would be read as input"),
        ("a.txt --output out.xlsx", "cannot write .xlsx"),
        ("a.txt --format brat", "needs --output"),
        ("a.txt --output out.html --resume", "--resume needs"),
        ("- --output out.csv --resume", "--resume needs"),
        ("a.txt --language xx", "no bundled model for 'xx'"),
        ("a.txt --model a.txt", "a.txt"),
        ("a.txt --model missing.model", "missing.model"),
        ("a.txt --output ./a.txt", "also an input"),
        ("a.txt --output nowhere/out", "no folder nowhere"),
    ],
)
def test_a_mistake_gets_one_line(run, arguments, message):
    Path("a.txt").write_text(ENGLISH, "utf-8")
    result = run(f"extract {arguments}")
    assert (result.status, result.out) == (1, "")
    [line] = result.err.splitlines()
    assert line.startswith("error: ")
    assert message in line


@pytest.mark.parametrize("output_format", ["table", "jsonl"])
def test_a_closed_pipe_ends_quietly(tmp_path, output_format):
    path = tmp_path / "many.jsonl"
    path.write_text(jsonl(*[ENGLISH] * 500))
    command = [sys.executable, "-m", "sklearn_quote", "extract", path, "--format", output_format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"many-1" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_results_name_their_model_after_the_inputs_own_columns(run):
    rows = ["text,extracted_by", "Ann Lee said it was late.,Kim", "Rui Sá disse que é tarde.,Kim"]
    Path("in.csv").write_text("\n".join(rows), encoding="utf-8")
    package = f"sklearn-quote {version('sklearn-quote')}"
    records = list(map(json.loads, run("extract in.csv --format jsonl").out.splitlines()))
    assert [record["extracted_by"] for record in records] == [f"en, {package}", f"pt, {package}"]
    assert records[0]["article_extracted_by"] == "Kim"

    header, row, *_ = csv.reader(
        run("extract in.csv --model en-attributions --format csv").out.splitlines()
    )
    assert header[-4:] == [
        "article_extracted_by",
        "speaker_confidence",
        "detected_language",
        "extracted_by",
    ]
    assert (row[-4], row[-1]) == ("Kim", f"en-attributions, {package}")
    assert 0.5 < float(row[-3]) <= 1


def test_a_folder_does_not_hide_the_bundled_model_of_its_name(run):
    Path("en").mkdir()
    Path("en/a.txt").write_text(ENGLISH, encoding="utf-8")
    record = json.loads(run("extract en --model en --format jsonl").out)
    assert record["quotations"][0]["source_text"] == "the mayor"
