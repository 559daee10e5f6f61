"""The records of JSON Lines, and of JSON as APIs give it: an array, or an object that holds one."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import check_decoded
from sklearn_quote.datasets._jsonl import parse_object
from sklearn_quote.datasets._lines import NumberedLine, bad_line, name_of
from sklearn_quote.datasets.articles._columns import Record, Records, has_own_text, normalized
from sklearn_quote.datasets.articles._json_stream import JsonStream

MAX_DEPTH = 4
_ARRAY_NAMES = "articles results items docs documents data hits posts stories news records rows"


def is_json_lines(opening: str) -> bool:
    """Tell whether one of a file's first lines is a whole object, and not an item of an array."""
    if opening.lstrip("\ufeff \t\n").startswith("["):
        return False
    lines = [line.strip("\ufeff\r") for line in opening.split("\n")[:-1] if line.strip()]
    return any(line.startswith("{") and line.rstrip().endswith("}") for line in lines[:2])


def json_lines_records(
    path: FilePath, lines: Iterable[NumberedLine], text_column: str | None
) -> Records:
    for number, line in lines:
        if line and not line.isspace():
            try:
                check_decoded(line)
                yield from _unwrapped(
                    f"{name_of(path)}, line {number}", parse_object(line), text_column
                )
            except ValueError as error:
                yield bad_line(path, number, error)


def json_records(path: FilePath, chunks: Iterator[str], text_column: str | None) -> Records:
    """Stream the items of each array. Invalid JSON ends the file: no next item can be found."""
    stream = JsonStream(path, chunks)
    while stream.peek():
        yield from _value_records(stream, text_column, depth=0)


def _value_records(stream: JsonStream, text_column: str | None, depth: int) -> Records:
    if depth > MAX_DEPTH:
        raise stream.error("the JSON is nested too deeply")
    if stream.peek() == "[":
        for _ in stream.items("[", "]"):
            yield from _decoded_records(stream, text_column)
    elif stream.peek() != "{" or stream.is_small():
        yield from _decoded_records(stream, text_column)
    else:
        place, fields, has_array = stream.place(), {}, False
        for _ in stream.items("{", "}"):
            key = stream.value()[0]
            stream.take(":")
            is_usual = stream.peek() == "[" and _is_array_name(str(key))
            if is_usual or (stream.peek() in ("[", "{") and not stream.is_small()):
                has_array = True
                yield from _value_records(stream, text_column, depth + 1)
            else:
                fields[str(key)] = stream.value()[0]
        if not has_array:
            yield from _unwrapped(place, fields, text_column)


def _decoded_records(stream: JsonStream, text_column: str | None) -> Records:
    place = stream.place()
    value, source = stream.value()
    try:
        check_decoded(source)
    except ValueError as error:
        yield ValueError(f"{place}: {error}")
    else:
        yield from _unwrapped(place, value, text_column)


def _unwrapped(place: str, value: Any, text_column: str | None) -> Records:
    """Yield an article, or else the articles of an API's answer."""
    if isinstance(value, str):
        yield Record(place, {"text": value})
    elif not isinstance(value, dict):
        yield ValueError(f"{place}: expected an object, not {json.dumps(value):.40}")
    elif has_own_text(value, text_column) or not (arrays := list(_arrays_in(value, text_column))):
        yield Record(place, value)
    else:
        for number, item in enumerate(chain(*arrays), 1):
            yield from _unwrapped(f"{place}, item {number}", item, text_column)


def _arrays_in(
    fields: dict[str, Any], text_column: str | None, depth: int = 0
) -> Iterator[list[Any]]:
    for key, value in fields.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            yield from _arrays_in(value, text_column, depth + 1)
        elif isinstance(value, list):
            objects = [item for item in value if isinstance(item, dict)]
            is_usual = _is_array_name(key) and (bool(objects) or not value)
            if is_usual or any(has_own_text(item, text_column) for item in objects):
                yield value


def _is_array_name(key: str) -> bool:
    return normalized(key) in _ARRAY_NAMES.split()
