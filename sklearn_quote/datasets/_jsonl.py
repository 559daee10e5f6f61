"""JSON Lines: one article a line, for input, output and training alike."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sklearn_quote._files import FilePath
from sklearn_quote._quotation import ROLES, Quotation, check_spans, text_of
from sklearn_quote.datasets._lines import NumberedLine, blame_line, read_lines

_DETAILS = ("kind", "medium", "speaker", "confidence")
# JSON allows these bare, but they steer terminals, end lines for some readers, or have no UTF-8.
_UNSAFE_BARE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def read_jsonl(path: FilePath) -> tuple[list[str], list[list[Quotation]]]:
    """Read articles and their quotations from a JSON Lines file.

    Parameters
    ----------
    path : str or path-like
        A UTF-8 file, gzipped if its name ends in ``.gz``. Each line is an object with
        ``text`` and, if the article has any, ``quotations``.

    Returns
    -------
    X : list of str
        The articles.
    y : list of lists of Quotation
        Their quotations, with each role's text taken from the article. Any whose
        ``content`` is an empty list are passed over.

    Raises
    ------
    ValueError
        If a record is malformed. The message names the file and line.
    """
    X, y = [], []
    for number, record in parse_records(path, read_lines(path)):
        with blame_line(path, number):
            y.append(_quotations_of(record))
        X.append(record["text"])
    return X, y


def parse_records(
    path: FilePath, lines: Iterable[NumberedLine]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Stream the line number and record of each article; every record has a text."""
    for number, line in lines:
        if line.strip():
            with blame_line(path, number):
                record = _parse_record(line)
            yield number, record


def format_record(identifier: Any, text: str, quotations: Iterable[Quotation]) -> str:
    """Write one article as a line of JSON, without the line end."""
    record = {"id": identifier, "text": text, "quotations": [vars(one) for one in quotations]}
    line = json.dumps(record, ensure_ascii=False)
    return _UNSAFE_BARE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def with_texts(text: str, quotation: Quotation) -> Quotation:
    """Check the spans of `quotation`, and fill in the text of each role."""
    check_spans(text, quotation)
    return replace(
        quotation,
        content_text=text_of(text, quotation.content),
        cue_text=text_of(text, quotation.cue),
        source_text=text_of(text, quotation.source),
    )


def _parse_record(line: str) -> dict[str, Any]:
    expected = 'each line must be one JSON object, such as {"text": "..."}'
    try:
        record = json.loads(line.rstrip())
    except json.JSONDecodeError as error:
        raise ValueError(f"invalid JSON ({error.msg}: column {error.colno}); {expected}") from None
    except RecursionError:
        raise ValueError(f"the JSON is nested too deeply; {expected}") from None
    if not isinstance(record, dict):
        raise ValueError(expected)
    if "text" not in record:
        raise ValueError(f'the record has no "text"; its fields are {list(record)}')
    if not isinstance(record["text"], str):
        raise ValueError(f'"text" must be a string, not {json.dumps(record["text"]):.40}')
    return record


def _quotations_of(record: dict[str, Any]) -> list[Quotation]:
    entries = record.get("quotations") or []
    if not isinstance(entries, list):
        raise ValueError('"quotations" must be a list')
    quotations = []
    for entry in entries:
        if not isinstance(entry, dict) or entry.get("content") is None:
            raise ValueError('each quotation must be an object with a "content"')
        fields = {name: entry[name] for name in ROLES + _DETAILS if entry.get(name) is not None}
        quotations.append(with_texts(record["text"], Quotation(**fields)))
    return [quotation for quotation in quotations if quotation.content]
