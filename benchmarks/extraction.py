"""The bundled extractors: python -m benchmarks.extraction [accuracy] [robustness] [speed]
[start_up] [training]"""

import os
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import corpora
from benchmarks.corpora import Samples
from benchmarks.measuring import Row, isolated, peak_megabytes, print_table, run_parts, timed
from sklearn_quote import PerceptronQuoteExtractor, load_extractor
from sklearn_quote.metrics import calibration_error, quotation_recall, quotation_scores
from sklearn_quote.quotes._extractor import batches

MEASURES = ("whole", "content", "direct")
LANGUAGES = ("en", "pt")
SURE, SPEED_REPEATS = 0.8, 3
# Common ones are the slowest, as each seems a cue.
COMMON_SPEECH_VERBS = ("said", "says", "told", "added", "asked", "claimed")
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


def words_per_second() -> dict[str, float]:
    import spacy
    from textacy.extract import direct_quotations

    texts = next(batches(corpora.news("en", "dev")[0] + corpora.news("en", "unlabelled")[0]))
    ours, nlp = load_extractor("en"), spacy.load("en_core_web_sm")
    choose = random.Random(0).choices
    only_verbs = [" ".join(choose(COMMON_SPEECH_VERBS, k=len(text.split()))) for text in texts]

    def quotations_of(documents: list[Any]) -> None:
        for document in documents:
            with suppress(ValueError):  # textacy refuses an odd number of marks
                list(direct_quotations(document))

    documents = list(nlp.pipe(texts))
    ours.predict(texts[:1])
    works: list[Callable[[], Any]] = [
        lambda: list(nlp.pipe(texts)),
        lambda: quotations_of(documents),
        lambda: ours.predict(texts),
        lambda: ours.predict(only_verbs),
    ]
    # By turns, since the machine's speed drifts.
    rounds = [
        [timed(work, clock=time.process_time)[1] for work in works] for _ in range(SPEED_REPEATS)
    ]
    parsing, matching, news, verbs_only = map(min, zip(*rounds, strict=True))
    seconds = {
        "spaCy's `en_core_web_sm` alone": parsing,
        "spaCy with textacy": parsing + matching,
        "`en`, speakers included": news,
        "`en` on text made only of speech verbs": verbs_only,
    }
    n_words = sum(len(text.split()) for text in texts)
    return {name: n_words / each for name, each in seconds.items()}


def speed() -> None:
    speeds = isolated(words_per_second)
    peer = next(iter(speeds.values()))
    rows = ([name, round(each), each / peer] for name, each in speeds.items())
    print_table(["One thread", "Words a CPU second", "Times spaCy"], rows)


def start_up() -> None:
    extract = ["-m", "sklearn_quote", "extract", str(Path(__file__).parents[1] / "docs/sample.txt")]
    commands = {
        "`import sklearn.base`": (["-c", "import sklearn.base"], SPEED_REPEATS),
        "`sklearn-quote --help`": (["-m", "sklearn_quote", "--help"], SPEED_REPEATS),
        "`extract` on one article: the first run, which compiles": (extract, 1),
        "later runs": (extract, SPEED_REPEATS),
    }
    with tempfile.TemporaryDirectory() as cache:
        run = partial(subprocess.check_output, env=os.environ | {"NUMBA_CACHE_DIR": cache})
        seconds = {
            name: timed(partial(run, [sys.executable, *arguments]), repeats)[1]
            for name, (arguments, repeats) in commands.items()
        }
    peer = next(iter(seconds.values()))
    rows = ([name, f"{each:.2f}", f"{each / peer:.2f}"] for name, each in seconds.items())
    print_table(["Command", "Seconds", "Times the import"], rows)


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
    run_parts(accuracy, robustness, speed, start_up, training)
