"""Looking into the perceptron extractor's stages, tuning them and replacing them."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV, cross_validate

import sklearn_quote as sq
from sklearn_quote import PerceptronQuoteExtractor, Quotation
from sklearn_quote.inspection import top_features
from sklearn_quote.metrics import quotation_recall, quotation_scorer
from tests.articles import articles

X, Y = articles([5] * 12)
NEW, NEW_Y = articles([3, 0, 4], seed=1)


@pytest.fixture(scope="module")
def fitted():
    return PerceptronQuoteExtractor().fit(X, Y)


def spans(quotations):
    return {(each.content, each.cue, each.source) for each in quotations}


def test_the_fitted_stages_are_public_estimators(fitted):
    assert {name: type(stage) for name, stage in fitted.stages_.items()} == {
        "word_features": sq.WordListFeatures,
        "proposer": sq.CandidateProposer,
        "selector": sq.CandidateSelector,
        "speaker_resolver": sq.SpeakerResolver,
    }
    again = PerceptronQuoteExtractor(**fitted.stages_).fit(X, Y)
    assert again.predict(NEW).tolist() == fitted.predict(NEW).tolist()


@pytest.mark.parametrize("model", ["fitted", "en"])
def test_the_stages_in_turn_give_the_extractors_answer(fitted, model):
    extractor = fitted if model == "fitted" else sq.load_extractor(model)
    stages, candidates = extractor.stages_, extractor.candidates(NEW)
    assert stages["proposer"].predict(NEW).tolist() == candidates.tolist()
    chosen = stages["selector"].predict(zip(NEW, candidates, strict=True))
    names = stages["speaker_resolver"].predict(zip(NEW, chosen, strict=True))
    for offered, own, speakers, expected in zip(
        candidates, chosen, names, extractor.predict(NEW), strict=True
    ):
        named = [replace(q, speaker=name) for q, name in zip(own, speakers, strict=True)]
        assert named == [replace(q, speaker_confidence=None) for q in expected]
        assert spans(own) <= spans(offered)
    assert sum(map(len, candidates)) > sum(map(len, chosen)) > 0
    assert stages["proposer"].score(NEW, NEW_Y) == quotation_recall(NEW, NEW_Y, candidates) == 1


def test_a_stages_thresholds_change_what_it_gives():
    extractor, text = (
        sq.load_extractor("en"),
        ["The mayor said the bridge is safe, though few believe it."],
    )
    count = len(extractor.candidates(text)[0])
    extractor.stages_["proposer"].set_params(min_probability=0.2)
    assert 0 < len(extractor.candidates(text)[0]) < count
    extractor.stages_["selector"].set_params(bonus=-100)
    assert extractor.predict(text)[0] == []


def test_a_search_reaches_each_stage_by_nested_names():
    grid = {
        "word_features__word_lists": [{"title": ["mayor"]}],
        "proposer__min_probability": [0.01],
        "selector__bonus": [-100, 0.5],
        "speaker_resolver__learner__max_iter": [2],
    }
    search = GridSearchCV(PerceptronQuoteExtractor(), grid, cv=2, error_score="raise").fit(X, Y)
    assert search.cv_results_["mean_test_score"].tolist() == [0, 1]
    assert search.best_estimator_.stages_["proposer"].min_probability == 0.01


def test_shared_settings_serve_the_stages_that_have_none():
    extractor = PerceptronQuoteExtractor().set_params(
        perceptron__max_iter=3, selector__learner__max_iter=4, features__max_size=2
    )
    stages = extractor.fit(X, Y).stages_
    assert [stage.learner.max_iter for stage in list(stages.values())[1:]] == [3, 4, 3]
    assert stages["selector"].features_.max_size == 2
    with pytest.warns(UserWarning, match="features is ignored"):
        extractor.set_params(selector__features="passthrough").fit(X, Y)


@pytest.mark.parametrize(
    "settings",
    [{"perceptron": sq.ChainCRF(c2=0.1)}, {"proposer": sq.TaggingProposer(sq.ChainCRF(c2=0.1))}],
)
def test_a_crf_makes_the_taggers(settings, tmp_path):
    extractor = PerceptronQuoteExtractor(**settings).fit(X, Y)
    fitted = PerceptronQuoteExtractor(proposer=sq.TaggingProposer()).fit(X, Y)
    sq.save_model(extractor, tmp_path / "crf.model")
    assert sq.load_extractor(tmp_path / "crf.model").partial_fit(X, Y).score(NEW, NEW_Y) == 1
    # Log-odds are far smaller than a perceptron's scores.
    scales = [each.stages_["proposer"].models_.contents.scale for each in (extractor, fitted)]
    assert scales[0] < scales[1] / 10


@pytest.mark.parametrize(
    "settings", [{"margin": 0}, {"margin": 5000}, {"update": "mira", "C": 0.01}]
)
def test_the_number_of_candidates_hardly_depends_on_the_size_of_the_scores(fitted, settings):
    extractor = PerceptronQuoteExtractor(perceptron=sq.StructuredPerceptron(**settings)).fit(X, Y)
    counts = [sum(map(len, each.candidates(NEW))) for each in (extractor, fitted)]
    assert counts[0] < 4 * counts[1]
    assert extractor.score(NEW, NEW_Y) == 1


class Longest(BaseEstimator):
    """A selector that takes each article's longest candidate."""

    def fit(self, X, y):
        self.n_candidates_ = sum(len(candidates) for _, candidates in X)
        return self

    def predict(self, X):
        return [sorted(own, key=lambda q: -len(q.content_text))[:1] for _, own in X]


class Flagged(BaseEstimator):
    """A speaker resolver that names the article's first token with the key "title"."""

    def fit(self, X, y):
        self.fitted_ = True
        return self

    def predict(self, X):
        firsts = (next((t["word"] for t in text.tokens if "title" in t), None) for text, _ in X)
        return [[name] * len(own) for name, (_, own) in zip(firsts, X, strict=True)]


class DirectOnly(sq.CandidateProposer):
    def predict(self, X):
        return [[each for each in own if each.kind == "direct"] for own in super().predict(X)]


def test_any_extractor_can_propose(tmp_path):
    extractor = PerceptronQuoteExtractor(proposer=sq.RuleQuoteExtractor()).fit(X, Y)
    by_rules = sq.RuleQuoteExtractor().predict(NEW)
    assert list(map(spans, extractor.candidates(NEW))) == list(map(spans, by_rules))
    sq.save_model(extractor, tmp_path / "rules.model")
    loaded = sq.load_extractor(tmp_path / "rules.model")
    with pytest.warns(UserWarning, match="the proposer has no partial_fit"):
        assert loaded.partial_fit(X, Y).score(NEW, NEW_Y) > 0.8


def test_a_subclass_has_its_own_predict_called():
    extractor = PerceptronQuoteExtractor(proposer=DirectOnly()).fit(X, Y).partial_fit(X[:2], Y[:2])
    direct = [[each for each in own if each.kind == "direct"] for own in NEW_Y]
    assert direct != NEW_Y
    assert extractor.score(NEW, direct) == 1


def test_a_selector_and_a_resolver_of_ones_own():
    lists = sq.WordListFeatures({"title": ["judge"]})
    extractor = PerceptronQuoteExtractor(
        word_features=lists, selector=Longest(), speaker_resolver=Flagged()
    ).fit(X, Y)
    assert extractor.stages_["selector"].n_candidates_ >= 60
    text = "“No,” Ana said.\n\nJudge Varga said the ferry will run again in May."
    [[found], nothing] = pickle.loads(pickle.dumps(extractor)).predict([text, ""])
    longest = max(len(each.content_text) for each in extractor.candidates([text])[0])
    assert (len(found.content_text), found.speaker, nothing) == (longest, "Judge", [])
    with pytest.raises(ValueError, match="the selector's fit does not take it"):
        clone(extractor).fit(X, Y, sample_weight=np.arange(12) + 1)


def test_a_candidate_may_have_any_number_of_pieces():
    text = "Well, Ana said, the road, she thinks, is open."
    gold = Quotation([(0, 4), (16, 24), (38, 45)], [(10, 14)], [(6, 9)])
    pairs = [(text, [Quotation([(0, 4)]), gold])] * 6
    [[chosen]] = sq.CandidateSelector().fit(pairs, [[gold]] * 6).predict(pairs[:1])
    assert chosen.content == gold.content


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"proposer": "rules"}, "proposer must be an estimator"),
        ({"proposer": sq.CandidateSelector()}, "proposer cannot be a CandidateSelector"),
        ({"selector__learner": sq.ChainCRF()}, "must be a StructuredPerceptron"),
        ({"speaker_resolver": Longest()}, "speaker_resolver must predict a name"),
        ({"selector": Flagged()}, "selector must predict a list of Quotation"),
        ({"proposer__min_probability": 0}, "min_probability must"),
        ({"proposer": sq.TaggingProposer(n_contents=0)}, "n_contents must"),
        ({"proposer__learner": sq.ChainCRF()}, "TaggingProposer takes a ChainCRF"),
        ({"proposer__cv": 0}, "cv must"),
        ({"selector__bonus": "high"}, "bonus must"),
    ],
)
def test_a_bad_stage_is_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        PerceptronQuoteExtractor().set_params(**parameters).fit(X, Y).predict(NEW)


def test_each_stage_shows_its_strongest_features():
    stages = list(sq.load_extractor("en").stages_.values())[1:]
    tops = [top_features(stage, n=2) for stage in stages]
    assert [next(iter(top)) for top in tops] == ["cue", "quotation", "speaker"]
    assert len(tops[0]["right_end"]) == 2


def test_a_quotation_scorer_can_ask_for_the_weights():
    y, fold = [*Y[:11], []], [(np.arange(10), np.array([10, 11]))]
    with config_context(enable_metadata_routing=True):
        extractor = PerceptronQuoteExtractor().set_fit_request(sample_weight=True)
        scoring = {
            "plain": quotation_scorer("precision"),
            "weighted": quotation_scorer("precision").set_score_request(sample_weight=True),
        }
        params = {"sample_weight": np.array([1] * 11 + [3])}
        scores = cross_validate(extractor, X, y, cv=fold, scoring=scoring, params=params)
    assert (*scores["test_plain"], *scores["test_weighted"]) == (0.5, 0.25)


def test_articles_with_no_candidates_do_not_make_the_selector_keener(fitted):
    """An encoder proposes only in the articles that were held out from it."""
    texts, gold = articles([5] * 30)
    random = np.random.default_rng(1)
    noisy = [[each for each in own if random.random() < 0.5] for own in gold]
    pairs = list(zip(texts, fitted.candidates(texts), strict=True))
    unread = [(text, []) for text in texts] * 9
    alone = sq.CandidateSelector().fit(pairs, noisy)
    assert sq.CandidateSelector().fit(pairs + unread, noisy + gold * 9).bonus_ == alone.bonus_
