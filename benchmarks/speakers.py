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
from benchmarks.part_of_speech import learn_grammar
from sklearn_quote import PerceptronQuoteExtractor, Quotation, StructuredPerceptron, load_extractor
from sklearn_quote._core.samples import ragged
from sklearn_quote.datasets import read_litbank
from sklearn_quote.metrics import quotation_f1
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes._readings import Reading, gold_readings
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers import Resolver
from sklearn_quote.quotes.speakers._clues import clues_of
from sklearn_quote.quotes.speakers._resolver import Lesson, lessons_of
from sklearn_quote.quotes.speakers._rules import DEFINITE, sure_rows
from sklearn_quote.quotes.speakers._scene import Scene
from sklearn_quote.quotes.speakers._sources import Form
from sklearn_quote.text import load_language

RULE_LABELLED_ARTICLES = 400
LITBANK_FOLDS = 10


def learn_resolver(language: str, grammar: PartOfSpeechTagger | None) -> Resolver:
    """Learn from bosque-quotes and, for English, from PolNeAR as the rules label it."""
    if language == "pt":
        lessons = lessons_of(*_read("pt", grammar, corpora.quotations("pt", "train")))
    else:
        lessons = lessons_of(*_read("pt", learn_grammar("pt"), corpora.quotations("pt", "train")))
        news = corpora.first(RULE_LABELLED_ARTICLES, corpora.quotations(language, "train"))
        lessons += _rule_lessons(*_read(language, grammar, news))
    return Resolver.from_lessons(lessons, StructuredPerceptron())


def _read(
    language: str, grammar: PartOfSpeechTagger | None, samples: corpora.Samples
) -> tuple[Words, list[Reading]]:
    words = Words(samples[0], load_language(language), grammar)
    return words, gold_readings(words, samples[1])


def _rule_lessons(words: Words, readings: list[Reading]) -> list[Lesson]:
    """Label what the rules are sure of, and give no name to a description that fits none."""
    scene = Scene(words, readings)
    speakers, lessons = scene.named_speakers(), []
    for unsettled in scene.rounds():
        choices = scene.choices(unsettled, speakers)
        clues = clues_of(scene, choices, speakers)
        is_sure = sure_rows(choices.offsets, clues)
        is_vague = (clues["article"] != DEFINITE) | clues["is_plural"]
        is_vague &= np.isin(clues["form"], (Form.ROLE, Form.OTHER))
        lessons.append(Lesson.of(choices, clues, is_sure | (is_vague & clues["is_nobody"])))
        speakers[choices.reading[is_sure]] = choices.bearer[is_sure]
    return lessons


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
