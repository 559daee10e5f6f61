"""Rules, ETL and the perceptron on quotations: python -m benchmarks.learners"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from sklearn.model_selection import KFold, cross_val_predict

from benchmarks import corpora
from benchmarks.extraction import LANGUAGES, MEASURES, f1_on
from benchmarks.measuring import print_table
from sklearn_quote import (
    ETLQuoteExtractor,
    PerceptronQuoteExtractor,
    Quotation,
    RuleQuoteExtractor,
)
from sklearn_quote._core.samples import ragged
from sklearn_quote.datasets import read_quotrees
from sklearn_quote.metrics import quotation_scores
from sklearn_quote.text import Language, load_language

LEARNERS: dict[str, Any] = {
    "rules": RuleQuoteExtractor,
    "ETL": ETLQuoteExtractor,
    "perceptron": PerceptronQuoteExtractor,
}
MAX_CHARACTERS_TO_CUE = 80


def on_dev(language: str) -> Iterator[list[object]]:
    etl = ETLQuoteExtractor(language).fit(*corpora.news(language, "train"))
    for name, extractor in (("rules", RuleQuoteExtractor(language)), ("ETL", etl)):
        yield [f"news-quotes, {language}", name, *f1_on(corpora.news(language, "dev"), extractor)]


def with_cue(text: str, quotation: Quotation, language: Language) -> Quotation:
    """Take the nearest speech verb outside content and source, or a preposition before the source.

    A preposition counts only there, since "para" and "segundo" mostly mean something else.
    """
    cues = [m.span() for m in re.finditer(r"\w+", text) if language.is_speech_verb(m[0].lower())]
    if quotation.source:
        phrases = "|".join(map(re.escape, language.source_prepositions))
        opening = re.compile(rf"\b({phrases}) (?:[oa]s? )?$", re.IGNORECASE)
        if found := opening.search(text[: quotation.source[0][0]]):
            cues.append(found.span(1))

    def distance(cue: tuple[int, int]) -> int:
        return min(max(start - cue[1], cue[0] - end) for start, end in quotation.content)

    taken = quotation.content + quotation.source
    free = (cue for cue in cues if all(cue[1] <= start or end <= cue[0] for start, end in taken))
    near = [cue for cue in free if distance(cue) <= MAX_CHARACTERS_TO_CUE]
    return replace(quotation, cue=(min(near, key=distance),)) if near else quotation


def on_quotrees() -> Iterator[list[object]]:
    X, y = read_quotrees(corpora.FOLDER / "quotrees" / "quotrees-1.0-test.txt")
    language, folds = load_language("pt"), KFold(5, shuffle=True, random_state=0)
    cued = ragged(
        [with_cue(text, q, language) for q in gold] for text, gold in zip(X, y, strict=True)
    )
    for name, learner in LEARNERS.items():
        scores = quotation_scores(X, y, cross_val_predict(learner("pt"), X, cued, cv=folds))
        yield ["QuoTrees", name, *(100 * scores[measure].f1 for measure in MEASURES)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    rows = chain(*map(on_dev, LANGUAGES), on_quotrees())
    print_table(["Corpus", "Extractor", *MEASURES], rows)
