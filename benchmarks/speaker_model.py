"""The weights by which the bundled models choose speakers."""

import numpy as np

from benchmarks import corpora
from benchmarks.part_of_speech import learn_tagger
from sklearn_quote import StructuredPerceptron
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._attributions import Attribution, gold_attributions
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._context import SpeakerContext
from sklearn_quote.quotes.speakers._examples import TrainingExamples, training_examples
from sklearn_quote.quotes.speakers._features import candidate_features
from sklearn_quote.quotes.speakers._rules import DEFINITE, select_by_rules
from sklearn_quote.quotes.speakers._sources import Form
from sklearn_quote.quotes.stages._speaker_resolver import learn_speaker_model
from sklearn_quote.solvers import Enumeration
from sklearn_quote.text import load_language

RULE_LABELLED_ARTICLES = 400


def bundled_weights(language: str, tagger: PartOfSpeechTagger) -> LinearModel:
    """Learn from bosque-quotes and, for English, from PolNeAR as the rules label it."""
    portuguese = tagger if language == "pt" else learn_tagger("pt")
    labelled = training_examples(*_read("pt", portuguese, corpora.quotations("pt", "train")))
    assert labelled is not None
    examples = [labelled]
    if language != "pt":
        news = corpora.first(RULE_LABELLED_ARTICLES, corpora.quotations(language, "train"))
        examples += _rule_labelled_examples(*_read(language, tagger, news))
    perceptron = StructuredPerceptron(Enumeration())
    joined = TrainingExamples.joined(examples)
    return learn_speaker_model(perceptron, joined.table(), joined.answers)


def _read(
    language: str, tagger: PartOfSpeechTagger | None, samples: corpora.Samples
) -> tuple[Words, list[Attribution]]:
    words = Words(samples[0], load_language(language), tagger)
    return words, gold_attributions(words, samples[1])


def _rule_labelled_examples(
    words: Words, attributions: list[Attribution]
) -> list[TrainingExamples]:
    """Label what the rules are sure of, and give no name to a description that fits none."""
    context = SpeakerContext(words, attributions)
    speakers, examples = context.named_speakers(), []
    for unresolved in context.passes():
        candidates = context.candidates(unresolved, speakers)
        features = candidate_features(context, candidates, speakers)
        is_sure = select_by_rules(candidates.offsets, features)
        is_vague = (features["article"] != DEFINITE) | features["is_plural"]
        is_vague &= np.isin(features["form"], (Form.ROLE, Form.OTHER))
        examples.append(
            TrainingExamples.of(
                context, candidates, features, is_sure | (is_vague & features["is_nobody"])
            )
        )
        speakers[candidates.attribution[is_sure]] = candidates.entity[is_sure]
    return examples
