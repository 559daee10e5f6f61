import pytest

from sklearn_quote.datasets import read_litbank

FILES = {
    "quotations/a.txt": "Poor Miss Ada Quill sat .\n“ Tea ? ” said Ada .\n“ No , ” I said .\n",
    "quotations/a.ann": "QUOTE\tQ2\t2\t0\t2\t3\t“ No , ”\nQUOTE\tQ1\t1\t0\t1\t3\t“ Tea ? ”\n"
    "ATTRIB\tQ1\tAda-0\nATTRIB\tQ2\tI-1\n",
    "coref/a.ann": "MENTION\tT1\t1\t5\t1\t5\tAda\tPER\tPROP\n"
    "MENTION\tT2\t0\t0\t0\t3\tPoor Miss Ada Quill\tPER\tPROP\n"
    "MENTION\tT3\t2\t4\t2\t4\tI\tPER\tPRON\nCOREF\tT1\tAda-0\nCOREF\tT2\tAda-0\nCOREF\tT3\tI-1\n",
}


def write(folder, old="", new=""):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.replace(old, new).encode())
    return folder


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_speakers_are_the_fullest_names_without_titles(tmp_path, line_end):
    [text], [quotations] = read_litbank(write(tmp_path, "\n", line_end))
    found = [(text[slice(*q.content[0])], q.speaker) for q in quotations]
    assert found == [("“ Tea ? ”", "Ada Quill"), ("“ No , ”", None)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Q1\t1\t0", "Q1\t9\t0", "line 2: the text has no tokens"),
        ("Q1\t1\t0", "Q1\tx\t0", "line 2: expected four numbers"),
        ("\t“ Tea", "\t“ Milk", "line 2: the text has '“ Tea"),
        ("\t", ",", "line 1: expected one of QUOTE"),
        ("Q2\tI-1", "Q2", "line 4: ATTRIB needs 3 fields"),
    ],
)
def test_a_bad_row_is_named(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=rf"a\.ann, {message}"):
        read_litbank(write(tmp_path, old, new))


def test_a_folder_with_no_book_is_refused(tmp_path):
    with pytest.raises(ValueError, match="found no quotations"):
        read_litbank(tmp_path)


def test_the_whole_corpus(shared):
    X, y = read_litbank(shared / "corpora/litbank")
    assert (len(X), sum(map(len, y))) == (100, 1765)
