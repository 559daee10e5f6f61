"""The bundled extractors: python -m benchmarks.extraction [accuracy] [robustness] [speed]
[training]"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks import corpora
from benchmarks.corpora import Samples
from benchmarks.measuring import Row, isolated, peak_megabytes, print_table, run_parts, timed
from sklearn_quote import PerceptronQuoteExtractor, load_extractor
from sklearn_quote.metrics import calibration_error, quotation_recall, quotation_scores

MEASURES = ("whole", "content", "direct")
LANGUAGES = ("en", "pt")
SURE = 0.8
ABLATIONS: dict[str, dict[str, Any]] = {
    "default": {},
    "no averaging": {"perceptron__average": False},
    "no margin": {"perceptron__margin": 0},
    "no features from the tree": {"features": "passthrough"},
}


def f1_on(samples: Samples, extractor: Any) -> list[float]:
    scores = quotation_scores(*samples, extractor.predict(samples[0]))
    return [100 * scores[measure].f1 for measure in MEASURES]


def accuracy() -> None:
    trials = [
        ("en", "news-quotes", corpora.news("en", "dev")),
        ("pt", "news-quotes", corpora.news("pt", "dev")),
        ("pt", "bosque-quotes", corpora.quotations("pt", "dev")),
        ("en-attributions", "PolNeAR", corpora.quotations("en", "dev")),
    ]
    f1_rows: list[Row] = []
    confidence_rows: list[Row] = []
    for name, corpus, (X, y) in trials:
        extractor, label = load_extractor(name), f"`{name}` on {corpus}"
        found, has_speakers = extractor.predict(X), corpus != "PolNeAR"
        scores = quotation_scores(X, y, found)
        f1 = [100 * scores[measure].f1 for measure in MEASURES]
        named = 100 * scores["named"].f1 if has_speakers else ""
        f1_rows.append([label, *f1, named, 100 * quotation_recall(X, y, extractor.candidates(X))])

        error = f"{calibration_error(X, y, found):.3f}"
        speaker_error = ""
        if has_speakers:
            speaker_error = f"{calibration_error(X, y, found, of='speaker_confidence'):.3f}"
        sure = quotation_scores(X, y, extractor.set_params(min_confidence=SURE).predict(X))["whole"]
        confidence_rows.append(
            [label, error, speaker_error, 100 * sure.precision, 100 * sure.recall]
        )
    print_table(["Development split", *MEASURES, "named", "Candidate recall"], f1_rows)
    header = ["Development split", "Error of `confidence`", "Error of `speaker_confidence`"]
    print_table([*header, f"Precision at {SURE}", f"Recall at {SURE}"], confidence_rows)


def robustness() -> None:
    """Score the Portuguese model with other marks, and one that was told nothing of Portuguese."""
    X, y = corpora.quotations("pt", "dev")
    bundled = load_extractor("pt")
    rows: list[list[object]] = [
        [
            f"marks as {marks}",
            100 * bundled.score([t.translate(str.maketrans("«»", marks)) for t in X], y),
        ]
        for marks in ("“”", '""')
    ]
    unknown = PerceptronQuoteExtractor("xx").fit(*corpora.quotations("pt", "train"))
    rows.append(["trained under an unknown language code", 100 * unknown.score(X, y)])
    print_table(["bosque-quotes dev", "whole"], rows)


def words_per_second() -> tuple[float, float]:
    import spacy
    from textacy.extract import direct_quotations

    texts, _ = corpora.quotations("en", "dev")
    ours, nlp = load_extractor("en"), spacy.load("en_core_web_sm")

    def peer() -> None:
        for document in nlp.pipe(texts):
            with suppress(ValueError):  # textacy refuses an odd number of marks
                list(direct_quotations(document))

    words = sum(len(text.split()) for text in texts)
    return words / timed(lambda: ours.predict(texts), 4)[1], words / timed(peer, 2)[1]


def command_line_seconds() -> Iterator[list[object]]:
    sample = Path(__file__).parents[1] / "docs" / "sample.txt"
    command = [sys.executable, "-m", "sklearn_quote", "extract", str(sample)]
    with tempfile.TemporaryDirectory() as cache:
        variables = os.environ | {"NUMBA_CACHE_DIR": cache}

        def run() -> None:
            subprocess.run(command, check=True, env=variables, stdout=subprocess.DEVNULL)

        yield ["first run, which compiles", timed(run)[1]]
        yield ["later runs", timed(run, 3)[1]]


def speed() -> None:
    ours, peer = isolated(words_per_second)
    header = ["Words a second, one core", "spaCy with textacy", "Ratio"]
    print_table(header, [[round(ours), round(peer), ours / peer]])
    print_table(["One article from the command line", "Seconds"], command_line_seconds())


def train(language: str, settings: dict[str, Any]) -> list[float]:
    warnings.simplefilter("ignore")
    X, y = corpora.news(language, "train")
    extractor = PerceptronQuoteExtractor(language).set_params(**settings)
    start = time.process_time()
    extractor.fit(X, y)
    seconds = time.process_time() - start
    return [*f1_on(corpora.news(language, "dev"), extractor), seconds, peak_megabytes() / 1024]


def training() -> None:
    rows = (
        [language, name, *isolated(train, language, settings)]
        for language in LANGUAGES
        for name, settings in ABLATIONS.items()
    )
    print_table(["news-quotes", "Training", *MEASURES, "CPU seconds", "Peak GB"], rows)


if __name__ == "__main__":
    run_parts(accuracy, robustness, speed, training)
