"""Unlabelled articles, streamed from files in common formats."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, count
from typing import Any, NamedTuple

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._jsonl import CHECKED, text_field
from sklearn_quote.datasets._lines import look_ahead, name_of
from sklearn_quote.datasets.articles._columns import (
    SAMPLE_ROWS,
    Record,
    Records,
    find_column,
    find_text_column,
    flattened,
    joined_paragraphs,
    take_field,
)
from sklearn_quote.datasets.articles._files import find_files, kind_of, plain_name
from sklearn_quote.datasets.articles._formats import Options, read_tables
from sklearn_quote.datasets.articles._markup import html_text, is_html
from sklearn_quote.datasets.articles.tables._parquet import partition_folders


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


_CUT_BY_API = re.compile(r"\[\+?\d+ chars\]$")

Articles = Iterator[Article | ValueError]


def read_articles(
    path: FilePath,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    on_error: Callable[[ValueError], object] | None = None,
    sheet: str | None = None,
    header: int | None = None,
) -> Iterator[Article]:
    """Stream articles from text, JSON, tables, documents, web pages or news databases' downloads.

    Parameters
    ----------
    path : str or path-like
        A file, a zip file or a folder to search at any depth, or ``"-"`` for standard input.
    text_column : str, optional
        The column or field that holds the article. By default, the one with a usual name,
        such as "text" or "corpo", or the only one with long text. A nested field is named as
        in "fields.body".
    id_column : str, optional
        The column or field that names the article. By default "id", if there is one.
    encoding : str, optional
        Needed only for files that are not in UTF-8, UTF-16 or Windows-1252.
    on_error : callable, optional
        Called with the ValueError of each bad record or unreadable file; reading then continues.
    sheet : str, optional
        The sheet of a workbook. By default, each that seems to hold articles.
    header : int, optional
        The number of a table's header row, from 1, or 0 if it has none. By default it is found.

    Yields
    ------
    Article
        In the order of the input, and a folder's files by name.

    Raises
    ------
    ValueError
        Without `on_error`, at the first bad record or file. It names the file and line.
    """
    if header is not None and not (isinstance(header, int) and header >= 0):
        raise ValueError(f"header must be a row's number from 1, or 0 for none, not {header!r}")
    options = Options(text_column, id_column, encoding, sheet, header)
    has_files = has_workbook = False
    for file in find_files(path):
        if isinstance(file, ValueError):
            found: Articles = iter([file])
        else:
            found = _with_ids(_file_articles(file, options), _stem(file))
            has_workbook |= kind_of(file) == "excel"
        has_files = True
        for item in found:
            if isinstance(item, Article):
                yield item
            elif on_error is None:
                raise item
            else:
                on_error(item)
    if not has_files:
        warnings.warn(f"{name_of(path)}: there are no files in it", stacklevel=2)
    if sheet is not None and not has_workbook:
        warnings.warn(f"{name_of(path)} is no workbook, so the sheet is ignored", stacklevel=2)


def _stem(path: FilePath) -> str:
    """The files of a partitioned table all have the same few names."""
    folders = partition_folders(path) if kind_of(path) == "parquet" else []
    return "/".join([*folders, plain_name(path).stem])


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


def _file_articles(path: FilePath, options: Options) -> Articles:
    try:
        is_empty = True
        for records, kind in read_tables(path, options):
            text_column = None if kind == "document" else options.text_column
            id_column = options.id_column
            if kind == "document" and id_column not in ("headline", "outlet", "date", "byline"):
                id_column = None  # it is meant for the tables beside this file
            if options.header is not None and kind in ("document", "json"):
                warnings.warn(
                    "the header's row is ignored in a file that is no table", stacklevel=2
                )
            for item in _table_articles(_with_error_as_item(records), text_column, id_column, kind):
                is_empty = False
                yield item
        if is_empty:
            warnings.warn(f"{name_of(path)}: there are no articles in it", stacklevel=2)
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
            name in sample[-1].fields and not isinstance(sample[-1].fields[name], dict)
            for name in (text_column or "text", id_column)
            if name
        )
        if has_columns or len(first) == SAMPLE_ROWS:
            break
    if not sample:
        return
    try:
        text_name = find_text_column(sample, text_column)
        _check_id_column(sample, None if kind == "document" else id_column)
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
            yield _article(record.fields, text_name, id_column or "id", kind)
        except ValueError as error:
            yield ValueError(f"{record.place}: {error}")


def _check_id_column(sample: list[Record], id_column: str | None) -> None:
    if id_column and not any(_path_of(record.fields, id_column) for record in sample):
        place, fields, _ = sample[0]
        problem = (
            f"there is no column {id_column!r}; give --id-column one of {list(flattened(fields))}"
        )
        raise ValueError(f"{place}: {problem}")


def _path_of(fields: dict[str, Any], name: str) -> str | None:
    if name in fields:
        return name
    return find_column(flattened(fields) if "." in name else fields, name)


def _article(fields: dict[str, Any], text_column: str, id_column: str, kind: str) -> Article:
    # In JSON, "quotations" holds labels or an earlier run's results, which are replaced.
    has_results = kind == "json" and "quotations" in fields
    text, fields = _take_text(fields, text_column, may_be_missing=kind != "json")
    article_id = None
    if id_path := _path_of(fields, id_column):
        article_id, fields = take_field(fields, id_path)
    if kind != "document" and not has_results and is_html(text):
        text = html_text(text)
    if _CUT_BY_API.search(text[-30:]):
        warnings.warn('some texts end as in "[+1234 chars]": the API cut them short', stacklevel=1)

    extra = {
        f"input_{name}" if name in ("id", "text", "quotations") else name: value
        for name, value in fields.items()
        if not (has_results and name == "quotations")
    }
    if has_results and extra.get(CHECKED) is True:
        extra[CHECKED] = False  # nobody has checked the quotations that replace these
    return Article(article_id, text, extra)


def _take_text(
    fields: dict[str, Any], column: str, may_be_missing: bool
) -> tuple[str, dict[str, Any]]:
    """Return the text and the other fields. A table's empty cell is an empty article."""
    path = _path_of(fields, column)
    value, others = take_field(fields, path) if path else (None, fields)
    if value is None and may_be_missing:
        return "", others
    return text_field({column: joined_paragraphs(value)} if path else fields, column), others
