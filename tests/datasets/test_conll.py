import pytest

from sklearn_quote.datasets import read_conll

CLEAN = "Zé N B\n# SYM O\n\nRain N B\n"
X = [[{"word": "Zé", "pos": "N"}, {"word": "#", "pos": "SYM"}], [{"word": "Rain", "pos": "N"}]]
Y = [["B", "O"], ["B"]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.txt"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "   ").replace("\n", " \t\r\n"),
        "\ufeffWord POS Label\n" + CLEAN.rstrip(),
        "-DOCSTART- -X- O\n\n\n# a longer comment\n" + CLEAN + "\n\n",
    ],
)
def test_layout_does_not_matter(path, content):
    path.write_bytes(content.encode())
    assert read_conll(path) == (X, Y)


def test_tabs_allow_spaces_and_empty_fields(path):
    path.write_text("New York\t\tB\n")
    X, y = read_conll(path, ["word", "pos", "entity"], target="pos")
    assert (X, y) == ([[{"word": "New York", "entity": "B"}]], [[""]])


def test_another_encoding_must_be_named(path):
    path.write_text(CLEAN, "latin-1")
    assert read_conll(path, encoding="latin-1") == (X, Y)
    with pytest.raises(ValueError, match=r"line 1: .*UTF-8"):
        read_conll(path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "a.txt, line 5: expected 3 columns .* found 2"),
        ({"target": "chunk"}, "not among the columns"),
        ({"columns": ["word", "word"]}, "distinct names"),
    ],
)
def test_errors_name_their_cause(path, options, message):
    path.write_text(CLEAN + "falls V\n", "utf-8")
    with pytest.raises(ValueError, match=message):
        read_conll(path, **options)
