import shutil
from pathlib import Path

import pytest

from sklearn_quote.cli import main
from tests.results import article, write_results

QUIET = ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
MARKUP = "=1+1\"'><img src=x></script><!--&amp; $key"
ARTICLES = [
    article(
        "😀 {Ann Lee} <said> [the café is open today].\n{Bo Reed} <said> [it is “shut”].\n"
        "Cy Dunn added that it rains.",
        confidence=0.896,
    ),
    article("{Lee} <said> [“The open café is late.”]", confidence=0.4),
    ("Rain fell.", []),
    article("BBC: {قال الوزير} [إن الجسر آمن وسيفتح أمام السيارات غدا]", None),
]
FIELDS = [
    {"id": "open-1", "title": "Café opens", "source": "Courier", "date": "2026-03-02"},
    {"id": 2**60 + 1, "headline": "A late start", "outlet": "Herald", "date": "1 Feb 2026"},
    {"id": "open-3", MARKUP: MARKUP},
    {"headline": MARKUP, "detected_language": "ar"},
]


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    name = request.param
    path = next(filter(None, map(shutil.which, [name, f"{name}-browser", f"{name}-esr"])), None)
    if path is None:
        pytest.skip(f"{name} is not on PATH")
    options = {"args": QUIET} if name == "chromium" else {"channel": "moz-firefox"}
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        try:
            browser = getattr(playwright, name).launch(executable_path=path, **options)
            browser.new_page().close()
        except api.Error as error:
            if name == "chromium":
                raise
            pytest.skip(f"this Playwright cannot drive this Firefox: {error.message:.100}")
        yield browser
        browser.close()


@pytest.fixture
def open_report(browser, tmp_path, monkeypatch):
    """Write a report and open it. The page must raise nothing, and fetch nothing."""
    monkeypatch.chdir(tmp_path)
    page, errors, requests = browser.new_page(), [], []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(*options, articles=ARTICLES, fields=FIELDS):
        write_results("r.jsonl", articles, fields)
        with pytest.raises(SystemExit, match="0"):
            main(["report", "r.jsonl", "--output", "r.html", *options])
        page.goto(Path("r.html").resolve().as_uri())
        return page

    yield open_report
    page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(("file:", "data:", "blob:"))] == []


@pytest.fixture
def page(open_report):
    return open_report()
