import gzip

import pandas as pd
import pytest

from sklearn_quote.datasets import read_conllu, write_conllu

TEMPLATE = "# sent_id = 1\n" + (
    "1 Vi ver VERB _ Tense=Past {} 0:root _\n"
    "1.1 eu eu PRON _ _ _ _ 1:nsubj _\n"
    "2-3 no _ _ _ _ _ _ _ _\n"
    "2 em em ADP _ _ {} _ _\n"
    "3 o o DET _ _ {} _ SpaceAfter=No\n\n"
).replace(" ", "\t")
UNPARSED = TEMPLATE.format(*["_\t_"] * 3)
PARSED = TEMPLATE.format("0\troot", "3\tcase", "1\tobl")
X = [[{"word": w, "pos": p} for w, p in [("Vi", "VERB"), ("em", "ADP"), ("o", "DET")]]]
HEADS, RELATIONS = [[0, 3, 1]], [["root", "case", "obl"]]
SAVINGS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "no comment": lambda text: "\ufeff" + text.partition("\n")[2],
    "loose": lambda text: f"\n# title\n\n{text}\n# end\n".replace("_\n", "_\t\n"),
}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "a.conllu"
    path.write_text(PARSED)
    return path


@pytest.mark.parametrize("name", ["b.conllu", "b.conllu.gz"])
@pytest.mark.parametrize("sample", [list, pd.DataFrame])
def test_what_is_written_reads_back(tmp_path, name, sample):
    write_conllu(tmp_path / name, [sample(X[0])] * 2, HEADS * 2, RELATIONS * 2)
    assert read_conllu(tmp_path / name, "head") == (X * 2, HEADS * 2)
    assert read_conllu(tmp_path / name, "relation")[1] == RELATIONS * 2


def test_what_is_not_given_is_blank(path):
    write_conllu(path, [[{"word": "São Paulo"}]], [[0]])
    comments = "# sent_id = 1\n# text = São Paulo\n"
    assert path.read_bytes() == f"{comments}1\tSão Paulo\t_\t_\t_\t_\t0\t_\t_\t_\n\n".encode()


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_an_unparsed_file_gains_heads_and_relations_and_nothing_else(path, save):
    path.write_bytes(save(UNPARSED).encode())
    assert read_conllu(path, None) == (X, [])
    write_conllu(path, X, HEADS, RELATIONS, like=path)
    assert path.read_bytes() == save(PARSED).encode()


def test_asking_an_unparsed_file_for_heads_names_the_remedy(path):
    path.write_text(UNPARSED)
    with pytest.raises(ValueError, match=r"line 2: .*target=None"):
        read_conllu(path, "head")


def test_an_old_relation_does_not_pass_to_a_new_head(path):
    write_conllu(path, X, [[0, 1, 1]], like=path)
    assert path.read_text() == TEMPLATE.format("0\troot", "1\t_", "1\tobl")


@pytest.mark.parametrize(
    ("tokens", "heads", "relations", "message"),
    [
        ([], [], [], "no words"),
        (X[0], [0, 3], RELATIONS[0], "3 tokens and 2 heads"),
        (X[0], [0, 3, 2], RELATIONS[0], "cycle"),
        (X[0], HEADS[0], ["root"], "3 tokens and 1 relations"),
        ([{"pos": "X"}], [0], ["root"], "no 'word'"),
        ([{"word": "a\tb"}], [0], ["root"], "no tab"),
        ([{"word": "a"}], [0], ["root\n"], "line end"),
        ([{"word": "a"}], [0], [None], "not None"),
    ],
)
def test_a_bad_sample_is_named_and_nothing_is_lost(path, tokens, heads, relations, message):
    with pytest.raises(ValueError, match=f"sample 1: .*{message}"):
        write_conllu(path, [*X, tokens], [*HEADS, heads], [*RELATIONS, relations])
    assert path.read_text() == PARSED
    assert list(path.parent.iterdir()) == [path]


def test_like_must_have_the_same_sentences(path):
    with pytest.raises(ValueError, match=r"X has 2 samples and .*a\.conllu has 1"):
        write_conllu(path, X * 2, HEADS * 2, like=path)
    with pytest.raises(ValueError, match="sample 0: it has other words"):
        write_conllu(path, [X[0][::-1]], HEADS, like=path)
    assert path.read_text() == PARSED


@pytest.mark.parametrize("treebank", ["en_ewt", "pt_bosque"])
def test_a_treebank_comes_back_byte_for_byte(shared, path, treebank):
    source = shared / "corpora" / "ud" / f"{treebank}-dev.conllu.gz"
    relations = read_conllu(source, "relation")[1]
    write_conllu(path, *read_conllu(source, "head"), relations, like=source)
    assert path.read_bytes() == gzip.decompress(source.read_bytes())
