"""Records with named fields, and the field that holds the text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from statistics import mean
from typing import Any, NamedTuple

SAMPLE_ROWS = 30
PLAIN_TEXT_NAMES = ("text", "texto")
# In the form that `normalized` gives, the likeliest first.
TEXT_NAMES = (
    *PLAIN_TEXT_NAMES,
    *("fulltext", "articletext", "bodytext", "maintext", "articlebody", "body", "content"),
    *("textocompleto", "textointegral", "corpo", "conteudo", "paragraphs", "contentelements"),
    *("article", "story", "artigo", "materia", "noticia", "reportagem"),
)
WORDS_IN_LONG_TEXT, WORDS_IN_PROSE = 20, 5
_MAX_DEPTH = 3


class Record(NamedTuple):
    """The fields of one article, and its `place` as messages give it."""

    place: str
    fields: dict[str, Any]
    missing_columns: Sequence[str] = ()  # The columns that a short row does not reach.


Records = Iterator[Record | ValueError]


def find_column(names: Iterable[str], *wanted: str) -> str | None:
    """Find the first of `wanted` among `names`: exactly, else ignoring case, accents, spacing."""
    names = list(names)
    exact = (name for name in wanted if name in names)
    alike = (name for one in wanted for name in names if normalized(name) == normalized(one))
    return next(chain(exact, alike), None)


def find_text_column(records: Sequence[Record], wanted: str | None) -> str:
    """Choose the column of articles, or raise a ValueError that lists the columns."""
    rows = [flattened(record.fields) for record in records]
    names = list(dict.fromkeys(name for row in rows for name in row))
    if wanted:
        found = find_column(names, wanted)
    else:
        words = {name: mean_words(row.get(name) for row in rows) for name in names}
        long = [name for name in names if words[name] >= WORDS_IN_LONG_TEXT]
        prose = [name for name in names if words[name] >= WORDS_IN_PROSE]
        found = (
            find_column(names, *PLAIN_TEXT_NAMES)
            or _with_usual_name(long)
            or _with_usual_name(prose)
            or _only(long)
            or _only(prose)
            or _with_usual_name(names)
        )
    if found is None:
        problem = f"there is no column {wanted!r}" if wanted else "no column is clearly the text"
        raise ValueError(f"{records[0].place}: {problem}; give --text-column one of {names}")
    return found


def names_text(fields: dict[str, Any], text_column: str | None) -> bool:
    """Tell whether an object has the field that was given, or a usual one at its top."""
    if text_column:
        return find_column(flattened(fields), text_column) is not None
    texts = (name for name, value in fields.items() if isinstance(joined_paragraphs(value), str))
    return "text" in fields or find_column(texts, *TEXT_NAMES) is not None


def has_own_text(fields: dict[str, Any], text_column: str | None) -> bool:
    """Tell whether an object names its text, or has a field at any depth that may be one."""
    if text_column or "text" in fields:
        return names_text(fields, text_column)
    values = {name: joined_paragraphs(value) for name, value in flattened(fields).items()}
    texts = [name for name, value in values.items() if isinstance(value, str)]
    is_long = (mean_words([values[name]]) >= WORDS_IN_LONG_TEXT for name in texts)
    return _with_usual_name(texts) is not None or any(is_long)


def flattened(fields: Mapping[str, Any], depth: int = 0) -> dict[str, Any]:
    """Name each nested field by its path, as in ``fields.body``."""
    flat: dict[str, Any] = {}
    for name, value in fields.items():
        if isinstance(value, dict) and value and depth < _MAX_DEPTH:
            flat |= {f"{name}.{inner}": each for inner, each in flattened(value, depth + 1).items()}
        else:
            flat[name] = value
    return flat


def take_field(fields: Mapping[str, Any], path: str) -> tuple[Any, dict[str, Any]]:
    """Return the value at a path that `flattened` gives, and the fields without it."""
    rest = dict(fields)
    if path in rest:
        return rest.pop(path), rest
    outer = next(
        name for name in rest if isinstance(rest[name], dict) and path.startswith(f"{name}.")
    )
    value, rest[outer] = take_field(rest[outer], path[len(outer) + 1 :])
    if not rest[outer]:
        del rest[outer]
    return value, rest


def joined_paragraphs(value: Any) -> Any:
    """Make one text of a list of paragraphs. Any other value stays as it is."""
    if isinstance(value, list) and (not value or _are_paragraphs(value)):
        return "\n\n".join(filter(None, map(_paragraph_text, value)))
    return value


def mean_words(cells: Iterable[Any]) -> float:
    texts = (cell for cell in map(joined_paragraphs, cells) if isinstance(cell, str) and cell)
    return mean([_n_words(text[:1000]) for text in texts] or [0])


@lru_cache(maxsize=1024)
def normalized(name: str) -> str:
    return re.sub(r"[\s_\-\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())


def _n_words(text: str) -> int:
    """Chinese and Japanese have no spaces, and about two letters a word."""
    n_unspaced = 0 if text.isascii() else len(re.findall("[\u3040-\u9fff]", text))
    return len(text.split()) + n_unspaced // 2


def _are_paragraphs(value: Any) -> bool:
    """They are strings, or blocks such as {"type": "paragraph", "text": "..."}."""
    if not isinstance(value, list) or not any(map(_paragraph_text, value)):
        return False
    is_article = any(
        isinstance(item, dict) and find_column(item, "title", "headline") for item in value
    )
    return not is_article and all(isinstance(item, str | dict | None) for item in value)


def _paragraph_text(item: Any) -> str:
    values = (
        map(item.get, ("text", "content", "value", "html")) if isinstance(item, dict) else [item]
    )
    return next((value for value in values if isinstance(value, str)), "")


def _with_usual_name(names: list[str]) -> str | None:
    """A nested field may have it in any part of its path, as ``content.rendered`` does."""
    nested = (
        name for usual in TEXT_NAMES for name in names if usual in map(normalized, name.split("."))
    )
    return find_column(names, *TEXT_NAMES) or next(nested, None)


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None
