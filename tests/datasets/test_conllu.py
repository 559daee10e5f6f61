import gzip

import pytest

from sklearn_quote.datasets import read_conllu
from sklearn_quote.datasets.corpora._conllu import read_sentences

SENTENCE = "# text = Gosto do mar\n" + (
    "1 Gosto gostar VERB _ _ 0 root _ _\n"
    "1.1 eu eu PRON _ _ _ _ 1:nsubj _\n"
    "2-3 do _ _ _ _ _ _ _ _\n"
    "2 de de ADP _ _ 4 case _ _\n"
    "3 o o DET _ _ 4 det _ _\n"
    "4 mar mar NOUN _ _ 1 obl _ SpaceAfter=No\n"
).replace(" ", "\t")
WORDS = ["Gosto", "de", "o", "mar"]
TAGS = ["VERB", "ADP", "DET", "NOUN"]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "a.conllu"
    path.write_text(SENTENCE)
    return path


def test_tags_are_kept_out_of_x_when_they_are_the_target(tmp_path):
    path = tmp_path / "a.conllu.gz"
    path.write_bytes(gzip.compress(f"{SENTENCE}\n\n{SENTENCE}".replace("\n", "\r\n").encode()))
    assert read_conllu(path) == ([[{"word": word} for word in WORDS]] * 2, [TAGS] * 2)


def test_heads_and_relations(path):
    X = [[{"word": word, "pos": tag} for word, tag in zip(WORDS, TAGS, strict=True)]]
    assert read_conllu(path, "head") == (X, [[0, 4, 4, 1]])
    assert read_conllu(path, "relation") == (X, [["root", "case", "det", "obl"]])


def test_surface_tokens_stay_whole(path):
    [tokens], [tags] = read_conllu(path, surface=True)
    assert [token["word"] for token in tokens] == ["Gosto", "do", "mar"]
    assert tags == ["VERB", "ADP+DET", "NOUN"]


def test_a_sentence_keeps_all_that_the_file_says(path):
    [sentence] = read_sentences(path)
    assert [*sentence.comments, *map("\t".join, sentence.rows)] == SENTENCE.splitlines()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SENTENCE.replace("\t", " "), "line 2: expected 10 fields"),
        (SENTENCE.replace("1.1", "x"), "line 3: 'x' is not an ID"),
        (SENTENCE.replace("2-3", "2-9"), "line 4: the sentence has no words 2-9"),
        (SENTENCE.replace("1\tobl", "5\tobl"), "line 7: the head '5'"),
        (SENTENCE + SENTENCE, "line 9: expected word 5"),
    ],
    ids=["spaces", "id", "range", "head", "no gap"],
)
def test_a_bad_row_is_named_by_file_and_line(path, content, message):
    path.write_text(content)
    with pytest.raises(ValueError, match=f"a.conllu, {message}"):
        read_conllu(path, "head")


@pytest.mark.parametrize("options", [{"target": "lemma"}, {"target": "head", "surface": True}])
def test_impossible_targets_are_refused(path, options):
    with pytest.raises(ValueError, match="target"):
        read_conllu(path, **options)
