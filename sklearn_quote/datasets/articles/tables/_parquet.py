"""The rows of Parquet files, and the columns that a partitioned folder keeps in its names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import name_of, open_bytes
from sklearn_quote.datasets.articles._columns import Record
from sklearn_quote.datasets.articles._libraries import library_errors
from sklearn_quote.datasets.articles.tables._values import json_value

_BATCH = 64


def parquet_records(path: FilePath) -> Iterator[Record]:
    """Stream the rows, a batch at a time."""
    partition = {
        unquote(name): _value(value)
        for name, _, value in (each.partition("=") for each in partition_folders(path))
    }
    with open_bytes(path) as file, library_errors(path, "tables", "Parquet"):
        from pyarrow.parquet import ParquetFile

        table = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        # pandas stores its row numbers under such names.
        names = [name for name in table.schema_arrow.names if not name.startswith("__index_level")]
        added = {name: value for name, value in partition.items() if name not in names}
        batches = table.iter_batches(_BATCH, columns=names, use_threads=False)
        for number, fields in enumerate((row for one in batches for row in one.to_pylist()), 1):
            yield Record(f"{name_of(path)}, row {number}", json_value(fields) | added)


def partition_folders(path: FilePath) -> list[str]:
    """List the folders such as ``year=2024`` that a file lies in, from the outermost."""
    folders = list(Path(path).parent.parts)
    start = max((at + 1 for at, name in enumerate(folders) if "=" not in name), default=0)
    return folders[start:]


def _value(written: str) -> Any:
    if re.fullmatch(r"0|-?[1-9]\d{0,17}", written):
        return int(written)
    return None if written == "__HIVE_DEFAULT_PARTITION__" else unquote(written)
