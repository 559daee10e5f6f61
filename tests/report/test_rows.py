import csv
import io

import pytest

from sklearn_quote import Quotation
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.report import to_dataframe
from sklearn_quote.report._rows import COLUMNS, LATER_COLUMNS, csv_header, csv_rows

QUOTATION = Quotation([[1, 5]], content_text='=a,"b"\nc', speaker="Zé", confidence=0.5)


def table(extra):
    text = csv_header(list(extra)) + csv_rows(Article("a", "", extra), [QUOTATION], list(extra))
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text.encode().decode("utf-8-sig"), newline="")))


def test_a_row_holds_the_quotation_and_the_articles_columns():
    extra = {"Speaker": "x", "article_Speaker": "y", "tags": ["é"], "gap": None}
    [row] = table(extra)
    assert list(row) == [
        *COLUMNS,
        "article_article_Speaker",
        "article_Speaker",
        "tags",
        "gap",
        *LATER_COLUMNS,
    ]
    assert list(row.values()) == [
        *["a", "Zé", "", "", '\'=a,"b"\nc', "", "", "0.5", "[[1, 5]]", "[]", "[]"],
        *["x", "y", '["é"]', "", "", "", ""],
    ]


@pytest.mark.parametrize("cell", ["=1", "+1", "-1+1", "@a", "\ta", "\ra", "  =1", "\n\xa0-a", "-"])
def test_no_cell_or_header_is_a_formula(cell):
    assert table({cell: cell})[0]["'" + cell] == "'" + cell


@pytest.mark.parametrize("number", [-3, -1.5e-9, "-3", "-3,5"])
def test_negative_numbers_stay_numbers(number):
    assert table({"n": number})[0]["n"] == str(number)


@pytest.mark.parametrize("cell", ["a" * 32_768, "😀" * 20_000, "=" * 32_767], ids=len)
def test_long_cells_are_cut_to_excels_limit(cell):
    found = table({"n": cell})[0]["n"]
    assert found.endswith("…[cut]")
    assert len(found.encode("utf-16-le")) // 2 in (32_766, 32_767)


def test_surrogates_and_controls_are_spelled_out():
    assert table({"n": "a\ud83d\x1b"})[0]["n"] == r"a\ud83d\u001b"


def test_a_dataframe_has_the_same_columns_unescaped():
    frame = to_dataframe([[], [QUOTATION]])
    assert list(frame) == list(to_dataframe([])) == [*COLUMNS, "speaker_confidence"]
    assert frame.loc[0, ["id", "content"]].tolist() == [1, QUOTATION.content_text]


@pytest.mark.parametrize(
    ("y", "ids", "message"),
    [([[]], "ab", "ids must"), ([[]], [], "0 ids"), ([QUOTATION], None, "sample 0")],
)
def test_bad_arguments_are_named(y, ids, message):
    with pytest.raises(ValueError, match=message):
        to_dataframe(y, ids)
