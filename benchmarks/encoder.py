"""The encoder: python -m benchmarks.encoder [accuracy] [unseen_languages] [speed] [memory]
[features] [polnear]"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline

from benchmarks import corpora
from benchmarks.measuring import Row, isolated, peak_megabytes, print_table, run_parts, timed
from benchmarks.structured import iobes
from sklearn_quote import (
    EncoderFeatures,
    EncoderProposer,
    EncoderQuoteExtractor,
    StructuredPerceptron,
    TokenFeatures,
    load_extractor,
)
from sklearn_quote.batch._extraction import Extraction
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.metrics import calibration_error, chunk_f1, quotation_scores
from sklearn_quote.metrics._details import confidence_verdicts
from sklearn_quote.quotes.encoder._files import encoder_folder
from sklearn_quote.solvers import Viterbi

LANGUAGES = ("en", "pt", "es", "fr")
MEASURES = ("whole", "content", "direct", "named")
PLAIN_BATCH = 8
ENGLISH_ENCODER = "FacebookAI/roberta-base"


def bundled(precision: str) -> Any:
    extractor = load_extractor("encoder")
    extractor.stages_["proposer"].set_params(precision=precision)
    return extractor


def accuracy() -> None:
    def rows() -> Iterator[Row]:
        for language in LANGUAGES:
            X, y = corpora.news(language, "dev")
            found = bundled("int8").predict(X)
            scores = quotation_scores(X, y, found)
            errors = (
                calibration_error(X, y, found, of=f"{of}confidence") for of in ("", "speaker_")
            )
            yield [
                language,
                *(100 * scores[measure].f1 for measure in MEASURES),
                100 * bundled("float32").score(X, y),
                *(f"{error:.3f}" for error in errors),
            ]

    errors = ["Error of `confidence`", "Error of `speaker_confidence`"]
    print_table(["news-quotes dev", *MEASURES, "whole in float32", *errors], rows())


def unseen_languages() -> None:
    """Measure how far confidences are too high in the languages that it was not trained on."""
    extractor, verdicts = bundled("int8"), {}
    extractor.languages_ = list(LANGUAGES)  # so that they are not lowered
    for language in LANGUAGES[2:]:
        X, y = corpora.news(language, "dev")
        verdicts[language] = confidence_verdicts(X, y, extractor.predict(X), "confidence")
    verdicts["both"] = [each for own in verdicts.values() for each in own]
    rows: list[Row] = []
    for name, own in verdicts.items():
        confidence, share = np.mean(own, axis=0)
        rows.append([name, *(f"{each:.2f}" for each in (confidence, share, share / confidence))])
    print_table(["news-quotes dev", "Mean confidence, not lowered", "Share right", "Ratio"], rows)


def plain_pass_seconds(texts: list[str]) -> float:
    """Time the same layers in float32 over every paragraph, in batches of like length."""
    import torch

    from sklearn_quote.quotes.encoder.network._loading import load_encoder, load_tokenizer
    from sklearn_quote.quotes.encoder.network._network import encode

    weights = load_extractor("encoder").stages_["proposer"].weights_
    folder = encoder_folder(weights.encoder)
    encoder, tokenizer = load_encoder(folder, weights.n_layers), load_tokenizer(folder)
    tokenizer.enable_truncation(512)

    @torch.inference_mode()
    def run() -> None:
        lines = [line for text in texts for line in text.splitlines() if line.strip()]
        encodings = tokenizer.encode_batch(lines)
        ids = sorted(
            (part.ids for each in encodings for part in (each, *each.overflowing)), key=len
        )
        for start in range(0, len(ids), PLAIN_BATCH):
            batch = ids[start : start + PLAIN_BATCH]
            encode(encoder, batch, len(batch[-1]))

    return timed(run)[1]


def extraction_seconds(texts: list[str], precision: str) -> float:
    extractor = bundled(precision)
    extractor.predict(texts[:1] + texts[-1:])  # loads the encoder
    return timed(lambda: extractor.predict(texts))[1]


def speed() -> None:
    texts = [text for each in LANGUAGES[:2] for text in corpora.news(each, "dev")[0][::7]]
    n_words, plain = sum(len(text.split()) for text in texts), isolated(plain_pass_seconds, texts)
    rows: list[Row] = [["a plain float32 pass", round(n_words / plain), "1.00"]]
    for precision in ("float32", "int8"):
        seconds = isolated(extraction_seconds, texts, precision)
        rows.append(
            [f"extraction in {precision}", round(n_words / seconds), f"{plain / seconds:.2f}"]
        )
    print_table(["One thread", "Words a second", "Ratio"], rows)


def peak_after(n_articles: int) -> float:
    texts = corpora.news("pt", "train")[0][:n_articles]
    for _ in Extraction(None, Path("encoder")).run(Article(*each) for each in enumerate(texts)):
        pass
    return peak_megabytes() / 1024


def memory() -> None:
    rows = ([count, f"{isolated(peak_after, count):.2f}"] for count in (25, 250))
    print_table(["Articles", "Peak GB"], rows)


def features() -> None:
    """Find CoNLL-2002's Spanish names as `benchmarks.structured` does, but with vectors too."""
    (X, y), (new_X, new_y) = corpora.entities("train"), corpora.entities("testb")
    learner = StructuredPerceptron(Viterbi(allowed="bio"), margin=200, max_iter=20)
    tagger = make_pipeline(EncoderFeatures(), TokenFeatures(columns=[], window=3), learner)
    tagger.fit(X, iobes(y))
    f1 = 100 * chunk_f1(new_y, tagger.predict(new_X))
    print_table(["CoNLL-2002 Spanish, testb", "F1"], [["with `EncoderFeatures`", f1]])


def polnear() -> None:
    warnings.filterwarnings("ignore", ".* quotations overlap")
    proposer = EncoderProposer(ENGLISH_ENCODER, max_iter=2, batch_size=4, validation_fraction=0.05)
    extractor = EncoderQuoteExtractor("en", proposer=proposer, verbose=True)
    extractor.fit(*corpora.quotations("en", "train"))
    f1 = 100 * extractor.score(*corpora.quotations("en", "dev"))
    print_table(["Trained on PolNeAR", "whole"], [[f"`{ENGLISH_ENCODER}`, two passes", f1]])


if __name__ == "__main__":
    run_parts(accuracy, unseen_languages, speed, memory, features, polnear)
