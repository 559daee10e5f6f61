"""What the encoder is given, and that any text comes through whole."""

from copy import copy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sklearn_quote as sq
from sklearn_quote.inspection import explain
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._inputs import Inputs
from sklearn_quote.text import any_language
from tests import tiny_encoder
from tests.articles import articles

torch = pytest.importorskip("torch", reason=tiny_encoder.NO_EXTRA)
pytestmark = tiny_encoder.needs_extra
needs_int8 = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="needs AVX2")

PIECES = ["said", " ", "\n\n", "“", "”", ".", "-" * 900, "é", "e\u0301", "👩‍🚀", "市长说", "ﷺ" * 50]
PIECES += [
    "\ud83d",
    "\0",
    "<s>",
    "x" * 700,
    "ﬁ",
    "\u200b",
    ". " * 300,
    "_",
    "ａ",
    "the bridge " * 200,
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.fixture(scope="module")
def tokenizer():
    from sklearn_quote.quotes.encoder.network._loading import load_tokenizer

    return load_tokenizer(Path(tiny_encoder.FOLDER))


def inputs_of(texts, tokenizer):
    inputs = Inputs(Words(texts, any_language(), None), tokenizer)
    return [inputs.take(window) for window in inputs.windows()]


@given(TEXTS, TEXTS)
def test_any_text_gives_windows_that_fit_whatever_its_neighbour(tokenizer, first, second):
    together = inputs_of([first, second], tokenizer)
    apart = inputs_of([first], tokenizer) + inputs_of([second], tokenizer)
    for window, alone in zip(together, apart, strict=True):
        assert all(map(np.array_equal, window[:4], alone[:4]))
        assert 1 <= window.first.min() <= window.last.max() < len(window.ids) <= 512
        assert (window.first <= window.last).all()


def test_each_word_points_to_its_own_subwords(tokenizer):
    [window] = inputs_of(["👩‍🚀 e\u0301e\u0301 ﬁx ｂｒｉｄｇｅ 市长 « safe » said"], tokenizer)
    spelled = [
        "".join(map(tokenizer.id_to_token, window.ids[first : last + 1].tolist())).strip("▁")
        for first, last in zip(window.first, window.last, strict=True)
    ]
    assert spelled == ["<unk>", "fix", "bridge", "<unk>", "<unk>", "safe", "said"]


@given(TEXTS)
def test_spans_are_exact_after_any_text(fitted, before):
    text = before + "\n\nRain fell all week. Ana Reis said the bridge is safe."
    [candidates] = fitted.candidates([text])
    start = text.rindex("the bridge is safe")
    assert ((start, len(text) - 1),) in [each.content for each in candidates]


def test_a_paragraph_of_any_length_is_read_to_its_end(fitted):
    X, [gold] = articles([120], seed=3)
    [candidates] = fitted.candidates([X[0].replace("\n", " ")])
    found = {(each.content, each.source) for each in candidates}
    assert np.mean([(each.content, each.source) in found for each in gold[-40:]]) > 0.8


@pytest.mark.parametrize("precision", [pytest.param("int8", marks=needs_int8), "float32"])
def test_a_result_does_not_depend_on_the_batch(fitted, precision):
    X, _ = articles([1, 2, 1, 9, 2, 1, 30], seed=4)
    proposer = copy(fitted.stages_["proposer"]).set_params(precision=precision, batch_size=16)
    together = proposer.predict(X)
    for text, found in zip(X, together, strict=True):
        [alone] = proposer.set_params(batch_size=1).predict([text])
        assert [each.content for each in alone] == [each.content for each in found]
        tolerance = 0 if precision == "int8" else 1e-3
        np.testing.assert_allclose(
            [c.scores for c in alone], [c.scores for c in found], atol=tolerance
        )


@needs_int8
@given(st.integers(0, 99), st.integers(2, 40), st.integers(2, 40))
def test_the_integer_layer_is_close_to_the_plain_one(seed, n_in, n_out):
    from sklearn_quote.quotes.encoder.network._int8 import Int8Linear

    torch.manual_seed(seed)
    layer = torch.nn.Linear(n_in, n_out)
    vectors = torch.randn(2, 3, n_in) * torch.tensor([0, 1, 1000])[:, None]
    largest, outlier = vectors.abs().amax(dim=-1, keepdim=True), torch.tensor([seed % n_in])
    vectors[..., outlier] *= 100
    error = (Int8Linear(layer, outlier)(vectors) - layer(vectors)).abs()
    assert (error <= 0.02 * largest + 1e-6).all()


@needs_int8
def test_the_integer_layer_does_not_overflow_on_the_largest_products():
    from sklearn_quote.quotes.encoder.network._int8 import Int8Linear

    layer, vectors = torch.nn.Linear(3072, 64), torch.ones(1, 16, 3072)
    torch.nn.init.ones_(layer.weight)
    torch.testing.assert_close(Int8Linear(layer, torch.tensor([0]))(vectors), layer(vectors))


def test_a_merged_adapter_computes_the_same():
    from sklearn_quote.quotes.encoder.network._adapters import AdaptedLinear

    adapted, vectors = AdaptedLinear(torch.nn.Linear(5, 3), rank=2), torch.randn(4, 5)
    torch.nn.init.normal_(adapted.up)
    expected = adapted(vectors)
    torch.testing.assert_close(adapted.merge()(vectors), expected)


def test_speakers_are_named_in_each_articles_own_language(fitted):
    X = [
        "Mayor Ann Lee left early. She said it was late.",
        "A prefeita Ana Lima saiu cedo. Ela disse que era tarde.",
        "El puente abrirá en mayo, según dijo ayer Eva Ruiz a los periodistas de la ciudad.",
    ]
    spans = [
        ((35, 46), (30, 34), (26, 29)),
        ((41, 54), (35, 40), (31, 34)),
        ((0, 24), (32, 36), (42, 50)),
    ]
    pairs = [(x, [sq.Quotation(*zip(own))]) for x, own in zip(X, spans, strict=True)]
    names = fitted.stages_["speaker_resolver"].predict(pairs)
    assert names.tolist() == [["Ann Lee"], ["Ana Lima"], ["Eva Ruiz"]]


def test_a_quotation_is_explained(fitted):
    why = explain(fitted, "Ana Reis said the bridge is safe.", 0)
    assert "probability" in dict(why["quotation"])


def test_each_token_of_a_long_sample_gets_its_vector():
    features = sq.EncoderFeatures(tiny_encoder.FOLDER)
    words = np.random.default_rng(0).choice(["bridge", "ferry", "budget"], 1500).tolist()
    [tokens], [[bridge]] = features.transform([words]), features.transform([["bridge"]])
    likeness = np.array([token["vector"] @ bridge["vector"] for token in tokens])
    is_bridge = np.array(words) == "bridge"
    assert likeness[is_bridge].min() > likeness[~is_bridge].max()


def test_the_vectors_serve_as_an_extractors_word_features(tmp_path):
    X, y = articles([3] * 6)
    extractor = sq.PerceptronQuoteExtractor(word_features=sq.EncoderFeatures(tiny_encoder.FOLDER))
    sq.save_model(extractor.fit(X, y), tmp_path / "it.model")
    assert any("vector" in name for name in extractor.stages_["selector"].model_.features.names())
    assert sq.load_extractor(tmp_path / "it.model").score(*articles([3] * 6, seed=1)) > 0.9
