import csv
import io
from pathlib import Path

import pytest

from tests.browser.conftest import MARKUP
from tests.browser.pages import downloaded, quotations, select, speakers
from tests.results import records, said

OPEN, SHUT, LATE = "the café is open today", "it is “shut”", "“The open café is late.”"
ARABIC = "إن الجسر آمن وسيفتح أمام السيارات غدا"
NAMES = [f"Ann Name{letter}{other}" for letter in "abcde" for other in "abcdefghijklmnopqrst"]


@pytest.fixture
def chromium(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright can do this only in its own build of Firefox")


def test_a_quotation_has_its_origin_and_opens_in_its_article(page):
    assert page.text_content("#count") == "4 quotations in 3 articles"
    row = page.locator("#list li").nth(2)
    assert row.locator("bdi").all_text_contents()[0] == "Ann Lee"
    assert row.locator("p").last.text_content() == "A late start  · Herald · 2026-02-01"
    row.locator(".opens").click()
    assert page.text_content("#headline") == "A late start"
    assert page.locator("#text .current").all_text_contents() == ["Lee", "said", LATE]
    page.click("#previous")
    assert page.text_content("#text .content.current") == SHUT
    page.keyboard.press("Escape")
    page.wait_for_selector("#list li:nth-child(2) .opens:focus")


def test_search_reads_quotations_and_phrases_but_no_ids(page):
    for words, expected in {
        "OPEN cafe": [OPEN, LATE],
        '"open café"': [LATE],
        "“is open” ann": [OPEN],
        '"pen café"': [],
        '"today said"': [],
        "open-1": [],
        "reed": [SHUT],
    }.items():
        page.fill("#search", words)
        assert quotations(page) == expected, words
    page.click("#tab-articles")
    page.fill("#search", "rain")
    assert page.locator("#list h2").all_text_contents() == ["Café opens", "open-3"]


def test_the_table_counts_what_is_shown(page):
    assert speakers(page) == [("Ann Lee", "2", "2"), ("Bo Reed", "1", "1"), ("(Unnamed)", "1", "1")]
    page.select_option("#kind", "direct")
    assert speakers(page) == [("Ann Lee", "1", "1")]
    page.click("#clear")
    page.click("#speakers button")
    assert speakers(page)[:2] == [("Ann Lee", "2", "2"), ("Bo Reed", "–", "–")]
    assert page.text_content("#chosen-forms") == "Also written: Lee"


def test_the_confidence_that_a_label_shows_keeps_its_quotation(page):
    assert "0.90" in page.locator("#list li").first.text_content()
    page.fill("#confidence", "0.90")
    assert quotations(page) == [OPEN, SHUT, ARABIC]
    page.fill("#confidence", "0.91")
    assert quotations(page) == [ARABIC]


def test_sorting_puts_empty_values_last(page):
    page.select_option("#sort", "date")
    assert quotations(page) == [LATE, OPEN, SHUT, ARABIC]
    page.select_option("#sort", "speaker")
    page.check("#reverse")
    assert quotations(page) == [SHUT, OPEN, LATE, ARABIC]


def test_the_address_holds_the_view(page):
    page.fill("#search", "café")
    page.select_option("#kind", "direct")
    page.reload()
    assert (quotations(page), page.input_value("#search")) == ([LATE], "café")
    page.evaluate("history.back()")
    page.wait_for_selector("#list li:nth-child(2)")
    assert (quotations(page), page.input_value("#kind")) == ([OPEN, LATE], "")


@pytest.mark.parametrize("width", [1200, 360])
def test_choosing_a_speaker_by_keyboard_keeps_the_place_and_the_focus(open_report, width):
    page = open_report(articles=[said(name) for name in NAMES], fields=[])
    page.set_viewport_size({"width": width, "height": 500})
    if width < 500:
        page.click("aside summary")
    button = page.locator("#speakers button").nth(25)
    button.focus()
    place = button.bounding_box()
    for expected in ("1 quotation in 1 article", "100 quotations in 100 articles"):
        page.keyboard.press("Enter")
        assert page.text_content("#count") == expected
        assert page.locator("#speakers :focus").bounding_box() == place


def test_a_long_list_is_drawn_on_scrolling(open_report):
    page = open_report(articles=[said(name) for name in NAMES], fields=[])
    assert len(quotations(page)) < len(NAMES)
    page.locator("#list li").last.scroll_into_view_if_needed()
    page.wait_for_selector("#list li:nth-child(41)", state="attached")


def test_a_phone_has_a_quotation_on_its_first_screen(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.reload()
    box = page.locator("blockquote").first.bounding_box()
    assert box["y"] + box["height"] < 640
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_each_article_has_its_language_and_direction(page):
    look = "element => [element.closest('[lang]').lang, getComputedStyle(element).direction]"
    found = [each.evaluate(look) for each in page.locator("blockquote").all()[2:]]
    assert found == [["en", "ltr"], ["ar", "rtl"]]
    page.locator("blockquote").last.click()
    assert page.locator("#text").evaluate(look) == ["ar", "rtl"]


@pytest.mark.usefixtures("chromium")
def test_a_copy_has_its_speaker_and_source(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    origin = "\n— Ann Lee, in Café opens, Courier, 2026-03-02"
    page.click("#list .action")
    assert page.evaluate("navigator.clipboard.readText()") == OPEN + origin
    for selector, words in (("blockquote", "is open"), ("#text", "café is")):
        select(page, selector, words)
        page.keyboard.press("Control+c")
        assert page.evaluate("navigator.clipboard.readText()") == words + origin
        page.locator("#list .opens").first.dispatch_event("click")


@pytest.mark.usefixtures("chromium")
def test_a_download_is_a_file_and_roles_differ_in_print(page):
    page.click("#downloads summary")
    with page.expect_download() as download:
        page.click("#download-corrected")
    assert len(records(Path(download.value.path()).read_text("utf-8"))) == 4
    page.click("blockquote")
    page.emulate_media(media="print")
    look = (
        """mark => ["fontWeight", "fontStyle"].map((key) => getComputedStyle(mark)[key]).join()"""
    )
    roles = ("content", "cue", "source")
    assert len({page.locator(f"#text .{role}").first.evaluate(look) for role in roles}) == 3
    assert page.is_hidden("#editor")


def test_what_is_shown_downloads_and_text_stays_text(page):
    assert page.locator("#list .opens").last.text_content() == MARKUP
    assert page.locator("img").count() == 0
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "csv").removeprefix("\ufeff"))))
    assert (rows[0]["content"], rows[0]["content_offsets"]) == (OPEN, "[[15,37]]")
    assert (rows[2]["speaker"], rows[2]["speaker_as_written"]) == ("Ann Lee", "Lee")
    assert (rows[2]["id"], rows[3]["headline"]) == (str(2**60 + 1), "'" + MARKUP)

    page.fill("#search", "shut")
    [record] = records(downloaded(page, "jsonl"))
    assert [each["content_text"] for each in record["quotations"]] == [SHUT]
    assert record["checked"] is False
