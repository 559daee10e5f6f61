"""How often `speaker` is right: python -m benchmarks.speakers [news] [litbank]"""

import re
from collections import Counter
from typing import Any

from sklearn.model_selection import KFold, cross_val_predict

from benchmarks import corpora
from benchmarks.measuring import print_table, run_parts
from sklearn_quote import PerceptronQuoteExtractor, Quotation, load_extractor
from sklearn_quote._core.samples import ragged
from sklearn_quote.datasets import read_litbank
from sklearn_quote.metrics import quotation_f1

LITBANK_FOLDS = 10
SCORES = ("Speaker right, where the gold names one", "Rightly null")


def speaker_scores(X: list[str], y: Any, found: Any) -> list[str]:
    """Score the speakers of the quotations whose content is right."""
    counts: Counter[str] = Counter()
    for text, gold, predicted in zip(X, y, found, strict=True):
        speakers = {_content(text, quotation): quotation.speaker for quotation in gold}
        for quotation in predicted:
            if (content := _content(text, quotation)) in speakers:
                kind = "named" if speakers[content] else "nameless"
                counts[kind] += 1
                counts[f"{kind} right"] += quotation.speaker == speakers[content]
    return [
        f"{100 * counts[f'{kind} right'] / max(counts[kind], 1):.1f} (of {counts[kind]:,})"
        for kind in ("named", "nameless")
    ]


def _content(text: str, quotation: Quotation) -> tuple[int, ...]:
    word = re.compile(r"\w+")
    return tuple(
        found.start() for span in quotation.content for found in word.finditer(text, *span)
    )


def news() -> None:
    splits = (
        ("news-quotes", "en", corpora.news("en", "dev")),
        ("news-quotes", "pt", corpora.news("pt", "dev")),
        ("bosque-quotes", "pt", corpora.quotations("pt", "dev")),
    )
    rows = (
        [f"`{name}` on {corpus}", *speaker_scores(X, y, load_extractor(name).predict(X))]
        for corpus, name, (X, y) in splits
    )
    print_table(["Development split", *SCORES], rows)


def litbank() -> None:
    X, y = read_litbank(corpora.FOLDER / "litbank")
    folds = KFold(LITBANK_FOLDS, shuffle=True, random_state=0)
    found = cross_val_predict(PerceptronQuoteExtractor("en"), X, ragged(y), cv=folds)
    f1 = quotation_f1(X, y, found, measure="content")
    row = [f"LitBank, {LITBANK_FOLDS} folds by book", *speaker_scores(X, y, found), 100 * f1]
    print_table(["Corpus", *SCORES, "F1 of `content`"], [row])


if __name__ == "__main__":
    run_parts(news, litbank)
