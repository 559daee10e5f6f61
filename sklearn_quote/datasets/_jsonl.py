"""JSON Lines: one article a line, for input, output and training alike."""

import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from math import isinf
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import (
    MAX_CHARACTERS,
    ROLES,
    TEXT_OF_ROLE,
    Quotation,
    quotation_in,
)
from sklearn_quote.datasets._decoding import TOO_LONG, check_decoded
from sklearn_quote.datasets._lines import bad_line, name_of, unchecked_lines

CHECKED = "checked"
# JSON allows these unescaped, but they are terminal control codes, line ends to some programs,
# or surrogates, which UTF-8 cannot encode.
_NEEDS_ESCAPING = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# NaN and Infinity, which JSON lacks, count as missing. A number such as 1e999 stays as its text.
DECODER = json.JSONDecoder(
    parse_constant=lambda _: None,
    parse_float=lambda text: text if isinf(number := float(text)) else number,
)


def read_jsonl(
    path: FilePath, *, skip_unchecked: bool = False
) -> tuple[list[str], list[list[Quotation]]]:
    """Read articles and their quotations from a JSON Lines file.

    Parameters
    ----------
    path : str or path-like
        A file in UTF-8, UTF-16 or Windows-1252, gzipped if its name ends in ``.gz``. Each line
        is an object with ``text`` and, if the article has any, ``quotations``.
    skip_unchecked : bool, default=False
        Pass over the articles whose ``checked`` is false, as in a report's download.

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
    X, y, _ = read_labelled(path, skip_unchecked)
    return X, y


def read_labelled(
    path: FilePath, skip_unchecked: bool
) -> tuple[list[str], list[list[Quotation]], int]:
    """Read as `read_jsonl` does, and also count the articles that were passed over."""
    X, y, n_skipped = [], [], 0
    for record, quotations in labelled_records(path):
        if skip_unchecked and record.get(CHECKED) is False:
            n_skipped += 1
        else:
            X.append(record["text"])
            y.append(_as_written(quotations, corrected_speakers(record)))
    return X, y, n_skipped


def corrected_speakers(fields: Mapping[str, Any]) -> Mapping[str, str]:
    """Map each name that a user set in the report to the name that the article itself has."""
    given = fields.get("corrected_speakers")
    pairs = given.items() if isinstance(given, dict) else ()
    return {name: written for name, written in pairs if isinstance(written, str)}


def _as_written(quotations: list[Quotation], written: Mapping[str, str]) -> list[Quotation]:
    """Undo a merge into a name that the article lacks, which no model could give."""
    return [
        replace(each, speaker=written[each.speaker])
        if isinstance(each.speaker, str) and each.speaker in written
        else each
        for each in quotations
    ]


def labelled_records(
    path: FilePath,
    on_error: Callable[[ValueError], None] | None = None,
    check: Callable[[Quotation], None] = lambda _: None,
) -> Iterator[tuple[dict[str, Any], list[Quotation]]]:
    """Stream each line's object and its quotations. With `on_error`, go on after a bad line."""
    first_doubt, n_doubts = "", 0
    for number, line in unchecked_lines(path):
        if line.isspace() or not line:
            continue
        try:
            check_decoded(line)
            record = parse_object(line)
            quotations, doubts = _quotations_of(record)
            for quotation in quotations:
                check(quotation)
        except ValueError as error:
            if on_error is None:
                raise bad_line(path, number, error) from None
            on_error(bad_line(path, number, error))
            continue
        if doubts:
            first_doubt, n_doubts = (
                first_doubt or f"line {number}: {doubts[0]}",
                n_doubts + len(doubts),
            )
        yield record, quotations
    if n_doubts:
        others = f" (and {n_doubts - 1} more such faults)" if n_doubts > 1 else ""
        warnings.warn(f"{name_of(path)}, {first_doubt}{others}", stacklevel=4)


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


def parse_object(line: str) -> dict[str, Any]:
    """Parse one line."""
    expected = 'each line must be one JSON object, such as {"text": "..."}'
    try:
        record = DECODER.decode(line.rstrip())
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


def _quotations_of(record: dict[str, Any]) -> tuple[list[Quotation], list[str]]:
    """Read a record's quotations, and what suggests that it does not say what its writer meant."""
    text, entries = text_field(record, "text"), record.get("quotations") or []
    if not isinstance(entries, list):
        raise ValueError('"quotations" must be a list')
    quotations, doubts = [], _misspellings(record, ["quotations"])
    for entry in entries:
        if not isinstance(entry, dict) or entry.get("content") is None:
            raise ValueError('each quotation must be an object with a "content"')
        quotation = quotation_in(text, entry)
        if "cue" not in entry or "source" not in entry:
            doubts += _misspellings(entry, ROLES)
        for name in TEXT_OF_ROLE.values():
            stored, found = entry.get(name), getattr(quotation, name)
            if (
                stored != found
                and isinstance(stored, str)
                and stored.split() not in ([], found.split())
            ):
                doubts.append(f"{name} {stored[:40]!r} is ignored: its offsets give {found[:40]!r}")
        if quotation.content:
            quotations.append(quotation)
    return quotations, doubts


def _misspellings(fields: dict[str, Any], expected: Iterable[str]) -> list[str]:
    """Describe each missing field for which a list stands under a similar name."""
    found = []
    for name in expected:
        if name not in fields:
            lists = [other for other, value in fields.items() if isinstance(value, list)]
            for similar in get_close_matches(name, lists, n=1):
                found.append(f'there is no "{name}", and {similar!r} is ignored')
    return found
