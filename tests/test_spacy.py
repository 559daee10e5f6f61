import json
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest

from sklearn_quote import RuleQuoteExtractor, load_extractor, save_model

spacy = pytest.importorskip("spacy")
TEXTS = ["😀 “The bridge is safe,”  Ana Reis said.", "", "“Acabou”, disse a prefeita."]


def pipeline(language, **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("sklearn_quote", config=config)
    return nlp


def test_the_component_needs_no_import():
    script = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('sklearn_quote');"
        "print(nlp('The mayor said the bridge is safe.')._.quotations[0].source_text)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "The mayor\n"


@pytest.mark.parametrize(("language", "model"), [("en", None), ("pt", None), ("xx", "pt")])
def test_docs_get_the_extractors_quotations_and_serialise(language, model):
    nlp = pipeline(language, model=model)
    expected = list(load_extractor(model or language).predict(TEXTS))
    docs = list(nlp.pipe(TEXTS, batch_size=2))
    copies = [spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs]
    assert any(expected)
    for found in (docs, copies, map(nlp, TEXTS)):
        assert [doc._.quotations for doc in found] == expected


def test_several_processes_agree_with_one():
    nlp = pipeline("en")
    expected = [nlp(text)._.quotations for text in TEXTS]
    assert [doc._.quotations for doc in nlp.pipe(TEXTS, n_process=2, batch_size=1)] == expected


def test_a_saved_pipeline_holds_its_model(tmp_path):
    save_model(RuleQuoteExtractor("en"), tmp_path / "mine.model")
    pipeline("en", model=str(tmp_path / "mine.model")).to_disk(tmp_path / "nlp")
    (tmp_path / "mine.model").unlink()
    [quotation] = spacy.load(tmp_path / "nlp")(TEXTS[0])._.quotations
    assert quotation.source_text == "Ana Reis"


def test_a_language_with_no_model_is_named():
    with pytest.raises(ValueError, match="'de' is neither"):
        pipeline("de")("Ja.")


def test_the_pipeline_goes_through_bytes_and_a_doc_through_json():
    original = pipeline("en", model="pt")
    doc, expected = pipeline("en").from_bytes(original.to_bytes())(TEXTS[2]), original(TEXTS[2])
    assert doc._.quotations == expected._.quotations != []
    data = json.loads(json.dumps(doc.to_json(underscore=["quotations"])))
    assert data["_"]["quotations"][0]["source_text"] == "a prefeita"
    copy = spacy.tokens.Doc(doc.vocab).from_json(data)
    assert set(copy._.quotations) == set(load_extractor("pt").predict(TEXTS[2:])[0])
    assert pickle.loads(pickle.dumps(doc._.quotations)) == doc._.quotations
    assert replace(doc._.quotations[0], speaker="Ana")["speaker"] == "Ana"
