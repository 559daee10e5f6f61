from dataclasses import replace

import pytest

from sklearn_quote import (
    ETLQuoteExtractor,
    ETLTagger,
    Quotation,
    RuleQuoteExtractor,
    load_extractor,
    save_model,
)
from tests.articles import articles

NAMES = ["Ana", "Ben", "Eva", "Joe", "Kim", "Tom"] * 5


def corpus(pattern, names=NAMES, **roles):
    """Make an article a name, and find each role's words in it."""
    X, y = [pattern.format(name) for name in names], []
    for text, name in zip(X, names, strict=True):
        words = roles | {"source": name}
        spans = {role: [(text.index(w), text.index(w) + len(w))] for role, w in words.items()}
        y.append([Quotation(**spans)])
    return X, y


@pytest.fixture(scope="module")
def fitted():
    return ETLQuoteExtractor().fit(*articles([4] * 10))


@pytest.mark.parametrize(
    ("stage", "pattern", "cue"),
    [
        ("cues", "{} yodelled the road is open.", "yodelled"),
        ("boundaries", "{} said the road is open, and then left.", "said"),
        ("authors", "We met {}, who said the road is open.", "said"),
    ],
)
def test_each_stage_corrects_the_rules(stage, pattern, cue):
    roles = {"cue": cue, "content": "the road is open"}
    extractor = ETLQuoteExtractor().fit(*corpus(pattern, **roles))
    unseen = corpus(pattern, ["Rui"], **roles)
    assert (RuleQuoteExtractor().score(*unseen), extractor.score(*unseen)) == (0, 1)
    assert "-> label[0]=" in extractor.stages_[stage].export_rules()


def test_a_quoted_sentence_with_no_cue_is_kept(fitted):
    [[quotation]] = fitted.predict(["“The road is open again.”"])
    assert (quotation.content_text, quotation.source) == ("“The road is open again.”", ())


def test_texts_with_no_quotation_give_none(fitted):
    assert fitted.predict(["", "?!", "Rain fell all week."]).tolist() == [[], [], []]


def test_a_saved_model_predicts_the_same(fitted, tmp_path):
    X, y = articles([3, 3], seed=1)
    save_model(fitted, tmp_path / "etl.model")
    loaded = load_extractor(tmp_path / "etl.model")
    assert loaded.predict(X).tolist() == fitted.predict(X).tolist()
    assert loaded.score(X, y) == 1


def test_all_stages_share_the_settings():
    etl = ETLTagger(window=0, min_score=7)
    stages = ETLQuoteExtractor(etl=etl).fit(*articles([3, 3])).stages_
    assert list(stages) == ["cues", "boundaries", "authors"]
    assert {stage.min_score for stage in stages.values()} == {7}
    assert etl.baseline is None


def test_a_corpus_with_no_cues_is_refused():
    X, y = articles([2])
    with pytest.raises(ValueError, match="needs quotations with a cue"):
        ETLQuoteExtractor().fit(X, [[replace(quotation, cue=()) for quotation in y[0]]])
