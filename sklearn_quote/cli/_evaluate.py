"""sklearn-quote evaluate"""

from collections.abc import Container, Iterator
from typing import Annotated

import typer
from rich.console import Console

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.batch._extraction import Extraction
from sklearn_quote.cli._corpus import read_corpus
from sklearn_quote.cli._options import DeviceOption, EncoderOption, LanguageOption, ModelOption
from sklearn_quote.cli._streams import open_results
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.inspection._errors import quotation_errors
from sklearn_quote.metrics import calibration_error, quotation_scores, speaker_accuracy
from sklearn_quote.metrics._details import confidence_verdicts, speaker_verdicts
from sklearn_quote.metrics._intervals import confidence_intervals
from sklearn_quote.report._terminal import score_table
from sklearn_quote.report._topic_and_error_tables import mistake_table

CorpusArgument = Annotated[
    str,
    typer.Argument(
        metavar="CORPUS", help="Articles with their quotations: a JSON Lines file or a brat folder."
    ),
]


def evaluate(
    corpus: CorpusArgument,
    language: LanguageOption = None,
    model: ModelOption = None,
    n_errors: Annotated[
        int,
        typer.Option("--errors", min=0, metavar="N", help="Show the first N errors of each kind."),
    ] = 0,
    encoder: EncoderOption = None,
    device: DeviceOption = None,
) -> None:
    """Score a model against labelled quotations: precision, recall and F1, in percent."""
    X, y = read_corpus(corpus)
    extraction = Extraction(language, model, encoder=encoder, device=device)
    results = extraction.run(Article(*sample) for sample in enumerate(X, 1))
    predicted = [quotations for _, quotations in results]
    errors, recall = quotation_errors(X, y, predicted), _candidate_recall(extraction, X, y)
    scores = quotation_scores(X, y, predicted)
    if not any(quotation.speaker for quotations in y for quotation in quotations):
        del scores["named"]
    with open_results(None) as stream:
        console = Console(file=stream)
        console.print(score_table(scores))
        for line in [*_intervals(X, y, predicted, scores), *recall, *_details(X, y, predicted)]:
            print(line, file=stream)
        counts = ", ".join(f"{len(mistakes)} {kind}" for kind, mistakes in errors.items())
        print(f"Errors: {counts}", file=stream)
        for kind, mistakes in errors.items():
            for mistake in mistakes[:n_errors]:
                console.line()
                console.print(mistake_table(kind, mistake))


def _intervals(
    X: list[str], y: list[list[Quotation]], predicted: list[list[Quotation]], shown: Container[str]
) -> Iterator[str]:
    for measure, intervals in confidence_intervals(X, y, predicted).items():
        if measure in shown and measure in ("whole", "named"):
            precision, recall = (f"{100 * low:.1f} to {100 * high:.1f}" for low, high in intervals)
            yield f"95% confidence interval of {measure}: precision {precision}, recall {recall}"


def _candidate_recall(extraction: Extraction, X: list[str], y: list[list[Quotation]]) -> list[str]:
    """Say how many quotations were among the candidates, if the model has candidates."""
    if not extraction.has_candidates():
        return []
    found = total = 0.0
    # A batch at a time, since candidates far outnumber quotations.
    for batch in extraction.batches(Article(*sample) for sample in enumerate(X)):
        texts, gold = [article.text for article in batch], [y[article.id] for article in batch]
        scores = quotation_scores(texts, gold, extraction.candidates(texts))["whole"]
        found, total = found + scores.recall * scores.support, total + scores.support
    return [f"Candidate recall: {100 * found / max(total, 1):.1f} (of {total:.0f})"]


def _details(
    X: list[str], y: list[list[Quotation]], predicted: list[list[Quotation]]
) -> Iterator[str]:
    """Describe the measures that only some corpora and models allow."""
    if count := len(speaker_verdicts(X, y, predicted)):
        yield f"Speaker accuracy: {100 * speaker_accuracy(X, y, predicted):.1f} (of {count})"
    labels = {"confidence": "Calibration error"}
    if count:
        labels["speaker_confidence"] = "Calibration error of speakers"
    for field, label in labels.items():
        confidences = [value for value, _ in confidence_verdicts(X, y, predicted, field)]
        if confidences and None not in confidences:
            error = calibration_error(X, y, predicted, of=field)
            yield f"{label}: {100 * error:.1f} (of {len(confidences)})"
