"""sklearn-quote train"""

import re
import sys
import warnings
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from sklearn_quote._core.messages import tell
from sklearn_quote.cli._corpus import read_corpus
from sklearn_quote.cli._streams import check_output
from sklearn_quote.datasets._lines import bad_line, name_of, read_lines
from sklearn_quote.quotes._bundled import load_extractor
from sklearn_quote.text import commonest_language, known_languages, load_language

CorporaArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="CORPUS...",
        help="Articles with their quotations: JSON Lines files or brat folders.",
    ),
]


class Learner(StrEnum):
    PERCEPTRON = "perceptron"
    ETL = "etl"


def train(
    corpora: CorporaArgument,
    output: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the model.")],
    language: Annotated[
        str | None,
        typer.Option(
            metavar="CODE",
            help="The corpora's language: any code. Without it, en or pt is recognised.",
        ),
    ] = None,
    learner: Annotated[
        Learner, typer.Option(help="The perceptron is more accurate; etl learns readable rules.")
    ] = Learner.PERCEPTRON,
    speech_verbs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Words that report speech, such as said, one a line."),
    ] = None,
    start_from: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="NAME|FILE",
            help="Adapt this bundled or saved model, and do not start from nothing.",
        ),
    ] = None,
    auxiliary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CORPUS",
            help="Also learn from this corpus, whose guidelines differ, without following them.",
        ),
    ] = None,
) -> None:
    """Train a model on articles whose quotations are labelled, or adapt one to them."""
    # Imported here, so that other commands can start without scikit-learn.
    from sklearn_quote.storage._model_file import save_model

    if start_from is not None and learner is not Learner.PERCEPTRON:
        raise typer.BadParameter("only the perceptron can adapt a model", param_hint="'--from'")
    if auxiliary and learner is not Learner.PERCEPTRON:
        raise typer.BadParameter("only the perceptron takes it", param_hint="'--auxiliary'")
    n_own, corpora = len(corpora), [*corpora, *(auxiliary or ())]
    check_output(output, [*corpora, speech_verbs, start_from])
    verbs = _read_speech_verbs(speech_verbs) if speech_verbs else None
    language = language.lower() if language else None
    earlier = None if start_from is None else _adaptable_model(start_from, language, verbs)

    samples = [read_corpus(corpus) for corpus in corpora]
    X = [text for texts, _ in samples for text in texts]
    y = [quotations for _, labels in samples for quotations in labels]
    flags = [number >= n_own for number, (texts, _) in enumerate(samples) for _ in texts]
    options = {"auxiliary": flags} if auxiliary else {}
    if n_repeats := len(X) - len(set(X)):
        warnings.warn(f"{n_repeats} of {len(X)} articles repeat an earlier one", stacklevel=2)
    if language is None:
        language = earlier.language if earlier else commonest_language(X)
        for corpus, (texts, _) in zip(corpora, samples, strict=True):
            _warn_of_other_language(corpus, texts, language)
    counts = f"articles: {len(X)}, quotations: {sum(map(len, y))}"
    if auxiliary:
        counts += f", auxiliary articles among them: {sum(flags)}"
    if earlier:
        tell(f"Adapting {start_from} for language {language}; {counts}.")
        extractor = earlier.set_params(verbose=sys.stderr.isatty()).partial_fit(X, y, **options)
    else:
        tell(f"Training for language {language}; {counts}.")
        extractor = _new_extractor(learner, language, verbs).fit(X, y, **options)
    save_model(extractor, output)
    tell(f"Saved the model as {output}")


def _new_extractor(learner: Learner, language: str, verbs: list[str] | None) -> Any:
    from sklearn_quote.quotes._perceptron_extractor import PerceptronQuoteExtractor
    from sklearn_quote.quotes.etl._extractor import ETLQuoteExtractor

    extractor = ETLQuoteExtractor if learner is Learner.ETL else PerceptronQuoteExtractor
    return extractor(language, speech_verbs=verbs, random_state=0, verbose=sys.stderr.isatty())


def _adaptable_model(name: str, language: str | None, verbs: list[str] | None) -> Any:
    extractor = load_extractor(name)
    if not hasattr(extractor, "partial_fit"):
        raise ValueError(
            f"{name}: only a perceptron model can be adapted, and this is an extractor of rules; "
            "train anew on all the corpora, without --from"
        )
    if language and load_language(language).code != load_language(extractor.language).code:
        raise ValueError(f"{name} is a model for {extractor.language}, not for {language}")
    if verbs:
        extractor.set_params(speech_verbs=[*(extractor.speech_verbs or ()), *verbs])
    return extractor


def _warn_of_other_language(corpus: str, texts: list[str], language: str) -> None:
    if language in known_languages() and (found := commonest_language(texts)) != language:
        warnings.warn(
            f"{name_of(corpus)} seems to be in {found}, and the model is for {language}",
            stacklevel=2,
        )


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
