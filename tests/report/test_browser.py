import shutil

import pytest

from sklearn_quote import Quotation
from sklearn_quote.report import highlight

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
MARKUP = "\"'><img src=x></script>&amp; $script"
TEXTS = ["Ann said the café is open. Bo said it is shut.", "Ann said no.", "Rain fell.", MARKUP]
QUOTATIONS = [
    [
        Quotation([(9, 25)], [(4, 8)], [(0, 3)], kind="indirect", speaker="Ann", confidence=0.9),
        Quotation([(35, 45)], [(30, 34)], [(27, 29)], kind="mixed", speaker="Bo", confidence=0.4),
    ],
    [Quotation([(9, 11)], [(4, 8)], [(0, 3)], kind="direct", speaker="Ann", confidence=0.6)],
    [],
    [Quotation([(0, 7)], kind=MARKUP, speaker=MARKUP)],
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, tmp_path):
    path = tmp_path / "report.html"
    highlight(TEXTS, QUOTATIONS, ids=["one", "two", "three", MARKUP]).save(path)
    page = browser.new_page()
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert errors == []
    assert requests == [path.as_uri()]


def shown(page):
    titles = page.locator("article:not([hidden]) h3").all_text_contents()
    return page.text_content("#count"), titles


def test_filters_combine_and_clear(page):
    everything = shown(page)
    assert everything[0] == "4 quotations in 4 articles"
    page.select_option("#speaker", "Ann")
    assert shown(page) == ("2 quotations in 2 articles", ["one", "two"])
    assert page.locator(".label:visible bdi").all_text_contents() == ["Ann", "Ann"]
    page.fill("#confidence", "0.9")
    assert shown(page) == ("1 quotation in 1 article", ["one"])
    page.select_option("#kind", "direct")
    assert page.is_visible("#nothing")
    page.click("#clear")
    assert shown(page) == everything


def test_search_finds_quotations_ids_and_other_text(page):
    for words, expected in {
        "CAFE ann": ("1 quotation in 1 article", ["one"]),
        "two": ("1 quotation in 1 article", ["two"]),
        "rain": ("0 quotations in 1 article", ["three"]),
        "indirect": ("0 quotations in 0 articles", []),
    }.items():
        page.fill("#search", words)
        assert shown(page) == expected


def test_the_keyboard_reaches_everything(page):
    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)
        return shown(page)[0]

    assert press("/ s a i d Enter") == "3 quotations in 2 articles"
    assert press("Tab Tab ArrowDown") == "1 quotation in 1 article"
    assert press("Tab ArrowRight Tab Enter") == "4 quotations in 4 articles"
    assert press("Tab Enter") == "2 quotations in 2 articles"
    assert page.locator("[aria-pressed=true]").all_text_contents() == ["Ann"]
    assert press("Enter") == "4 quotations in 4 articles"


def test_the_table_counts_quotations_and_articles(page):
    assert page.locator("tbody tr:first-child > *").all_text_contents() == ["Ann", "2", "2"]


def test_markup_in_text_ids_and_speakers_stays_text(page):
    page.select_option("#speaker", MARKUP)
    assert shown(page) == ("1 quotation in 1 article", [MARKUP])
    assert page.locator("img").count() == 0


def test_roles_differ_without_colour_in_print(page):
    page.emulate_media(media="print")
    look = """mark => {
        const style = getComputedStyle(mark);
        return [style.fontWeight, style.fontStyle, style.textDecorationLine].join();
    }"""
    roles = ("content", "cue", "source")
    assert len({page.locator(f"article .{role}").first.evaluate(look) for role in roles}) == 3
    assert page.is_hidden("form")
