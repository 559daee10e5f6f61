"""A user's own features of the tokens."""

import pickle
from random import Random

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import sklearn_quote as sq
from sklearn_quote import PerceptronQuoteExtractor, Quotation
from tests.articles import articles


def invented_word(random):
    return "".join(random.choices("bcdfglmnprstv", k=5)) + "ed"


def corpus(seed, size):
    """Articles whose verbs never recur, and of which only the listed ones report speech."""
    random, X, y, verbs = Random(seed), [], [], []
    for number in range(size):
        verb = invented_word(random)
        X.append(f"Ana {verb} the road is open.")
        y.append([Quotation([(12, 28)], [(4, 11)], [(0, 3)])] * (number % 2))
        verbs += [verb] * (number % 2)
    return X, y, verbs


(X, Y, SEEN), (NEW, NEW_Y, UNSEEN) = corpus(0, 120), corpus(1, 40)
VERBS = {*SEEN, *UNSEEN}


def add(X, key, value_of):
    return [[{**token, key: value_of(token["word"] in VERBS)} for token in tokens] for tokens in X]


def adding(value_of, key="speech"):
    return FunctionTransformer(add, kw_args={"key": key, "value_of": value_of})


def in_place(X):
    for tokens in X:
        for token in tokens:
            token["speech"] = token["word"] in VERBS
    return X


TRANSFORMERS = {
    "word list": sq.WordListFeatures({"speech": sorted(VERBS)}),
    "flag": adding(bool),
    "string": adding(str),
    "strings": adding(lambda is_verb: ["any", str(is_verb)]),
    "large number": adding(lambda is_verb: 1e6 + 1e3 * is_verb),
    "vector": adding(lambda is_verb: np.array([0.5, 1e-4 * is_verb, 2.0])),
    "changed tag": adding(str, key="tag"),
    "in place": FunctionTransformer(in_place),
    "pipeline": make_pipeline(adding(str), sq.TokenFeatures(), sq.EntropyGuidedFeatures()),
    "frames": sq.WordListFeatures({"speech": VERBS}).set_output(transform="pandas"),
}


def test_without_the_feature_new_verbs_cannot_be_told_apart():
    assert PerceptronQuoteExtractor().fit(X, Y).score(NEW, NEW_Y) < 0.8


@pytest.mark.parametrize("transformer", TRANSFORMERS.values(), ids=TRANSFORMERS)
def test_any_kind_of_added_feature_is_learned(transformer):
    extractor = PerceptronQuoteExtractor(word_features=transformer).fit(X, Y)
    assert extractor.score(NEW, NEW_Y) == 1
    batch = ["", *NEW[:4], "…"]
    assert [extractor.predict([text])[0] for text in batch] == extractor.predict(batch).tolist()


def test_a_token_is_exactly_its_text():
    text, seen = "«Cafe\u0301 won’t open» – Zoë 🙂 said", []

    def record(X):
        seen.append(X)
        return add(X, "speech", bool)

    PerceptronQuoteExtractor(word_features=FunctionTransformer(record)).fit(X, Y).predict([text])
    [tokens] = seen[-1]
    assert [token["word"] for token in tokens] == [text[t["start"] : t["end"]] for t in tokens]
    assert "".join(token["word"] for token in tokens) == text.replace(" ", "")


def test_a_feature_reaches_every_model():
    flags = FunctionTransformer(
        lambda X: [[{**t, "size": str(len(t["word"]))} for t in x] for x in X]
    )
    stages = PerceptronQuoteExtractor(word_features=flags).fit(X, Y).stages_
    for model in (*stages["proposer"].models_.models.values(), stages["selector"].model_):
        assert any(".size=" in name for name in model.features.names()) or not len(model.features)
    assert len(stages["proposer"].models_.models["right_end"].features)


def test_a_feature_tells_the_resolver_whom_a_description_means():
    random = Random(0)

    def sample():
        names = [f"{invented_word(random)} {invented_word(random)}".title() for _ in range(2)]
        text = f"We met {names[0]} and then {names[1]}.\n\n“It is late,” the cook said."
        start = text.index("“")
        spans = [(start, start + 13)], [(start + 23, start + 27)], [(start + 14, start + 22)]
        return text, [Quotation(*spans, speaker=random.choice(names))]

    X, y = zip(*(sample() for _ in range(140)), strict=True)
    cooks = sq.WordListFeatures({"cook": [quotation.speaker for [quotation] in y]})
    extractor = PerceptronQuoteExtractor(word_features=cooks).fit(X[:120], y[:120])
    assert [q.speaker for [q] in extractor.predict(X[120:])] == [q.speaker for [q] in y[120:]]


def test_the_packages_own_transformers_are_saved(tmp_path):
    lists = sq.WordListFeatures({"speech": VERBS})
    extractor = PerceptronQuoteExtractor(word_features=make_pipeline(lists, sq.TokenFeatures()))
    sq.save_model(extractor.fit(X, Y), tmp_path / "lists.model")
    loaded = sq.load_extractor(tmp_path / "lists.model")
    assert loaded.predict(NEW).tolist() == extractor.predict(NEW).tolist()
    assert loaded.stages_["word_features"] is loaded.stages_["proposer"].preprocessor_.word_features


def test_a_function_cannot_be_saved_but_pickles(tmp_path):
    extractor = PerceptronQuoteExtractor(word_features=FunctionTransformer(in_place)).fit(X, Y)
    with pytest.raises(ValueError, match=r"FunctionTransformer.*in word_features.*no code.*pickle"):
        sq.save_model(extractor, tmp_path / "own.model")
    assert pickle.loads(pickle.dumps(extractor)).score(NEW, NEW_Y) == 1


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda X: None, "must be a list"),
        (lambda X: X[1:], "got 2 articles and returned 1"),
        (lambda X: [tokens[1:] for tokens in X], "tokens and returned"),
        (lambda X: [tokens[::-1] for tokens in X], "has another 'start'"),
        (lambda X: add(X, "bad", lambda _: object()), "'bad' is <object"),
    ],
)
def test_a_transformer_that_loses_the_tokens_is_refused(function, message):
    with pytest.raises(ValueError, match=f"word_features must return .*{message}"):
        PerceptronQuoteExtractor(word_features=FunctionTransformer(function)).fit(*articles([1, 1]))


def test_a_bare_function_is_refused_with_the_way_out():
    with pytest.raises(ValueError, match=r"word_features must be .*FunctionTransformer"):
        PerceptronQuoteExtractor(word_features=in_place).fit(X, Y)


def test_a_transformer_that_adds_nothing_is_noticed():
    with pytest.warns(UserWarning, match="word_features added nothing"):
        PerceptronQuoteExtractor(word_features=sq.WordListFeatures({"a": ["zebra"]})).fit(X, Y)


def test_a_bundled_model_can_be_given_a_feature_when_it_is_adapted():
    extractor = sq.load_extractor("en").set_params(word_features=TRANSFORMERS["word list"])
    assert extractor.partial_fit(X, Y).score(NEW, NEW_Y) == 1
    fitted = extractor.stages_["word_features"]
    assert extractor.partial_fit(X, Y).stages_["word_features"] is fitted


def test_a_saved_transformer_keeps_its_kind_of_output(tmp_path):
    sq.save_model(sq.TokenFeatures().set_output(transform="pandas"), tmp_path / "frames.model")
    [frame] = sq.load_model(tmp_path / "frames.model").transform([["Ana", "spoke"]])
    assert len(frame.index) == 2
