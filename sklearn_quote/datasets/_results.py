"""The JSON Lines that extract writes, or a corrected copy."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import Quotation
from sklearn_quote.datasets._jsonl import labelled_records
from sklearn_quote.datasets._lines import name_of
from sklearn_quote.datasets.articles._articles import Article

Result = tuple[Article, list[Quotation]]
DETECTED_LANGUAGE, EXTRACTED_BY = "detected_language", "extracted_by"
ADDED_FIELDS = DETECTED_LANGUAGE, EXTRACTED_BY

_OTHER_FORMATS = (".csv", ".tsv", ".xlsx", ".html", ".htm", ".parquet")
_EXPECTED = "give the JSON Lines that extract writes, as with --output results.jsonl"


def read_results(path: FilePath, on_error: Callable[[ValueError], None]) -> Iterator[Result]:
    """Stream a file's articles with their quotations. A bad line goes to `on_error`."""
    if os.path.isdir(path) or os.fspath(path).lower().endswith(_OTHER_FORMATS):
        raise ValueError(f"{path}: this is not a file of results; {_EXPECTED}")
    number, has_results = 0, False
    for number, (record, quotations) in enumerate(labelled_records(path, on_error, _check), 1):
        has_results = has_results or "quotations" in record
        extra = {name: record[name] for name in record if name not in ("id", "text", "quotations")}
        article_id = f"{Path(path).stem}-{number}" if record.get("id") is None else record["id"]
        yield Article(article_id, record["text"], extra), quotations
    if number and not has_results:
        raise ValueError(f'{name_of(path)}: no article has "quotations"; {_EXPECTED}')


def _check(quotation: Quotation) -> None:
    """Check the fields that counts and filters rely on."""
    for name in ("speaker", "kind", "medium"):
        value = getattr(quotation, name)
        if value is not None and type(value) is not str:
            raise _wrong_type(name, "text", value)
    for name in ("confidence", "speaker_confidence"):
        value = getattr(quotation, name)
        if value is not None and not (type(value) in (float, int) and 0 <= value <= 1):
            raise _wrong_type(name, "a number from 0 to 1", value)


def _wrong_type(name: str, expected: str, value: Any) -> ValueError:
    return ValueError(f'"{name}" must be {expected} or null, not {json.dumps(value):.40}')
