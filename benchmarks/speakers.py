"""How often `speaker` is right: python -m benchmarks.speakers [bosque] [litbank]

`learn_resolver` makes the bundled models' resolvers.
"""

import re
import sys
from collections import Counter
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, cross_val_predict

from benchmarks import corpora
from benchmarks.part_of_speech import learn_tagger
from sklearn_quote import PerceptronQuoteExtractor, Quotation, StructuredPerceptron, load_extractor
from sklearn_quote._core.samples import ragged
from sklearn_quote.datasets import read_litbank
from sklearn_quote.metrics import quotation_f1
from sklearn_quote.quotes._attributions import Attribution, gold_attributions
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers import Resolver
from sklearn_quote.quotes.speakers._context import SpeakerContext
from sklearn_quote.quotes.speakers._features import candidate_features
from sklearn_quote.quotes.speakers._resolver import TrainingExamples, training_examples
from sklearn_quote.quotes.speakers._rules import DEFINITE, select_by_rules
from sklearn_quote.quotes.speakers._sources import Form
from sklearn_quote.text import load_language

RULE_LABELLED_ARTICLES = 400
LITBANK_FOLDS = 10


def learn_resolver(language: str, tagger: PartOfSpeechTagger | None) -> Resolver:
    """Learn from bosque-quotes and, for English, from PolNeAR as the rules label it."""
    if language == "pt":
        examples = training_examples(*_read("pt", tagger, corpora.quotations("pt", "train")))
    else:
        examples = training_examples(
            *_read("pt", learn_tagger("pt"), corpora.quotations("pt", "train"))
        )
        news = corpora.first(RULE_LABELLED_ARTICLES, corpora.quotations(language, "train"))
        examples += _rule_labelled_examples(*_read(language, tagger, news))
    return Resolver.from_examples(examples, StructuredPerceptron())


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
            TrainingExamples.of(candidates, features, is_sure | (is_vague & features["is_nobody"]))
        )
        speakers[candidates.attribution[is_sure]] = candidates.entity[is_sure]
    return examples


def speaker_report(X: list[str], y: Any, found: Any) -> str:
    """Score the speakers of the quotations whose content is right."""
    counts: Counter[str] = Counter()
    for text, gold, predicted in zip(X, y, found, strict=True):
        speakers = {_content(text, quotation): quotation.speaker for quotation in gold}
        for quotation in predicted:
            if (content := _content(text, quotation)) in speakers:
                kind = "named" if speakers[content] else "nameless"
                counts[kind] += 1
                counts[f"{kind} right"] += quotation.speaker == speakers[content]
    return ", ".join(
        f"{label} {100 * counts[f'{kind} right'] / max(counts[kind], 1):.1f}% of {counts[kind]}"
        for kind, label in (("named", "speaker right in"), ("nameless", "rightly null in"))
    )


def _content(text: str, quotation: Quotation) -> tuple[int, ...]:
    word = re.compile(r"\w+")
    return tuple(
        found.start() for span in quotation.content for found in word.finditer(text, *span)
    )


def bosque() -> None:
    X, y = corpora.quotations("pt", "dev")
    print(f"bosque-quotes dev: {speaker_report(X, y, load_extractor('pt').predict(X))}")


def litbank() -> None:
    X, y = read_litbank(corpora.FOLDER / "litbank")
    folds = KFold(LITBANK_FOLDS, shuffle=True, random_state=0)
    found = cross_val_predict(PerceptronQuoteExtractor("en"), X, ragged(y), cv=folds)
    f1 = quotation_f1(X, y, found, measure="content")
    print(f"LitBank, by book: content F1 {100 * f1:.1f}, {speaker_report(X, y, found)}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("bosque", "litbank"):
        {"bosque": bosque, "litbank": litbank}[name]()
