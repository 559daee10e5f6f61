import json
import re
from pathlib import Path

import pytest

from sklearn_quote.datasets import read_jsonl
from tests.results import article, records, said, write_results


def page_articles(path="r.html"):
    page = Path(path).read_text("utf-8")
    return list(map(json.loads, re.findall('<script type="application/json">(.*)</script>', page)))


def listed(path="r.html"):
    """Each article's merged speakers, with whether the list shows the quotation."""
    return [[tuple(row[-2:]) for row in each["quotations"]] for each in page_articles(path)]


@pytest.fixture(autouse=True)
def results(run):
    write_results("r.jsonl", [said("Tom Brandt", "Ada Quill"), said("Brandt"), said("Ada Quill")])


@pytest.mark.parametrize("source", ["r.jsonl", "-"])
def test_a_speaker_cuts_out_whole_articles_by_any_form_of_the_name(run, source):
    result = run(f"report {source} --speaker brandt --output r.html", Path("r.jsonl").read_text())
    assert (result.status, result.err) == (
        0,
        "Wrote 2 quotations of Tom Brandt in 2 articles to r.html\n",
    )
    assert listed() == [[("Tom Brandt", True), ("Ada Quill", False)], [("Tom Brandt", True)]]


def test_the_report_of_extract_keeps_what_a_filter_hides(run):
    Path("a.txt").write_text(
        "“It is safe,” Ann Lee said.\n\nTom Reed said that it is not.", "utf-8"
    )
    assert run("extract a.txt --kind direct --output r.html").status == 0
    assert listed() == [[("Ann Lee", True), ("Tom Reed", False)]]
    assert run("extract a.txt --min-confidence 1 --output r.html").status == 0
    assert listed() == [[("Ann Lee", False), ("Tom Reed", False)]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--speaker Quil --output r.html", "no speaker is written 'Quil'"),
        ("--kind direct --output r.html", "no quotation passes"),
        ("--output r.csv", "a name with .html"),
        ("--seed 1 --output r.html", "needs --sample"),
    ],
)
def test_a_report_that_cannot_be_made_is_refused(run, options, message):
    result = run(f"report r.jsonl {options}")
    assert result.status != 0
    assert message in result.err
    assert not Path("r.html").exists()


def test_a_surname_of_several_speakers_is_not_guessed(run):
    names = ["Tom Brandt", "Lena Brandt"]
    write_results("r.jsonl", [said(name, "Brandt", before=name) for name in names])
    assert "Lena Brandt, Tom Brandt" in run("report r.jsonl --speaker Brandt --output r.html").err


def test_a_sample_is_random_repeatable_and_has_articles_with_no_quotation(run):
    write_results("r.jsonl", [(f"Text {number}", []) for number in range(100)])

    def drawn(options):
        run(f"report r.jsonl --output r.html --sample 20 {options}")
        return [int(each["text"].split()[1]) for each in page_articles()]

    first = drawn("")
    assert len(set(first)) == 20
    assert 30 < sum(first) / 20 < 70
    assert first == drawn("--seed 0") != drawn("--seed 1")


def test_only_checked_articles_are_labels(run):
    right = article("{Ann Lee} <said> [that the bridge is safe].")
    wrong = article("{Ann Lee} said that the [bridge] is safe today.")
    write_results("c.jsonl", [right, wrong, right], [{"checked": True}, {"checked": False}])
    result = run("evaluate c.jsonl")
    assert "2 of 3 articles" in result.err
    assert re.search(r"whole +100.0 +100.0 +100.0 +2", result.out)
    assert "articles: 2, quotations: 2" in run("train c.jsonl --from en --output m.model").err
    assert [len(read_jsonl("c.jsonl", skip_unchecked=skip)[0]) for skip in (False, True)] == [3, 2]
    again = records(run("extract c.jsonl --format jsonl").out)
    assert [each.get("checked") for each in again] == [False, False, None]

    write_results("c.jsonl", [wrong], [{"checked": False}])
    assert "no article is checked" in run("evaluate c.jsonl").err
