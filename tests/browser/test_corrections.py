from pathlib import Path

import pytest

from sklearn_quote.cli import main
from sklearn_quote.datasets import read_jsonl
from tests.browser.conftest import ARTICLES, FIELDS
from tests.browser.pages import downloaded, quotations, select, speakers
from tests.results import records


def corrected(page):
    """Read the download as `train` does, and describe the first article's quotations."""
    Path("c.jsonl").write_text(downloaded(page, "corrected"), "utf-8")
    own = read_jsonl("c.jsonl")[1][0]
    return [(each.speaker, each.source_text, each.cue_text, each.content_text) for each in own]


def test_with_no_correction_the_download_is_the_input(page):
    found = records(downloaded(page, "corrected"))
    for record, given, fields in zip(
        found, records(Path("r.jsonl").read_text("utf-8")), FIELDS, strict=True
    ):
        assert record.items() >= {**fields, "text": given["text"], "checked": False}.items()
        for quotation, original in zip(record["quotations"], given["quotations"], strict=True):
            assert quotation | {"kind": None, "medium": None} == original


def test_each_correction_survives_a_reload_and_can_be_undone(page):
    before = corrected(page)
    page.click("blockquote")
    page.fill("#speaker", "Anna Lee")
    page.keyboard.press("Enter")
    for button in ("#end-earlier", "#end-earlier", "#end-later", "#start-later", "#no-cue"):
        page.click(button)
    page.click("#text .label >> nth=1")
    page.click("#reject")
    for words, button in (
        ("that it rains", "#add"),
        ("Cy Dunn", "#as-source"),
        ("added", "#as-cue"),
    ):
        select(page, "#text", words)
        page.click(button)
    page.check("#checked")
    page.reload()
    assert corrected(page) == [
        ("Anna Lee", "Ann Lee", "", "café is open"),
        (None, "Cy Dunn", "added", "that it rains"),
    ]
    assert read_jsonl("c.jsonl", skip_unchecked=True)[0] == [ARTICLES[0][0]]

    page.click("#close")
    assert quotations(page)[:2] == ["café is open", "that it rains"]
    for _ in range(11):
        page.click("header .undo")
    assert page.is_hidden("header .undo")
    page.reload()
    assert corrected(page) == before


def test_selected_words_become_the_content_or_more_of_it(page):
    page.click("blockquote")
    for words, button in (("café", "#as-content"), ("today", "#as-piece")):
        select(page, "#text", words)
        page.click(button)
    assert corrected(page)[0][3] == "café today"


def test_a_merge_reaches_the_quotations_that_a_filter_hides(page):
    page.select_option("#kind", "direct")
    page.click("#speakers button")
    page.fill("#merge-into", "bo reed")
    page.keyboard.press("Enter")
    page.click("#clear")
    assert speakers(page)[0] == ("Bo Reed", "3", "2")
    assert [each[0] for each in corrected(page)] == ["Bo Reed", "Bo Reed"]
    # The second article lacks that name, so it is counted under it and learned as it is written.
    assert records(Path("c.jsonl").read_text("utf-8"))[1]["quotations"][0]["speaker"] == "Bo Reed"
    assert read_jsonl("c.jsonl")[1][1][0].speaker == "Lee"


def test_a_name_that_the_reader_parted_is_not_merged_again(page, capfd):
    page.locator("blockquote").nth(2).click()
    page.fill("#speaker", "Lee")
    page.keyboard.press("Enter")
    corrected(page)
    with pytest.raises(SystemExit, match="0"):
        main(["speakers", "c.jsonl", "--format", "jsonl"])
    assert [row["speaker"] for row in records(capfd.readouterr().out)] == [
        "Ann Lee",
        "Bo Reed",
        "Lee",
    ]


def test_a_cut_report_downloads_whole_articles(open_report):
    page = open_report("--speaker", "Bo Reed")
    page.fill("#search", "nothing has this")
    assert [each[0] for each in corrected(page)] == ["Ann Lee", "Bo Reed"]
    page.click("#clear")
    assert quotations(page) == ["it is “shut”"]


def test_a_sample_is_checked_article_by_article(open_report):
    page = open_report("--sample", "3")
    page.click("#list .opens")
    for _ in range(2):
        page.check("#checked")
        page.click("#next")
    assert page.is_disabled("#next")
    assert [each["checked"] for each in records(downloaded(page, "corrected"))] == [
        True,
        True,
        False,
    ]


def test_the_reader_is_told_if_corrections_are_not_saved(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.click("blockquote")
    page.click("#reject")
    page.click("#close")
    assert page.is_visible("#unsaved")
    assert len(corrected(page)) == 1
