"""Reading articles, beside extracting from them: python -m benchmarks.reading"""

import csv
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpora
from benchmarks.measuring import Row, isolated, peak_megabytes, print_table, timed

USUAL, LARGE = 2_000, 20_000  # articles
NAMES = ("texts", "a.csv", "a.tsv", "a.jsonl", "a.json", "a.xlsx", "a.parquet")


def write(path: Path, texts: list[str]) -> None:
    rows = [{"id": number, "outlet": "Courier", "body": text} for number, text in enumerate(texts)]
    if path.suffix in (".csv", ".tsv"):
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="," if path.suffix == ".csv" else "\t")
            writer.writeheader()
            writer.writerows(rows)
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    elif path.suffix == ".json":
        path.write_text(json.dumps({"status": "ok", "articles": rows}))
    elif path.suffix:
        import pandas as pd

        table = pd.DataFrame(rows)
        (table.to_excel if path.suffix == ".xlsx" else table.to_parquet)(path, index=False)
    else:
        path.mkdir(exist_ok=True)
        for number, text in enumerate(texts):
            (path / f"{number}.txt").write_text(text, "utf-8")


def reading_cost(path: Path) -> tuple[float, float]:
    """Return the seconds for each article, and the peak megabytes."""
    from sklearn_quote.datasets import read_articles

    count, seconds = timed(lambda: sum(1 for _ in read_articles(path)))
    return seconds / count, peak_megabytes()


def extraction_seconds(texts: list[str]) -> float:
    from sklearn_quote import load_extractor

    extractor = load_extractor("en")
    extractor.predict(texts[:5])
    return timed(lambda: extractor.predict(texts))[1] / len(texts)


def rows(folder: Path) -> Iterator[Row]:
    texts = [text[:32_000] for text in corpora.news("en", "train")[0]]  # a cell's limit in Excel
    peer = isolated(extraction_seconds, texts)
    for name in NAMES:
        costs = []
        for size in (USUAL, LARGE):
            write(folder / name, [f"{texts[n % len(texts)]} {n}" for n in range(size)])
            costs.append(isolated(reading_cost, folder / name))
        yield [
            Path(name).suffix or ".txt",
            round(peer / costs[1][0]),
            *(round(c[1]) for c in costs),
        ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        header = ["Input", "Times as fast as extraction", f"MB for {USUAL:,}", f"MB for {LARGE:,}"]
        print_table(header, rows(Path(name)))
