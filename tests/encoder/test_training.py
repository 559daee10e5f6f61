"""Training and adapting the encoder's adapters, and resuming."""

from copy import copy

import numpy as np
import pytest
from sklearn.base import clone

from sklearn_quote import Quotation
from tests import tiny_encoder
from tests.articles import articles

pytestmark = tiny_encoder.needs_extra
X, Y = articles([2] * 4)


def have_same_weights(first, second):
    arrays, others = first.weights_.arrays, second.weights_.arrays
    return all(np.array_equal(arrays[name], others[name]) for name in arrays)


def test_an_interrupted_run_resumes_to_the_same_model(tmp_path, monkeypatch, capsys):
    unbroken = tiny_encoder.proposer().fit(X, Y)
    with monkeypatch.context() as patch:
        tiny_encoder.interrupt_after(3, patch)
        with pytest.raises(KeyboardInterrupt):
            tiny_encoder.proposer(checkpoint=tmp_path).fit(X, Y)
    resumed = tiny_encoder.proposer(checkpoint=tmp_path, verbose=True).fit(X, Y)
    assert "after step 3." in capsys.readouterr().err
    assert have_same_weights(resumed, unbroken)


def test_a_checkpoint_serves_only_its_own_run(tmp_path):
    tiny_encoder.proposer(checkpoint=tmp_path).fit(X, Y)
    y = [own[:1] for own in Y]
    other = tiny_encoder.proposer(checkpoint=tmp_path).fit(X, y)
    assert have_same_weights(other, tiny_encoder.proposer().fit(X, y))
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:999])
    with pytest.raises(ValueError, match="is damaged; delete it"):
        tiny_encoder.proposer(checkpoint=tmp_path).fit(X, Y)


def test_the_selector_learns_from_articles_that_the_encoder_did_not_see(monkeypatch):
    from sklearn_quote.quotes.encoder._targets import Targets
    from sklearn_quote.quotes.stages._selector import CandidateSelector

    trained, shown = set(), set()
    take, learn = Targets.take, CandidateSelector._learn

    def record_window(self, window):
        trained.add(self._corpus.words.articles.of[window.start])
        return take(self, window)

    def record_candidates(self, corpus, proposals, earlier):
        shown.update(corpus.words.articles.of[proposals.candidates.start])
        learn(self, corpus, proposals, earlier)

    monkeypatch.setattr(Targets, "take", record_window)
    monkeypatch.setattr(CandidateSelector, "_learn", record_candidates)
    settings = {"proposer__validation_fraction": 0.5, "proposer__max_iter": 3}
    extractor = tiny_encoder.extractor().set_params(**settings).fit(*articles([5] * 20))
    assert (len(trained), len(shown), len(trained | shown)) == (10, 10, 20)
    assert extractor.score(*articles([5] * 4, seed=1)) > 0.8


def test_partial_fit_learns_a_new_convention_and_leaves_its_start_alone(fitted):
    text = "Ana Reis said the ferry will run again in May."
    shorter = [[Quotation([(14, 38)], [(9, 13)], [(0, 8)])]]
    adapted = copy(fitted).partial_fit([text] * 24, shorter * 24)
    assert (fitted.score([text], shorter), adapted.score([text], shorter)) == (0, 1)


def test_confidence_is_lower_in_a_language_until_it_is_learned(fitted):
    def confidences(extractor, language):
        found = copy(extractor).set_params(language=language).predict(X)
        return np.array([each.confidence for quotations in found for each in quotations])

    assert fitted.languages_ == ["en"]
    seen, unseen = confidences(fitted, "en"), confidences(fitted, "es")
    assert unseen == pytest.approx(0.92 * seen, abs=0.001)
    assert seen.max() > 0.9

    adapted = copy(fitted).set_params(language="es-MX").partial_fit(X, Y)
    assert adapted.languages_ == ["en"]
    adapted.partial_fit(X * 5, Y * 5)
    assert (adapted.languages_, fitted.languages_) == (["en", "es"], ["en"])
    assert confidences(adapted, "es").tolist() == confidences(adapted, "en").tolist()


def test_pointers_are_trained_from_the_likeliest_word_of_each_cue():
    import torch

    from sklearn_quote.quotes.encoder.network._training import _likeliest_cue_words

    logits = torch.tensor([[0, score, 0] for score in (9.0, 1.0, 2.0, 8.0, 0.0)])
    kinds, cues = torch.tensor([0, 1, 1, 0, 2]), torch.tensor([[1, 2], [-1, -100]])
    assert _likeliest_cue_words(logits, kinds, torch.tensor([1, 4]), cues).tolist() == [2, 4]


def test_a_cue_too_long_to_point_across_does_not_take_over_the_loss(monkeypatch):
    from sklearn_quote.quotes.encoder.network._training import Trainer

    losses, batch_loss = [], Trainer._batch_loss

    def record(*arguments):
        losses.append(batch_loss(*arguments))
        return losses[-1]

    monkeypatch.setattr(Trainer, "_batch_loss", record)
    cue = "went out of her way to make it very clear to all"
    text = f"Ana {cue} that the ferry will run."
    end = 4 + len(cue)
    gold = Quotation([(end + 1, len(text) - 1)], [(4, end)], [(0, 3)])
    tiny_encoder.proposer().fit([text] * 20, [[gold]] * 20)
    assert losses[-1].item() < losses[0].item() / 2


def test_an_adapted_model_keeps_its_shape(fitted):
    with pytest.warns(UserWarning, match="rank is ignored"):
        adapted = copy(fitted.stages_["proposer"]).set_params(rank=5).partial_fit(X, Y)
    assert adapted.weights_.rank == 2


def test_a_checkpoint_does_not_serve_another_encoder(tmp_path):
    tiny_encoder.write(tmp_path / "other", seed=1)
    first = tiny_encoder.proposer(checkpoint=tmp_path).fit(X, Y)
    assert not have_same_weights(
        clone(first).set_params(encoder=tmp_path / "other").fit(X, Y), first
    )


def test_a_setting_of_the_extractor_does_not_stick_to_its_stage():
    extractor = tiny_encoder.extractor(language="pt", batch_size=3).fit(X, Y)
    assert extractor.stages_["speaker_resolver"].language is None
    assert extractor.stages_["proposer"].batch_size == tiny_encoder.proposer().batch_size
    with pytest.raises(ValueError, match="language must be a code"):
        extractor.set_params(language="english").predict(X)
