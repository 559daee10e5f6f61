import pytest

from sklearn_quote.datasets import read_word_tags


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "tagged.txt"
    path.write_bytes(text.encode(encoding))
    X, y = read_word_tags(path, encoding)
    return [[token["word"] for token in sentence] for sentence in X], y


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
def test_with_a_token_a_line_sentences_end_at_marks_and_gaps(tmp_path, encoding, line_end):
    lines = ["", "Já_ADV", "?_?", "", "Sim_IN", "!_!", "É_V", "._.", "Fim_N", "", "Nota_N"]
    assert read(tmp_path, line_end.join(lines), encoding) == (
        [["Já", "?"], ["Sim", "!"], ["É", "."], ["Fim"], ["Nota"]],
        [["ADV", "?"], ["IN", "!"], ["V", "."], ["N"], ["N"]],
    )


def test_with_a_sentence_a_line_only_lines_end_sentences(tmp_path):
    words, tags = read(tmp_path, "Title_N\nYes_I !_P \t Go_V\n\nNow_R\n")
    assert words == [["Title"], ["Yes", "!", "Go"], ["Now"]]
    assert tags == [["N"], ["I", "P", "V"], ["R"]]


def test_a_word_may_hold_underscores_and_no_break_spaces(tmp_path):
    words, tags = read(tmp_path, "São_Paulo_NPROP\n__SYM\n1\xa0000_NUM\n")
    assert (words, tags) == ([["São_Paulo", "_", "1\xa0000"]], [["NPROP", "SYM", "NUM"]])


def test_an_empty_file_has_no_sentences(tmp_path):
    assert read(tmp_path, "\n\n") == ([], [])


@pytest.mark.parametrize("token", ["rain", "rain_", "rain/N"])
def test_a_token_without_a_tag_is_named(tmp_path, token):
    with pytest.raises(ValueError, match=rf"tagged.txt, line 2: expected word_TAG.*'{token}'"):
        read(tmp_path, f"The_D\n{token}\n")
