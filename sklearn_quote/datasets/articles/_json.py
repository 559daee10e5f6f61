"""The records of JSON Lines, and of JSON as APIs give it: an array, or an object that holds one."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import check_decoded
from sklearn_quote.datasets._jsonl import parse_object
from sklearn_quote.datasets._lines import NumberedLine, bad_line, name_of
from sklearn_quote.datasets.articles._columns import (
    Record,
    Records,
    flattened,
    has_own_text,
    names_text,
    normalized,
)
from sklearn_quote.datasets.articles._json_stream import JsonStream

MAX_DEPTH = 4
# Of the arrays that hold articles, and of the objects around those.
_ARRAY_NAMES = re.compile(
    "articles|results?|response|items|docs|documents|data|hits|posts|stories|news|records|rows"
)


def is_json_lines(opening: str) -> bool:
    """Tell whether one of a file's first lines is a whole object, and not an item of an array."""
    if opening.lstrip("\ufeff \t\n").startswith("["):
        return False
    lines = [line.strip("\ufeff\r") for line in opening.split("\n")[:-1] if line.strip()]
    return any(line.startswith("{") and line.rstrip().endswith("}") for line in lines[:2])


def json_lines_records(
    path: FilePath, lines: Iterable[NumberedLine], text_column: str | None
) -> Records:
    """The first record shows whether each line is an article, or an API's answer."""
    are_articles = None
    for number, line in lines:
        if line and not line.isspace():
            try:
                check_decoded(line)
                place, fields = f"{name_of(path)}, line {number}", parse_object(line)
            except ValueError as error:
                yield bad_line(path, number, error)
                continue
            if are_articles is None:
                are_articles = not _article_arrays(fields, text_column)
            yield from (
                [Record(place, fields)]
                if are_articles
                else _articles_in(place, fields, text_column)
            )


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
        yield from _large_object_records(stream, text_column, depth)


def _large_object_records(stream: JsonStream, text_column: str | None, depth: int) -> Records:
    """Stream the arrays of objects in it, unless it turns out to be one long article."""
    place, fields, has_array = stream.place(), dict[str, Any](), False
    for _ in stream.items("{", "}"):
        key = str(stream.value()[0])
        stream.take(":")
        may_hold_articles = stream.opens_objects() and not names_text(fields, text_column)
        may_hold_articles &= stream.peek() == "[" or _is_array_name(key)
        is_usual = stream.peek() == "[" and _is_array_name(key)
        if may_hold_articles and (is_usual or not stream.is_small()):
            has_array = True
            yield from _value_records(stream, text_column, depth + 1)
        else:
            fields[key] = stream.value()[0]
    if not has_array or names_text(fields, text_column):
        yield from _articles_in(place, fields, text_column)


def _decoded_records(stream: JsonStream, text_column: str | None) -> Records:
    place = stream.place()
    value, source = stream.value()
    try:
        check_decoded(source)
    except ValueError as error:
        yield ValueError(f"{place}: {error}")
    else:
        yield from _articles_in(place, value, text_column)


def _articles_in(place: str, value: Any, text_column: str | None) -> Records:
    """Yield an article, or else the articles of an API's answer."""
    if isinstance(value, str):
        yield Record(place, {"text": value})
    elif not isinstance(value, dict):
        yield ValueError(f"{place}: expected an object, not {json.dumps(value):.40}")
    elif not (arrays := _article_arrays(value, text_column)):
        yield Record(place, value)
    else:
        for number, item in enumerate(chain(*arrays), 1):
            yield from _articles_in(f"{place}, item {number}", item, text_column)


def _article_arrays(fields: dict[str, Any], text_column: str | None) -> list[list[Any]]:
    """Find the arrays of articles in an object. One that is itself an article has none."""
    if rows := _keyed_rows(fields, text_column):
        return [rows]
    if names_text(fields, text_column):
        return []
    usual, others = [], []
    for path, value in flattened(fields).items():
        if isinstance(value, list):
            has_text = any(
                isinstance(item, dict) and has_own_text(item, text_column) for item in value
            )
            if _is_array_name(path.rpartition(".")[2]) and (has_text or not value):
                usual.append(value)
            elif has_text:
                others.append(value)
    if any(usual):
        return usual
    return [] if has_own_text(fields, text_column) else others or usual


def _keyed_rows(fields: dict[str, Any], text_column: str | None) -> list[dict[str, Any]]:
    """Read articles by their keys, or a table by its columns, as pandas writes them."""
    values = list(fields.values())
    if fields.keys() - {"index"} == {"columns", "data"} and all(
        isinstance(v, list) for v in values
    ):
        rows = (row for row in fields["data"] if isinstance(row, list))
        return [dict(zip(map(str, fields["columns"]), row, strict=False)) for row in rows]
    if not values or not all(isinstance(value, dict) for value in values):
        return []
    if all(names_text(value, text_column) for value in values) and len(values) > 1:
        return [{"id": key} | value for key, value in fields.items()]
    keys = values[0].keys()
    is_indexed = all(map(str.isdigit, keys)) or (len(keys) > 1 and len(values) > 1)
    if is_indexed and all(value.keys() == keys for value in values):
        return [{name: column[key] for name, column in fields.items()} for key in keys]
    return []


def _is_array_name(key: str) -> bool:
    return bool(_ARRAY_NAMES.fullmatch(normalized(key)))
