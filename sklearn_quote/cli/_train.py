"""sklearn-quote train"""

import re
import sys
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sklearn_quote._core.messages import tell
from sklearn_quote.cli._corpus import CorpusArgument, read_corpus
from sklearn_quote.cli._streams import check_output
from sklearn_quote.datasets._lines import bad_line, read_lines
from sklearn_quote.text import recognise_language


class Learner(StrEnum):
    PERCEPTRON = "perceptron"
    ETL = "etl"


def train(
    corpus: CorpusArgument,
    output: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the model.")],
    language: Annotated[
        str | None,
        typer.Option(
            metavar="CODE",
            help="The corpus's language: any code. Without it, en or pt is recognised.",
        ),
    ] = None,
    learner: Annotated[
        Learner, typer.Option(help="The perceptron is more accurate; etl learns readable rules.")
    ] = Learner.PERCEPTRON,
    speech_verbs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Words that report speech, such as said, one a line."),
    ] = None,
) -> None:
    """Train a model on articles whose quotations are labelled."""
    # Imported here, so that other commands can start without scikit-learn.
    from sklearn_quote.quotes._perceptron_extractor import PerceptronQuoteExtractor
    from sklearn_quote.quotes.etl._extractor import ETLQuoteExtractor
    from sklearn_quote.storage._model_file import save_model

    check_output(output, [corpus, speech_verbs])
    verbs = _read_speech_verbs(speech_verbs) if speech_verbs else None
    X, y = read_corpus(corpus)
    language = language.lower() if language else _commonest_language(X)
    tell(f"Training for language {language}; articles: {len(X)}, quotations: {sum(map(len, y))}.")
    extractors = {
        Learner.PERCEPTRON: PerceptronQuoteExtractor,
        Learner.ETL: ETLQuoteExtractor,
    }
    extractor = extractors[learner](
        language=language, speech_verbs=verbs, random_state=0, verbose=sys.stderr.isatty()
    )
    save_model(extractor.fit(X, y), output)
    tell(f"Saved the model as {output}")


def _commonest_language(texts: list[str]) -> str:
    [(language, _)] = Counter(map(recognise_language, texts)).most_common(1)
    return language


def _read_speech_verbs(path: Path) -> list[str]:
    verbs = []
    for number, line in read_lines(path):
        verb = line.partition("#")[0].strip()
        if re.search('[,;\t"]', verb):
            raise bad_line(path, number, f"expected one bare verb a line, not {verb[:60]!r}")
        if verb:
            verbs.append(verb.lower())
    if not verbs:
        raise ValueError(f"{path}: there are no speech verbs in this file")
    return verbs
