"""Records with named fields: finding a table's header, and the column that holds the text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, zip_longest
from statistics import mean, mode
from typing import Any, NamedTuple

from sklearn_quote.datasets._lines import look_ahead

SAMPLE_ROWS = 30
PLAIN_TEXT_NAMES = ("text", "texto")
# In the form that `_normalized` gives, the likeliest first.
_TEXT_NAMES = (
    *PLAIN_TEXT_NAMES,
    *("fulltext", "articletext", "bodytext", "maintext", "articlebody", "body", "content"),
    *("textocompleto", "textointegral", "corpo", "conteudo"),
    *("article", "story", "artigo", "materia", "noticia", "reportagem"),
)
_MAX_NAME_LENGTH = 60
_WORDS_IN_LONG_TEXT = 20
_WORDS_IN_PROSE = 5


class Row(NamedTuple):
    """The cells of a row, and its `place` as messages give it: "news.csv, line 3"."""

    place: str
    cells: Sequence[Any]


class Record(NamedTuple):
    """The fields of one article, and its `place` as messages give it."""

    place: str
    fields: dict[str, Any]
    missing_columns: Sequence[str] = ()  # The columns that a short row does not reach.


def find_column(names: Iterable[str], *wanted: str) -> str | None:
    """Find the first of `wanted` among `names`: exactly, else ignoring case, accents, spacing."""
    names = list(names)
    exact = (name for name in wanted if name in names)
    alike = (name for one in wanted for name in names if _normalized(name) == _normalized(one))
    return next(chain(exact, alike), None)


def find_text_column(records: Sequence[Record], wanted: str | None) -> str:
    """Choose the column of articles, or raise a ValueError that lists the columns."""
    names = list(dict.fromkeys(name for record in records for name in record.fields))
    if wanted:
        found = find_column(names, wanted)
    else:
        words = {name: _mean_words(records, name) for name in names}
        long = [name for name in names if words[name] >= _WORDS_IN_LONG_TEXT]
        prose = [name for name in names if words[name] >= _WORDS_IN_PROSE]
        found = (
            find_column(names, *PLAIN_TEXT_NAMES)
            or find_column(long, *_TEXT_NAMES)
            or find_column(prose, *_TEXT_NAMES)
            or _only(long)
            or _only(prose)
            or find_column(names, *_TEXT_NAMES)
        )
    if found is None:
        problem = f"there is no column {wanted!r}" if wanted else "no column is clearly the text"
        raise ValueError(f"{records[0].place}: {problem}; give --text-column one of {names}")
    return found


def find_header(rows: Sequence[Sequence[Any]], text_column: str | None) -> int:
    """Return the position of the header among a table's first rows; titles may be above it."""
    filled = [[str(cell) for cell in row if not _is_empty(cell)] for row in rows]
    short = [
        i for i, row in enumerate(filled) if all(len(cell) <= _MAX_NAME_LENGTH for cell in row)
    ]
    wanted = [text_column] if text_column else _TEXT_NAMES
    named = [i for i in short if find_column(filled[i], *wanted)]
    usual_width = mode(len(row) for row in reversed(filled))
    full = [i for i in short if len(filled[i]) >= max(usual_width, 2)]
    several = [i for i in short if len(filled[i]) > 1]
    # Prefer a row of several cells: a title can look like a column's name, but is a single cell.
    return next(chain((i for i in named if i in several), named, full, several), 0)


def table_records(
    rows: Iterable[Row | ValueError], text_column: str | None
) -> Iterator[Record | ValueError]:
    """Name the cells of each row below the header. Errors among the rows pass through."""
    rows = (
        row for row in rows if isinstance(row, ValueError) or not all(map(_is_empty, row.cells))
    )
    first, rows = look_ahead(rows, SAMPLE_ROWS)
    valid = [row for row in first if isinstance(row, Row)]
    if not valid:
        yield from (row for row in rows if isinstance(row, ValueError))
        return
    header = valid[find_header([row.cells for row in valid], text_column)]
    names = _column_names(header)
    for row in islice(rows, first.index(header) + 1, None):
        if isinstance(row, ValueError):
            yield row
        elif not all(map(_is_empty, row.cells[len(names) :])):
            problem = f"the row has {len(row.cells)} cells, but the header has {len(names)}"
            yield ValueError(f"{row.place}: {problem}")
        elif row.cells != header.cells:  # Concatenated files repeat their header.
            cells = zip_longest(names, header.cells, row.cells[: len(names)])
            fields = {
                name: None if cell == "" else cell
                for name, title, cell in cells
                if not (_is_empty(title) and _is_empty(cell))
            }
            yield Record(row.place, fields, names[len(row.cells) :])


def _column_names(header: Row) -> list[str]:
    """Give each column a unique name, even if the header has none for it or repeats one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header.cells, 1):
        name = f"column_{number}" if _is_empty(cell) else str(cell).strip()
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def _is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _mean_words(records: Sequence[Record], name: str) -> float:
    cells = (record.fields.get(name) for record in records)
    return mean([len(cell[:1000].split()) for cell in cells if isinstance(cell, str)] or [0])


@lru_cache(maxsize=1024)
def _normalized(name: str) -> str:
    return re.sub(r"[\s_\-\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
