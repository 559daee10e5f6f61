"""How often `speaker` is right: python -m benchmarks.speakers [news] [litbank]"""

import re
from collections import Counter
from typing import Any

from sklearn.model_selection import KFold, cross_val_predict

from benchmarks import corpora
from benchmarks.measuring import run_parts
from sklearn_quote import PerceptronQuoteExtractor, Quotation, load_extractor
from sklearn_quote._core.samples import ragged
from sklearn_quote.datasets import read_litbank
from sklearn_quote.metrics import quotation_f1

LITBANK_FOLDS = 10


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


def news() -> None:
    for corpus, language, (X, y) in (
        ("news-quotes", "en", corpora.news("en", "dev")),
        ("news-quotes", "pt", corpora.news("pt", "dev")),
        ("bosque-quotes", "pt", corpora.quotations("pt", "dev")),
    ):
        found = load_extractor(language).predict(X)
        print(f"{corpus} dev, {language}: {speaker_report(X, y, found)}")


def litbank() -> None:
    X, y = read_litbank(corpora.FOLDER / "litbank")
    folds = KFold(LITBANK_FOLDS, shuffle=True, random_state=0)
    found = cross_val_predict(PerceptronQuoteExtractor("en"), X, ragged(y), cv=folds)
    f1 = quotation_f1(X, y, found, measure="content")
    print(f"LitBank, by book: content F1 {100 * f1:.1f}, {speaker_report(X, y, found)}")


if __name__ == "__main__":
    run_parts(news, litbank)
