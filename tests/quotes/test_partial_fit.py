"""Adapting a bundled or saved extractor."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import train_test_split

import sklearn_quote as sq
from sklearn_quote import PerceptronQuoteExtractor, Quotation
from sklearn_quote.datasets import read_jsonl
from tests.articles import articles

NAMES = ["Ana", "Ben", "Eva", "Joe", "Kim", "Tom"]
CLAIMS = ["the road is open", "the tax will rise", "our school needs a roof", "the port is full"]
USUAL = articles([3] * 6, seed=5)


class OwnSelector(sq.CandidateSelector):
    pass


def labelled(name, claim):
    """A sentence with a verb that the bundled model does not take for speech."""
    text, cue = f"{name} faxed {claim}.", len(name) + 1
    return text, [Quotation([(cue + 6, len(text) - 1)], [(cue, cue + 5)], [(0, len(name))])]


X, Y = zip(*(labelled(name, claim) for name in NAMES for claim in CLAIMS), strict=True)
UNSEEN = tuple(zip(labelled("Max", "the museum will close"), strict=True))


def test_a_bundled_model_learns_a_new_cue_and_keeps_the_rest(tmp_path):
    extractor = sq.load_extractor("en")
    before = extractor.score(*USUAL)
    assert extractor.score(*UNSEEN) == 0
    assert extractor.partial_fit(X, Y) is extractor
    sq.save_model(extractor, tmp_path / "adapted.model")
    loaded = sq.load_extractor(tmp_path / "adapted.model")
    assert loaded.score(*UNSEEN) == 1
    assert loaded.score(*USUAL) >= before
    assert sq.load_extractor("en").score(*UNSEEN) == 0


@pytest.mark.parametrize("count", [3, 5, 12, 24])
def test_learning_a_new_verb_makes_no_other_verb_a_cue(count):
    extractor = sq.load_extractor("en").partial_fit(X[:count], Y[:count])
    assert extractor.score(*UNSEEN) == 1
    others = [f"Max {verb} the museum will close." for verb in ("forgot", "ensured")]
    assert not any(extractor.predict(others))


def test_one_corrected_article_is_learned():
    assert sq.load_extractor("en").partial_fit(X[:1], Y[:1]).score(X[:1], Y[:1]) == 1


def test_articles_with_no_quotations_teach_what_is_not_one():
    texts = [f"{name} believes {claim}." for name in NAMES for claim in CLAIMS]
    extractor = sq.load_extractor("en")
    assert all(extractor.predict(texts))
    assert not any(extractor.partial_fit(texts, [[]] * len(texts)).predict(texts))
    assert extractor.score(*USUAL) > 0.8


def test_confidence_falls_where_the_labels_disagree():
    text = "The mayor said the road is open today."
    ends = np.random.default_rng(0).permutation([31, 37] * 50).tolist()
    y = [[Quotation([(15, end)], [(10, 14)], [(0, 9)])] for end in ends]
    extractor = sq.load_extractor("en")
    [[before]] = extractor.predict([text])
    [[after]] = extractor.partial_fit([text] * 100, y).predict([text])
    assert abs(after.confidence - 0.5) < 0.1 < before.confidence - 0.5


def test_speakers_are_adapted_only_if_they_are_labelled():
    text = "Mayor Ann Lee left early. She said it was late. So we heard from Eva Roth."
    gold = Quotation([(35, 46)], [(30, 34)], [(26, 29)])
    for speaker, expected in ((None, "Ann Lee"), ("Eva Roth", "Eva Roth")):
        y = [[replace(gold, speaker=speaker)]] * 20
        [[found]] = sq.load_extractor("en").partial_fit([text] * 20, y).predict([text])
        assert found.speaker == expected


def test_an_unfitted_extractor_is_fitted():
    once = PerceptronQuoteExtractor().partial_fit(X, Y)
    assert once.predict(X).tolist() == PerceptronQuoteExtractor().fit(X, Y).predict(X).tolist()


def test_new_settings_apply():
    extractor = sq.load_extractor("en").set_params(speech_verbs=["faxed"], selector__bonus=-100)
    assert extractor.partial_fit(X, Y).preprocessor_.language.is_speech_verb("faxed")
    assert extractor.score(*USUAL) == 0


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({"language": "pt"}, "cannot be adapted to 'pt'"), ({"selector__bonus": None}, "bonus must")],
)
def test_a_failure_leaves_the_model_as_it_was(parameters, message):
    extractor = sq.load_extractor("en").set_params(**parameters)
    with pytest.raises(ValueError, match=message):
        extractor.partial_fit(X, Y)
    assert extractor.candidates(X).tolist() == sq.load_extractor("en").candidates(X).tolist()


def test_twenty_articles_with_noisy_labels_do_little_harm(shared):
    X, y = read_jsonl(shared / "corpora" / "polnear" / "dev.jsonl")
    extractor = sq.load_extractor("en-attributions")
    before = extractor.score(X[20:], y[20:])
    with warnings.catch_warnings(action="ignore"):  # some gold quotations overlap
        extractor.partial_fit(X[:20], y[:20])
    assert extractor.score(X[20:], y[20:]) > before - 0.015


def test_fifty_articles_of_todays_news_improve_a_model_of_older_news(shared):
    folder = shared / "corpora" / "news-quotes"
    older = read_jsonl(shared / "corpora" / "bosque-quotes" / "train.jsonl")
    extractor = PerceptronQuoteExtractor("pt").fit(*older)
    X, y = read_jsonl(folder / "pt-train.jsonl")
    X, other_X, y, other_y = train_test_split(X, y, train_size=50, random_state=0)
    before = extractor.score(other_X, other_y)
    assert extractor.partial_fit(X, y).score(other_X, other_y) > before + 0.015


def test_articles_of_a_models_own_kind_do_not_shift_the_scores_of_all_cues(shared):
    X, y = read_jsonl(shared / "corpora" / "news-quotes" / "en-dev.jsonl")
    extractor = sq.load_extractor("en")

    def cue_scores():
        return {
            (each.cue, each.content): each.scores[0] for each in extractor.candidates(X[-1:])[0]
        }

    before = cue_scores()
    extractor.partial_fit(X[:20], y[:20])
    shifts = [score - before[key] for key, score in cue_scores().items() if key in before]
    assert np.median(np.abs(shifts)) < 0.01


@pytest.mark.parametrize("selector", [None, OwnSelector()])
def test_the_selectors_features_cannot_change_under_its_weights(selector):
    extractor = PerceptronQuoteExtractor(selector=selector).fit(*USUAL)
    templates = extractor.stages_["selector"].features_.templates_
    with pytest.warns(UserWarning, match="features is ignored"):
        extractor.set_params(features="passthrough").partial_fit(X, Y)
    assert extractor.stages_["selector"].features_.templates_ == templates
