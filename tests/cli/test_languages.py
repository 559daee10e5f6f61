"""The language of each article, and the warning for one that its model does not know."""

import csv
import io
import json
from pathlib import Path

import pytest

TEXTS = {
    "en": "“The bridge will open in May,” the mayor told reporters yesterday.",
    "pt": "“A ponte abre em maio”, disse ontem a prefeita aos jornalistas.",
    "es": "«El puente abrirá en mayo», dijo ayer la alcaldesa a los periodistas.",
    "de": "„Die Brücke wird im Mai eröffnet“, sagte die Bürgermeisterin gestern.",
}


def write(*texts):
    lines = (json.dumps({"text": text, "language": "given"}) for text in texts)
    Path("in.jsonl").write_text("\n".join(lines))


@pytest.mark.parametrize("jobs", [1, 2])
def test_another_language_is_read_and_named_with_one_warning(run, jobs):
    write(*TEXTS.values(), TEXTS["es"])
    result = run(f"extract in.jsonl --format jsonl --jobs {jobs}")
    records = list(map(json.loads, result.out.splitlines()))
    assert [each["detected_language"] for each in records] == [*TEXTS, "es"]
    assert {each["language"] for each in records} == {"given"}
    assert records[2]["extracted_by"].startswith("pt,")
    warning, _summary = result.err.splitlines()
    assert (result.status, warning[:8]) == (0, "warning:")
    assert "seems to be in es" in warning
    assert "--model encoder" in warning


def test_known_languages_and_texts_with_no_words_give_no_warning(run):
    write(TEXTS["en"], TEXTS["pt"], "", "12 345", "Sim.", "OK \ud83d")
    result = run("extract in.jsonl --format csv")
    assert "warning" not in result.err
    assert [row["detected_language"] for row in csv.DictReader(io.StringIO(result.out))] == [
        "en",
        "pt",
    ]


def test_a_named_model_warns_of_the_other_known_language(run):
    write(TEXTS["pt"])
    assert "in pt, but was read by a model for en" in run("extract in.jsonl --model en").err


def test_a_given_language_is_believed(run):
    write(TEXTS["es"])
    result = run("extract in.jsonl --language pt --format jsonl")
    assert (json.loads(result.out)["detected_language"], "warning" in result.err) == ("pt", False)
