"""JSON Lines: one article a line, for input, output and training alike."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import MAX_CHARACTERS, ROLES, Quotation, check_spans, text_of
from sklearn_quote.datasets._decoding import TOO_LONG
from sklearn_quote.datasets._lines import errors_at_line, name_of, read_lines

_DETAILS = ("kind", "medium", "speaker", "confidence", "speaker_confidence")
# JSON allows these unescaped, but they are terminal control codes, line ends to some programs,
# or surrogates, which UTF-8 cannot encode.
_NEEDS_ESCAPING = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def read_jsonl(path: FilePath) -> tuple[list[str], list[list[Quotation]]]:
    """Read articles and their quotations from a JSON Lines file.

    Parameters
    ----------
    path : str or path-like
        A file in UTF-8, UTF-16 or Windows-1252, gzipped if its name ends in ``.gz``. Each line
        is an object with ``text`` and, if the article has any, ``quotations``.

    Returns
    -------
    X : list of str
        The articles.
    y : list of lists of Quotation
        Their quotations, with each role's text taken from the article. Any whose
        ``content`` is an empty list are skipped.

    Raises
    ------
    ValueError
        If a record is malformed. The message names the file and line.

    Warns
    -----
    UserWarning
        If a field seems misspelt, or a role's stored text is not that of its offsets.
    """
    X, y, doubts = [], [], list[str]()
    for number, line in read_lines(path):
        if line.strip():
            with errors_at_line(path, number):
                record = parse_object(line)
                X.append(text_field(record, "text"))
                y.append(_quotations_of(record))
            doubts += (f"line {number}: {doubt}" for doubt in _doubts(record))
    if doubts:
        others = f" (and {len(doubts) - 1} more such faults)" if len(doubts) > 1 else ""
        warnings.warn(f"{name_of(path)}, {doubts[0]}{others}", stacklevel=2)
    return X, y


def format_record(
    identifier: Any, text: str, quotations: Iterable[Quotation], extra: Mapping[str, Any] = {}
) -> str:
    """Write one article as a line of JSON, with the `extra` fields whose names are not taken."""
    record = {"id": identifier, "text": text, "quotations": [vars(one) for one in quotations]}
    return json_line(record | {name: extra[name] for name in extra if name not in record})


def json_line(record: Mapping[str, Any]) -> str:
    """Write one printable line of JSON, without the line end."""
    line = json.dumps(record, ensure_ascii=False)
    return _NEEDS_ESCAPING.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def with_texts(text: str, quotation: Quotation) -> Quotation:
    """Check the spans of `quotation`, and fill in the text of each role."""
    check_spans(text, quotation)
    return replace(
        quotation,
        content_text=text_of(text, quotation.content),
        cue_text=text_of(text, quotation.cue),
        source_text=text_of(text, quotation.source),
    )


def parse_object(line: str) -> dict[str, Any]:
    """Parse one line. NaN and Infinity, which JSON lacks, count as missing."""
    expected = 'each line must be one JSON object, such as {"text": "..."}'
    try:
        record = json.loads(line.rstrip(), parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise ValueError(f"invalid JSON ({error.msg}: column {error.colno}); {expected}") from None
    except RecursionError:
        raise ValueError(f"the JSON is nested too deeply; {expected}") from None
    if not isinstance(record, dict):
        raise ValueError(expected)
    return record


def text_field(record: Mapping[str, Any], name: str) -> str:
    """Return the article that `record` holds under `name`."""
    if name not in record:
        raise ValueError(f'the record has no "{name}"; its fields are {list(record)}')
    if not isinstance(record[name], str):
        raise ValueError(f'"{name}" must be a string, not {json.dumps(record[name]):.40}')
    if len(record[name]) > MAX_CHARACTERS:
        raise ValueError(TOO_LONG)
    return record[name]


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


def _doubts(record: dict[str, Any]) -> Iterator[str]:
    """Describe what suggests that a valid record does not say what its writer meant."""
    yield from _misspellings(record, ["quotations"])
    for entry in record.get("quotations") or ():
        yield from _misspellings(entry, ROLES)
        for role in ROLES:
            stored = entry.get(f"{role}_text")
            found = text_of(record["text"], entry.get(role) or ())
            if isinstance(stored, str) and stored and stored.split() != found.split():
                yield f"{role}_text {stored[:40]!r} is ignored: its offsets give {found[:40]!r}"


def _misspellings(fields: dict[str, Any], expected: Iterable[str]) -> Iterator[str]:
    """Describe each missing field for which a list stands under a similar name."""
    lists = [name for name, value in fields.items() if isinstance(value, list)]
    for name in expected:
        if name not in fields and (similar := get_close_matches(name, lists, n=1)):
            yield f'there is no "{name}", and {similar[0]!r} is ignored'
