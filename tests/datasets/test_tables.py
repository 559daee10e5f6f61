import csv
import io
import json
import warnings
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sklearn_quote.datasets import read_articles
from tests.datasets.documents import zipped

LONG = (
    "“The ferry is late,” said Ann Lee, who has made the crossing on every working day "
    "since the old bridge was closed."
)
TEXTS = [LONG, LONG.replace("Ann", "Bo"), "paywalled", LONG.replace("ferry", "bus")]
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def table(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book, file = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def texts(articles):
    return [article.text for article in articles]


@pytest.mark.parametrize(
    "header",
    [
        ["n", "kind", "Words"],
        ["n", "Is a woman quoted by name anywhere in this article? (1 = yes, 0 = no)", "Words"],
        ["n", "Town, county", "body"],
        ["", "2024", "text"],
    ],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_header_is_not_a_short_row_of_data(read, header, delimiter):
    rows = [["Stories, May"], header, *([n, "Article", text] for n, text in enumerate(TEXTS))]
    assert texts(read("a.csv", table(rows, delimiter=delimiter))) == TEXTS


@pytest.mark.parametrize("name", ["text", "Words"])
def test_an_index_may_have_no_name(read, name):
    assert texts(read("a.csv", table([["", name], *enumerate(TEXTS)]))) == TEXTS


def test_with_no_sure_header_every_row_is_read_and_a_flag_settles_it(read):
    content = table([n, "city", text] for n, text in enumerate(TEXTS[2:] + TEXTS[:2]))
    with pytest.warns(UserWarning, match=r"a\.csv, line 1: no row is clearly a header.*--header"):
        assert len(read("a.csv", content)) == 4
    assert read("a.csv", content, header=0)[0].extra == {"column_1": "0", "column_2": "city"}
    assert texts(read("a.csv", content, header=2)) == TEXTS[:2]
    with pytest.raises(ValueError, match="--header 9 names no row"):
        read("a.csv", content, header=9)


@pytest.mark.parametrize("n_before", [0, 600])
def test_marks_in_a_table_with_no_quoting_join_no_rows(read, n_before):
    cells = ["Rain fell."] * n_before + [
        '"We start here, she said',
        'He is 6 feet 2"',
        '"No," he said.',
    ]
    content = "id\ttext\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))
    assert texts(read("a.tsv", content)) == cells


def test_a_table_that_excel_saved_as_text_is_no_article(read):
    rows = [["id", "Words"], *enumerate([*TEXTS, 'Two\nlines, "quoted"'])]
    found = read("a.txt", table(rows, delimiter="\t").encode("utf-16"))
    assert texts(found) == [*TEXTS, 'Two\nlines, "quoted"']
    indented = "".join(f"\t{text}\n" for text in TEXTS)
    assert texts(read("a.txt", indented)) == [indented]


def test_sheets_of_notes_are_passed_over_with_a_warning(read):
    content = workbook(
        Notes=[["Exported in May"], ["by the city desk"]],
        May=[["id", "body"], *enumerate(TEXTS)],
        Codes=[["code", "meaning"], [1, "The source holds an elected office"]],
        June=[["id", "body"], [9, "Rain."]],
        Empty=[],
    )
    with pytest.warns(UserWarning, match=r"a\.xlsx: the sheets \['Notes', 'Codes'\]"):
        assert texts(read("a.xlsx", content)) == [*TEXTS, "Rain."]
    assert texts(read("a.xlsx", content, sheet="codes")) == ["The source holds an elected office"]
    with pytest.raises(ValueError, match=r"no sheet 'July'; it has \['Notes'"):
        read("a.xlsx", content, sheet="July")
    with pytest.warns(UserWarning, match="sheet is ignored"):
        read("a.txt", "Rain.", sheet="May")


def test_a_formula_with_no_stored_value_is_pointed_out(read):
    with pytest.warns(UserWarning, match="sheet 'A', cell B3: a formula with no stored value"):
        assert texts(read("a.xlsx", workbook(A=[["id", "text"], [1, "a"], [2, "=B2"]]))) == [
            "a",
            "",
        ]


@pytest.mark.parametrize("is_shared", [False, True])
def test_an_escape_is_undone_exactly_once(read, is_shared):
    stored = "a_x005F_x000D_b x005F_ c_x000D_d"
    source = zipfile.ZipFile(io.BytesIO(workbook(A=[["text"], ["HERE"]])))
    parts = {name: source.read(name).decode() for name in source.namelist()}
    cell, sheet = 't="inlineStr"><is><t>HERE</t></is>', "xl/worksheets/sheet1.xml"
    assert cell in parts[sheet]
    if is_shared:  # as Excel writes it
        from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

        parts[sheet] = parts[sheet].replace(cell, 't="s"><v>0</v>')
        parts["xl/s.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>HERE</t></si></sst>'
        entry = f'<Override PartName="/xl/s.xml" ContentType="{SHARED_STRINGS}"/></Types>'
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", entry)
    content = zipped({name: part.replace("HERE", stored) for name, part in parts.items()})
    assert texts(read("a.xlsx", content)) == ["a_x000D_b x005F_ c\nd"]


def test_a_partitioned_folder_keeps_its_columns_and_has_distinct_ids(tmp_path):
    arrow, dataset = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.dataset")
    columns = {"text": TEXTS[:2], "year": [2023, 2024], "desk": ["São Paulo", None]}
    options = {"format": "parquet", "partitioning": ["year", "desk"], "partitioning_flavor": "hive"}
    dataset.write_dataset(arrow.table(columns), tmp_path, **options)
    (tmp_path / "_SUCCESS").touch()
    first, second = read_articles(tmp_path)
    assert [first.extra, second.extra] == [
        {"year": 2023, "desk": "São Paulo"},
        {"year": 2024, "desk": None},
    ]
    assert first.id != second.id


WORDS = st.sampled_from(
    ["said", "São", "no,", "a;b", '"Yes"', '"', "“it”", "|", "12", "text", "\n"]
)
CELLS = st.lists(WORDS, max_size=3).map(" ".join).map(str.strip)
ARTICLES = st.lists(WORDS, min_size=0, max_size=30).map(" ".join).map(str.strip)
NAMES = [
    "id",
    "desk",
    "Town, county",
    "a;b",
    "Is anyone quoted by name in it? (1 = yes, 0 = no)",
    "2024",
]
FORMATS = [
    "csv,",
    "csv;",
    "csv\t",
    "csv|",
    "all quoted",
    "no quoting",
    "unicode text",
    "xlsx",
    "parquet",
    "jsonl",
    "array",
    "object",
]


def saved(kind, names, rows, title, encoding):
    """Return a file's name and bytes."""
    objects = [dict(zip(names, row, strict=True)) for row in rows]
    grid = [*([["May stories"], []] if title else []), names, *rows]
    if kind == "xlsx":
        return "a.xlsx", workbook(A=grid)
    if kind == "parquet":
        arrow, file = pytest.importorskip("pyarrow"), io.BytesIO()
        pytest.importorskip("pyarrow.parquet").write_table(arrow.Table.from_pylist(objects), file)
        return "a.parquet", file.getvalue()
    if kind == "unicode text":
        return "a.txt", table(grid, delimiter="\t").encode("utf-16")
    name, content = {
        "jsonl": ("a.jsonl", "\n".join(json.dumps(each, ensure_ascii=False) for each in objects)),
        "array": ("a.json", json.dumps(objects, ensure_ascii=False, indent=title or None)),
        "object": ("a.json", json.dumps({"n": 1, "articles": objects}, indent=title or None)),
        "no quoting": ("a.tsv", "".join("\t".join(row) + "\n" for row in grid)),
        "all quoted": ("a.csv", table(grid, quoting=csv.QUOTE_ALL)),
    }.get(kind) or ("a.csv", table(grid, delimiter=kind[-1]))
    return name, content.encode(encoding)


@pytest.mark.parametrize("kind", FORMATS)
@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture],
    max_examples=60,
)
@given(st.data())
def test_a_random_table_gives_every_article_or_a_message(read, kind, data):
    names = data.draw(st.lists(st.sampled_from(NAMES), unique=True, min_size=1, max_size=3))
    position = data.draw(st.integers(0, len(names)))
    names.insert(position, data.draw(st.sampled_from(["text", "Body", "Words"])))
    cells = [ARTICLES if at == position else CELLS for at in range(len(names))]
    rows = data.draw(st.lists(st.tuples(*cells).map(list), min_size=1, max_size=6))
    for number, row in enumerate(rows):
        row[position] = (
            f"{row[position]} {LONG}".strip() if number % 3 < 2 else row[position] or "x"
        )
        row[:] = [cell.replace("\n", "/") if kind == "no quoting" else cell for cell in row]
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))

    errors = []
    with warnings.catch_warnings(record=True, action="always") as messages:
        found = read(
            *saved(kind, names, rows, data.draw(st.booleans()), encoding), on_error=errors.append
        )
    is_plain = names[position] != "Words" and kind != "no quoting"
    assert texts(found) == [row[position] for row in rows] or (
        (errors or messages) and not is_plain
    )


def test_a_transcript_with_tabs_is_one_article(read):
    text = f"ANN:\tGood evening\nBO:\t{LONG}\nCY:\t{LONG}!\n"
    with pytest.warns(UserWarning, match="if it is a table, name it .tsv"):
        assert texts(read("a.txt", text)) == [text]


def test_one_damaged_line_garbles_no_other(read):
    errors, content = [], "id,text\n1,é\n2,ã\n3,ééé".encode() + b"\xc3\n"
    assert texts(read("a.csv", content, on_error=errors.append)) == ["é", "ã"]
    assert "line 4: byte 0xC3" in str(errors[0])


def test_commas_in_one_column_of_prose_are_no_separators(read):
    lines = ["It is safe, the mayor said on Monday.", "Two men were held after it, police said."]
    with pytest.warns(UserWarning, match="no row is clearly a header"):
        assert texts(read("a.csv", "\n".join(lines))) == lines


def test_a_title_like_a_columns_name_and_a_header_in_a_new_order(read):
    rows = [["Content"], ["Day", "Full story"], [1, LONG], ["Full story", "Day"], [LONG, 2]]
    assert texts(read("a.csv", table(rows))) == [LONG, LONG]


@pytest.mark.parametrize("name", ["long.txt", "long.tsv"])
def test_a_long_cell_is_read_in_a_process_that_has_read_no_table_yet(tmp_path, name):
    text = "It rained all day. " * 8000
    (tmp_path / name).write_text(f"id\ttext\na\t{text}\nb\t{text}\n")
    csv.field_size_limit(2**17)  # the default
    assert [article.text for article in read_articles(tmp_path / name)] == [text, text]
