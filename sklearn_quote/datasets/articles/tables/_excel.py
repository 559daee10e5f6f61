"""The rows of an Excel workbook's sheets."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import repeat
from typing import IO, Any

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import name_of, open_bytes
from sklearn_quote.datasets._zip import check_unpacked_size
from sklearn_quote.datasets.articles._libraries import library_errors
from sklearn_quote.datasets.articles.tables._header import Row
from sklearn_quote.datasets.articles.tables._values import json_value

_FORMULA = re.compile(rb"<(\w+:)?f[ >]")


class Workbook:
    """`is_visible` has each sheet by its name, in order."""

    def __init__(self, path: FilePath, file: IO[bytes]) -> None:
        self._path = path
        self._values, archive = _load(file, data_only=True)
        # Only a second reading shows which empty cells are formulas.
        self._formulas = _load(file, data_only=False)[0] if _has_formulas(archive) else None
        self.is_visible = {s.title: s.sheet_state == "visible" for s in self._values.worksheets}

    def rows(self, name: str) -> Iterator[Row]:
        place, uncomputed = f"{name_of(self._path)}, sheet {name!r}", list[str]()
        with library_errors(self._path, "tables", "Excel"):
            formulas = _cells(self._formulas[name]) if self._formulas else repeat(())
            pairs = zip(_cells(self._values[name]), formulas, strict=False)
            for number, (cells, written) in enumerate(pairs, 1):
                for cell, formula in zip(cells, written, strict=False):
                    if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                        uncomputed.append(formula.coordinate)
                yield Row(f"{place}, row {number}", number, [_cell_value(cell) for cell in cells])
        if uncomputed:
            others = f" and {len(uncomputed) - 1} more cells" if uncomputed[1:] else ""
            warnings.warn(
                f"{place}, cell {uncomputed[0]}{others}: a formula with no stored value is read as "
                "empty; open the file in a spreadsheet program, and save it",
                stacklevel=2,
            )

    def close(self) -> None:
        self._values.close()


@contextmanager
def open_workbook(path: FilePath) -> Iterator[Workbook]:
    with open_bytes(path) as file:
        with library_errors(path, "tables", "Excel"):
            workbook = Workbook(path, file)
        with closing(workbook):
            yield workbook


def _load(file: IO[bytes], data_only: bool) -> tuple[Any, Any]:
    """Open a workbook as `load_workbook` does, and return its zip file too."""
    import openpyxl.reader.excel
    from openpyxl.cell.text import Text
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    class Reader(openpyxl.reader.excel.ExcelReader):
        def read_strings(self) -> None:
            """openpyxl's own undoes half of the escape _x005F_, and only in shared strings."""
            if (part := self.package.find(SHARED_STRINGS)) is None:
                return
            check_unpacked_size(self.archive.getinfo(part.PartName[1:]).file_size)
            with self.archive.open(part.PartName[1:]) as source:
                for _, node in iterparse(source):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(
                            Text.from_tree(node).content if data_only else ""
                        )
                        node.clear()

    reader = Reader(file, read_only=True, data_only=data_only)
    reader.read()
    return reader.wb, reader.archive


def _has_formulas(archive: Any) -> bool:
    for info in archive.infolist():
        if "worksheets/" in info.filename:
            check_unpacked_size(info.file_size)
            with archive.open(info) as sheet:
                end = b""  # a tag may cross two blocks
                while block := sheet.read(2**20):
                    if _FORMULA.search(end + block):
                        return True
                    end = block[-20:]
    return False


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs record too few rows.
    return iter(sheet.iter_rows())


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
    return json_value(value)
