"""A row per quotation: as CSV that is safe to open in a spreadsheet, or as a DataFrame."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from sklearn_quote._core.quotation import ROLES, Quotation
from sklearn_quote._core.samples import as_samples, check_ids
from sklearn_quote.datasets._results import ADDED_FIELDS
from sklearn_quote.datasets.articles._articles import Article

if TYPE_CHECKING:
    import pandas as pd

_FIELD_OF_COLUMN = {
    "speaker": "speaker",
    "source": "source_text",
    "cue": "cue_text",
    "content": "content_text",
    "kind": "kind",
    "medium": "medium",
    "confidence": "confidence",
} | {f"{role}_offsets": role for role in ROLES}
COLUMNS = ("id", *_FIELD_OF_COLUMN)
# These follow the input's own columns, which keep the places that they had before.
LATER_COLUMNS = ("speaker_confidence", *ADDED_FIELDS)

_CELL_LIMIT = 32_767
_CUT_MARK = "…[cut]"
# East Asian versions of Excel also start a formula at the full-width signs.
_FORMULA_START = re.compile(r"[\s\ufeff\u200b]*[=+\-@\t\r＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?")
# Control codes, which terminals act on and spreadsheets drop, and surrogates, which UTF-8 lacks.
_UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def to_dataframe(y: Any, ids: Any = None) -> "pd.DataFrame":
    """Make a table with a row per quotation. It needs pandas, from the extra ``tables``.

    Parameters
    ----------
    y : list of lists of Quotation
        Each article's quotations, as ``predict`` returns them.
    ids : list, optional
        Each article's id. The default is its position in `y`.

    Returns
    -------
    pandas.DataFrame
        The columns of the command line's CSV up to ``speaker_confidence``,
        with nothing escaped or cut.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> table = to_dataframe([[], [Quotation([[9, 17]], speaker="Ana")]], ids=["a", "b"])
    >>> table[["id", "speaker"]].to_numpy().tolist()
    [['b', 'Ana']]
    """
    try:
        import pandas as pd
    except ImportError:
        raise ImportError("to_dataframe needs pandas: install sklearn-quote[tables]") from None

    samples = as_samples(y, "y")
    rows = []
    for number, article_id in enumerate(check_ids(ids, len(samples))):
        for quotation in as_samples(samples[number], f"sample {number} of y"):
            if not isinstance(quotation, Quotation):
                found = type(quotation).__name__
                raise ValueError(f"sample {number}: expected a Quotation, not {found}")
            rows.append([*_row(article_id, quotation), quotation.speaker_confidence])
    table = pd.DataFrame(rows, columns=[*COLUMNS, "speaker_confidence"])
    return table.astype({"confidence": float, "speaker_confidence": float})


def csv_header(extra_columns: Sequence[str], semicolons: bool = False) -> str:
    """Write the first line, with the byte order mark by which Excel recognises UTF-8."""
    names = list(COLUMNS)
    given = [str(column) for column in extra_columns]
    for name in given:
        if name.casefold() in map(str.casefold, [*names, *LATER_COLUMNS]):
            while name.casefold() in map(str.casefold, [*names, *given, *LATER_COLUMNS]):
                name = f"article_{name}"
        names.append(name)
    return "\ufeff" + csv_lines([[*names, *LATER_COLUMNS]], semicolons)


def csv_rows(
    article: Article,
    quotations: Iterable[Quotation],
    extra_columns: Sequence[str],
    semicolons: bool = False,
) -> str:
    """Write a record for each quotation. They end in CRLF, which must not be translated."""
    extra = [article.extra.get(column) for column in extra_columns]
    added = [article.extra.get(column) for column in ADDED_FIELDS]
    rows = (
        [*_row(article.id, quotation), *extra, quotation.speaker_confidence, *added]
        for quotation in quotations
    )
    return csv_lines(rows, semicolons)


def _row(article_id: Any, quotation: Quotation) -> list[Any]:
    return [article_id, *(getattr(quotation, field) for field in _FIELD_OF_COLUMN.values())]


def csv_lines(rows: Iterable[Iterable[Any]], semicolons: bool) -> str:
    """With `semicolons`, numbers also get the decimal comma that Excel then expects."""
    buffer = io.StringIO()
    # Quoting every cell keeps it whole in programs that also split at semicolons or tabs.
    writer = csv.writer(buffer, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_ALL)
    for row in rows:
        writer.writerow(map(_cell, map(_with_decimal_comma, row) if semicolons else row))
    return buffer.getvalue()


def _with_decimal_comma(value: Any) -> Any:
    return str(value).replace(".", ",") if isinstance(value, float) else value


def _cell(value: Any) -> str:
    if value is None:
        return ""
    # JSON also keeps Excel from reading offsets as a date, as it would "1-5".
    is_nested = isinstance(value, list | tuple | dict)
    text = json.dumps(value, ensure_ascii=False, default=str) if is_nested else str(value)
    text = _UNWRITABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    is_number = len(text) <= _CELL_LIMIT and _NEGATIVE_NUMBER.fullmatch(text)
    if _FORMULA_START.match(text) and not is_number:
        text = "'" + text
    return _cut_to_fit(text)


def _cut_to_fit(text: str) -> str:
    # Excel counts UTF-16 units, and moves the rest of a longer cell into the next row.
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _CELL_LIMIT:
        return text
    return units[: 2 * (_CELL_LIMIT - len(_CUT_MARK))].decode("utf-16-le", "ignore") + _CUT_MARK
