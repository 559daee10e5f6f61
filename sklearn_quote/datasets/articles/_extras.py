"""The formats that need an optional dependency: Excel, Parquet and saved web pages."""

import datetime
import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import name_of, open_bytes
from sklearn_quote.datasets.articles._columns import Record, Row

_PARQUET_BATCH = 64


def excel_sheets(path: FilePath) -> Iterator[Iterator[Row]]:
    """Stream the rows of each visible sheet."""
    with open_bytes(path) as file, _library_errors(path, "tables", "Excel"):
        from openpyxl import load_workbook

        with closing(load_workbook(file, read_only=True, data_only=True)) as workbook:
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    yield _sheet_rows(path, sheet)


def parquet_records(path: FilePath) -> Iterator[Record]:
    """Stream the rows of a Parquet file, a batch at a time."""
    with open_bytes(path) as file, _library_errors(path, "tables", "Parquet"):
        from pyarrow.parquet import ParquetFile

        table = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        # pandas stores its row numbers under such names.
        names = [name for name in table.schema_arrow.names if not name.startswith("__index_level")]
        batches = table.iter_batches(_PARQUET_BATCH, columns=names, use_threads=False)
        for number, fields in enumerate((row for one in batches for row in one.to_pylist()), 1):
            yield Record(f"{name_of(path)}, row {number}", _json_value(fields))


def page_text(path: FilePath, page: str) -> str:
    """Take the article out of a saved web page. Nothing is fetched."""
    with _library_errors(path, "web", "HTML"):
        from trafilatura import extract

        text = extract(page, include_comments=False)
    if not text:
        raise ValueError(f"{name_of(path)}: no article was found in the page")
    return "\n\n".join(text.splitlines())


@contextmanager
def _library_errors(path: FilePath, extra: str, kind: str) -> Iterator[None]:
    """Turn a library's errors into ValueErrors that name the missing extra or the bad file."""
    try:
        yield
    except ImportError:
        remedy = f"pip install 'sklearn-quote[{extra}]'"
        raise ValueError(f"{name_of(path)}: {kind} needs the extra {extra!r}: {remedy}") from None
    except Exception as error:  # A damaged file can make the parser raise any type of error.
        raise ValueError(f"{name_of(path)}: cannot be read as {kind}: {error}") from None


def _sheet_rows(path: FilePath, sheet: Any) -> Iterator[Row]:
    with _library_errors(path, "tables", "Excel"):
        sheet.reset_dimensions()  # Some programs record too few rows.
        for number, cells in enumerate(sheet.iter_rows(), 1):
            place = f"{name_of(path)}, sheet {sheet.title!r}, row {number}"
            yield Row(place, [_cell_value(cell) for cell in cells])


def _cell_value(cell: Any) -> Any:
    """Read a cell as the sheet shows it."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return re.sub("\r\n?", "\n", unescape(value))
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return _json_value(value)


def _json_value(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case datetime.date() | datetime.time():
            return value.isoformat()
        case bytes():
            return value.decode("utf-8", "backslashreplace")
        case dict():
            return {name: _json_value(item) for name, item in value.items()}
        case list() | tuple():
            return [_json_value(item) for item in value]
    return str(value)
