"""Unlabelled articles, streamed from files in common formats."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, count
from typing import Any, NamedTuple

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._jsonl import CHECKED, text_field
from sklearn_quote.datasets._lines import look_ahead, name_of
from sklearn_quote.datasets.articles._columns import (
    SAMPLE_ROWS,
    Record,
    find_column,
    find_text_column,
)
from sklearn_quote.datasets.articles._sources import Records, find_files, plain_name, read_tables


class Article(NamedTuple):
    """One article of the input.

    Attributes
    ----------
    id : JSON value
        The id in the input. Without one, the file's stem, followed by the record's number if the
        file has several.
    text : str
        The text that quotations' offsets refer to.
    extra : mapping of str to JSON value
        The other columns. Dates are ISO strings, and missing values are None.
    """

    id: Any
    text: str
    extra: Mapping[str, Any] = {}


Articles = Iterator[Article | ValueError]


def read_articles(
    path: FilePath,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    on_error: Callable[[ValueError], object] | None = None,
) -> Iterator[Article]:
    """Stream articles from text, JSON Lines, CSV, TSV, Excel, Parquet or saved web pages.

    Parameters
    ----------
    path : str or path-like
        A file, a folder to search at any depth, or ``"-"`` for standard input.
    text_column : str, optional
        The column or field that holds the article. By default, the one with a usual name,
        such as "text" or "corpo", or the only one with long text.
    id_column : str, optional
        The column or field that names the article. By default "id", if there is one.
    encoding : str, optional
        Needed only for files that are not in UTF-8, UTF-16 or Windows-1252.
    on_error : callable, optional
        Called with the ValueError of each bad record or unreadable file; reading then continues.

    Yields
    ------
    Article
        In the order of the input, and a folder's files by name.

    Raises
    ------
    ValueError
        Without `on_error`, at the first bad record or file. It names the file and line.
    """
    for file in find_files(path):
        if isinstance(file, ValueError):
            found: Articles = iter([file])
        else:
            found = _file_articles(file, text_column, id_column, encoding)
            found = _with_ids(found, plain_name(file).stem)
        for item in found:
            if isinstance(item, Article):
                yield item
            elif on_error is None:
                raise item
            else:
                on_error(item)


def _with_ids(items: Articles, stem: str) -> Articles:
    """Give ids to articles that lack one. Bad records are numbered too, so ids survive a fix."""
    for number in count(1):
        item = next(items, None)
        if item is None:
            return
        if isinstance(item, Article) and item.id is None:
            is_alone = False
            if number == 1:
                following, items = look_ahead(items, 1)
                is_alone = not following
            item = item._replace(id=stem if is_alone else f"{stem}-{number}")
        yield item


def _file_articles(
    path: FilePath, text_column: str | None, id_column: str | None, encoding: str | None
) -> Articles:
    try:
        for records, kind in read_tables(path, text_column, encoding):
            columns = (None, None) if kind == "text" else (text_column, id_column)
            yield from _table_articles(_with_error_as_item(records), *columns, kind)
    except ValueError as error:
        yield error
    except OSError as error:
        yield ValueError(f"{name_of(path)}: {error.strerror or error}")


def _with_error_as_item(records: Records) -> Records:
    """Yield the error that stops reading instead of raising it, so no earlier record is lost."""
    try:
        yield from records
    except ValueError as error:
        yield error


def _table_articles(
    records: Records, text_column: str | None, id_column: str | None, kind: str
) -> Articles:
    """Choose the text column from the first records, then turn each record into an article."""
    first: list[Record | ValueError] = []
    sample: list[Record] = []
    for record in records:
        if not sample and isinstance(record, ValueError):
            yield record
            continue
        first.append(record)
        if isinstance(record, Record):
            sample.append(record)
        # Read no further ahead than the choice of columns needs.
        has_columns = all(
            name in sample[-1].fields for name in (text_column or "text", id_column) if name
        )
        if has_columns or len(first) == SAMPLE_ROWS:
            break
    if not sample:
        return
    try:
        text_name = find_text_column(sample, text_column)
        _check_id_column(sample, id_column)
    except ValueError as error:
        yield error
        return
    for record in chain(first, records):
        if isinstance(record, ValueError):
            yield record
            continue
        try:
            if kind == "delimited" and text_name in record.missing_columns:
                raise ValueError(f"the row ends before the column {text_name!r}")
            yield _article(record.fields, text_name, id_column or "id", kind == "json")
        except ValueError as error:
            yield ValueError(f"{record.place}: {error}")


def _check_id_column(sample: list[Record], id_column: str | None) -> None:
    if id_column and not any(find_column(record.fields, id_column) for record in sample):
        place, fields, _ = sample[0]
        problem = f"there is no column {id_column!r}; give --id-column one of {list(fields)}"
        raise ValueError(f"{place}: {problem}")


def _article(fields: dict[str, Any], text_column: str, id_column: str, is_json: bool) -> Article:
    text_name = find_column(fields, text_column) or text_column
    id_name = find_column(fields, id_column) or id_column
    is_empty_cell = not is_json and fields.get(text_name) is None
    text = "" if is_empty_cell else text_field(fields, text_name)
    # In JSON Lines, "quotations" holds labels or an earlier run's results, which are replaced.
    used = {text_name, id_name, "quotations"} if is_json else {text_name, id_name}
    extra = {
        f"input_{name}" if name in ("id", "text", "quotations") else name: value
        for name, value in fields.items()
        if name not in used
    }
    if is_json and "quotations" in fields and extra.get(CHECKED) is True:
        extra[CHECKED] = False  # nobody has checked the quotations that replace these
    return Article(fields.get(id_name), text, extra)
