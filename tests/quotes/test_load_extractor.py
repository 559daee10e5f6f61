"""The bundled models, and loading a model of one's own."""

from pathlib import Path

import pytest

import sklearn_quote
from sklearn_quote import PerceptronQuoteExtractor, StructuredPerceptron, load_extractor, save_model
from sklearn_quote.datasets import read_jsonl
from sklearn_quote.metrics import quotation_scores
from tests.articles import articles

BUNDLED = {path.stem: path for path in Path(sklearn_quote.__file__).parent.rglob("*.model")}


@pytest.mark.parametrize("language", ["en", "pt"])
def test_a_bundled_model_is_under_10_mb(language):
    assert BUNDLED[language].stat().st_size < 10_000_000
    assert load_extractor(language).language == language


@pytest.mark.parametrize(
    ("language", "corpus", "targets"),
    [("en", "polnear", {"whole": 0.52, "direct": 0.83}), ("pt", "bosque-quotes", {"whole": 0.58})],
)
def test_a_bundled_model_reaches_its_targets(shared, language, corpus, targets):
    X, y = read_jsonl(shared / "corpora" / corpus / "dev.jsonl")
    scores = quotation_scores(X, y, load_extractor(language).predict(X))
    for measure, target in targets.items():
        assert scores[measure].f1 >= target


@pytest.mark.parametrize("as_path", [str, Path])
def test_a_saved_extractor_predicts_the_same(tmp_path, as_path):
    X, y = articles([2] * 4)
    extractor = PerceptronQuoteExtractor().fit(X, y)
    save_model(extractor, tmp_path / "own.model")
    loaded = load_extractor(as_path(tmp_path / "own.model"))
    assert list(loaded.predict(X)) == list(extractor.predict(X))


def test_an_unknown_language_lists_the_bundled_ones():
    with pytest.raises(ValueError, match=r"'fr'.*en, pt"):
        load_extractor("fr")


@pytest.mark.parametrize("name", ["gone.model", "en.model", "models/gone"])
def test_a_missing_file_is_named(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=Path(name).name):
        load_extractor(name)


@pytest.mark.parametrize("size", [0, 1000, -1])
def test_a_cut_off_file_is_refused(tmp_path, size):
    path = tmp_path / "cut.model"
    path.write_bytes(BUNDLED["pt"].read_bytes()[:size])
    with pytest.raises(ValueError, match=r"cut\.model.*cut off"):
        load_extractor(path)


def test_a_model_of_another_kind_is_refused(tmp_path):
    path = tmp_path / "tagger.model"
    save_model(StructuredPerceptron().fit([["Ana", "spoke"]], [["NAME", "VERB"]]), path)
    with pytest.raises(ValueError, match="StructuredPerceptron, not a quotation extractor"):
        load_extractor(path)
