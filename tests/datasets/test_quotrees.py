import pytest

from sklearn_quote.datasets import read_quotrees

SAMPLE = """\
word|pos|dep|author|quote|pattern
#1
##SOURCE: invented
"||-|-|0|1
Vai|FIN|-|-|0|1
chover|INF|-|-|0|1
"||-|-|0|1
,||-|-|-|-
disse|FIN|Root1|-|-|-
Ana_Reis|PROP|-|0|-|-
.||-|-|-|-
#2
«||-|-|-1|-
Sim|ADV|stray|-|-|-1|-
»||-|-|-1|-
ou|C|-|-|-|-
não|ADV|-|-|-1|-
""".replace("|", "\t")


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "trees.txt").write_bytes(text.encode())
        return read_quotrees(tmp_path / "trees.txt")

    return read


def test_tokens_become_texts_with_quotations(read):
    X, y = read(SAMPLE)
    assert X == ['"Vai chover", disse Ana Reis.', "«Sim» ou não"]
    assert [[(q.content_text, q.source_text, q.cue) for q in each] for each in y] == [
        [('"Vai chover"', "Ana Reis", ())],
        [("«Sim»", "", ()), ("não", "", ())],
    ]


def test_dep_and_pattern_change_nothing(read):
    assert read(SAMPLE.replace("Root1", "-").replace("\t1\n", "\t-\n")) == read(SAMPLE)


def test_a_file_saved_on_windows_reads_the_same(read):
    assert read("\ufeff" + SAMPLE.replace("\n", "\t\r\n\r\n")) == read(SAMPLE)


@pytest.mark.parametrize(
    ("row", "problem"), [("a\tART", "expected 6 columns"), ("a\tART\t-\tx\t-\t-", "author and")]
)
def test_a_malformed_row_is_named(read, row, problem):
    with pytest.raises(ValueError, match=f"trees.txt, line 2: {problem}"):
        read(f"#1\n{row}\n")


def test_the_corpus_is_read_whole(shared):
    X, y = read_quotrees(shared / "corpora/quotrees/quotrees-1.0-test.txt")
    assert len(X) == len(y) == 1002  # three more excerpts have no tokens
