"""Speakers and the report: python -m benchmarks.across_articles [merging] [counting] [report]"""

import json
import random
import re
import shutil
import string
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import combinations, count, islice
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import corpora
from benchmarks.measuring import Row, isolated, peak_megabytes, print_table, run_parts, timed

GROUPS = Path(__file__).with_name("speaker_groups")
LANGUAGES = ("en", "pt")
REPORT_ARTICLES, REPORT_QUOTATIONS = 5_000, 50_000
VISITS = 5
# Each runs an action in the page, and waits until the browser has drawn its result.
TIMED_ACTION = """async (action) => {
    const start = performance.now();
    const [id, value] = action;
    const element = document.querySelector(id);
    if (value === null) element.click();
    else Object.assign(element, {value}).dispatchEvent(new Event("input"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
FILTERS = [
    *(("#search", words) for words in ("t", "th", "the", "the tax", '"of the people"', "")),
    *(("#kind", kind) for kind in ("direct", "")),
    *(("#confidence", value) for value in ("0.8", "")),
    ("#speakers button", None),
    ("#clear", None),
    ("#tab-articles", None),
    *(("#search", words) for words in ("tax cut", "")),
    ("#tab-quotations", None),
]
SORTS = [("#sort", key) for key in ("speaker", "headline", "date", "confidence", "")]


@cache
def results(language: str) -> tuple[list[str], Any]:
    """Extract from every article that the corpora have in a language."""
    from sklearn_quote import load_extractor

    parts = [corpora.news(language, part) for part in ("train", "dev", "unlabelled")]
    parts += [corpora.quotations(language, part) for part in ("train", "dev")]
    X = list(dict.fromkeys(text for texts, _ in parts for text in texts))
    return X, load_extractor(language).predict(X)


def merging() -> None:
    from sklearn_quote.archive import count_speakers

    rows: list[Row] = []
    for path in sorted(GROUPS.glob("*.txt")):
        groups = [line.split(" | ") for line in path.read_text("utf-8").splitlines()[1:]]
        gold = {name: number for number, group in enumerate(groups) for name in group}
        counts = Counter(
            {
                (name, each.speaker): n
                for each in count_speakers(*results(path.stem[:2]))
                for name, n in each.forms.items()
            }
        )
        # A surname that is split between rows is scored by the row that has most of it.
        found = {name: row for (name, row), _ in reversed(counts.most_common()) if name in gold}
        true, merged = (
            {(a, b) for a, b in combinations(sorted(found), 2) if each[a] == each[b]}
            for each in (gold, found)
        )
        right = len(true & merged)
        errors = "; ".join(" / ".join(pair) for pair in sorted(true ^ merged))
        shares = 100 * right / len(merged), 100 * right / len(true)
        rows.append([path.stem, len(found), len(true), *shares, errors])
    print_table(["Labels", "Names", "Pairs", "Precision", "Recall", "Wrong pairs"], rows)


def varied_records() -> Iterator[dict[str, Any]]:
    """Repeat the results without end. Each second round has new names, by a cipher."""
    from sklearn_quote.datasets._jsonl import format_record

    lines = [
        format_record(0, text, quotations, {"detected_language": language})
        for language in LANGUAGES
        for text, quotations in zip(*results(language), strict=True)
    ]
    letters, numbers = string.ascii_lowercase, count()
    for turn in count():
        cipher = str.maketrans(letters, "".join(random.Random(turn // 2).sample(letters, 26)))
        for line in lines:
            if turn > 1:
                line = re.sub("[A-Z][a-z]{3,}", lambda word, c=cipher: word[0].translate(c), line)
            record, number = json.loads(line), next(numbers)
            yield record | {
                "id": number,
                "headline": record["text"][:60],
                "outlet": f"Outlet {number % 20}",
                "date": f"2020-{number % 12 + 1:02}-{number % 28 + 1:02}",
            }


def write_records(path: Path, records: Iterator[dict[str, Any]], n_quotations: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        while n_quotations > 0:
            record = next(records)
            n_quotations -= len(record["quotations"])
            print(json.dumps(record, ensure_ascii=False), file=file)


def command_cost(*arguments: Any) -> tuple[float, float]:
    """Return the seconds and the peak megabytes of a command."""

    def run() -> None:
        from sklearn_quote.cli._app import app

        app(list(map(str, arguments)), standalone_mode=False)

    return timed(run)[1], peak_megabytes()


def parsing_seconds(path: Path) -> float:
    with path.open(encoding="utf-8") as file:
        return timed(lambda: sum(len(json.loads(line)) for line in file))[1]


def counting() -> None:
    def rows(folder: Path) -> Iterator[Row]:
        for size in (250_000, 1_000_000):
            write_records(path := folder / "results.jsonl", varied_records(), size)
            peer = isolated(parsing_seconds, path)
            for options in ("", "--repeats once"):
                arguments = "speakers", path, "--output", folder / "out.csv", *options.split()
                seconds, peak = isolated(command_cost, *arguments)
                yield [f"{size:,}", options, seconds, seconds / peer, round(peak)]

    with tempfile.TemporaryDirectory() as folder:
        header = ["Quotations", "Options", "Seconds", "Times `json.loads` alone", "Peak MB"]
        print_table(header, rows(Path(folder)))


def timed_visit(browser: Any, path: Path, bare: Path) -> list[float]:
    """Return the seconds to open the bare page and the report, and the slowest filter and sort."""
    with closing(browser.new_page()) as page:
        _, peer = timed(lambda: page.goto(bare.as_uri()))
    with closing(browser.new_page()) as page:
        _, opening = timed(lambda: (page.goto(path.as_uri()), page.wait_for_selector("li")))
        # Filters are timed from two seconds after opening.
        page.wait_for_timeout(1000 * max(0, 2 - opening))
        slowest = [
            max(page.evaluate(TIMED_ACTION, list(action)) for action in actions)
            for actions in (FILTERS, SORTS)
        ]
    return [peer, opening, *slowest]


def report() -> None:
    from playwright.sync_api import sync_playwright

    per_article = REPORT_QUOTATIONS // REPORT_ARTICLES
    records = (
        record | {"quotations": record["quotations"][:per_article]}
        for record in varied_records()
        if len(record["quotations"]) >= per_article
    )
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path, page_path = Path(folder, "results.jsonl"), Path(folder, "report.html")
        write_records(path, islice(records, REPORT_ARTICLES), REPORT_QUOTATIONS)
        writing, _ = isolated(command_cost, "report", path, "--output", page_path)
        bare = Path(folder, "bare.html")
        parse = "for (const each of window.data.children) JSON.parse(each.textContent);"
        bare.write_text(
            page_path.read_text("utf-8").replace('import "report/main.js";', parse), "utf-8"
        )

        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [timed_visit(browser, page_path, bare) for _ in range(VISITS)]
        peer, opening, *slowest = map(median, zip(*runs, strict=True))
        header = ["MB", "Seconds to write", "To open", "Times parsing alone"]
        row = [round(page_path.stat().st_size / 1e6), writing, f"{opening:.2f}", opening / peer]
        print_table(
            [*header, "Slowest filter, ms", "Slowest sort, ms"], [[*row, *map(round, slowest)]]
        )


if __name__ == "__main__":
    run_parts(merging, counting, report)
