"""sklearn-quote train"""

import re
import sys
import warnings
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from sklearn_quote._core.messages import tell
from sklearn_quote.cli._corpus import read_corpus
from sklearn_quote.cli._options import DeviceOption, EncoderOption
from sklearn_quote.cli._streams import check_output
from sklearn_quote.datasets._lines import bad_line, name_of, read_lines
from sklearn_quote.quotes._bundled import load_extractor
from sklearn_quote.quotes.encoder._files import require_extra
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
    ENCODER = "encoder"


def train(
    corpora: CorporaArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to save the model.")
    ],
    language: Annotated[
        str | None,
        typer.Option(
            metavar="CODE",
            help="The corpora's language: any code. Without it, en or pt is recognised.",
        ),
    ] = None,
    learner: Annotated[
        Learner | None,
        typer.Option(
            help="The perceptron is the default; etl learns readable rules; encoder is the most "
            "accurate, and slow."
        ),
    ] = None,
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
    encoder: EncoderOption = None,
    device: DeviceOption = None,
) -> None:
    """Train a model on articles whose quotations are labelled, or adapt one to them."""
    # Imported here, so that other commands can start without scikit-learn.
    from sklearn_quote.storage._model_file import save_model

    if start_from is not None and learner is Learner.ETL:
        raise typer.BadParameter("etl cannot adapt a model", param_hint="'--from'")
    n_own, corpora = len(corpora), [*corpora, *(auxiliary or ())]
    check_output(output, [*corpora, speech_verbs, start_from])
    verbs = _read_speech_verbs(speech_verbs) if speech_verbs else None
    language = language.lower() if language else None
    earlier = None if start_from is None else _adaptable_model(start_from, learner, language, verbs)
    if learner is None:
        learner = _learner_of(earlier) if earlier else Learner.PERCEPTRON
    if auxiliary and learner is not Learner.PERCEPTRON:
        raise typer.BadParameter("only the perceptron takes it", param_hint="'--auxiliary'")
    if learner is Learner.ENCODER:
        require_extra()
    elif encoder or device:
        raise ValueError("--encoder and --device are for an encoder model: add --learner encoder")

    samples = [read_corpus(corpus) for corpus in corpora]
    X = [text for texts, _ in samples for text in texts]
    y = [quotations for _, labels in samples for quotations in labels]
    flags = [number >= n_own for number, (texts, _) in enumerate(samples) for _ in texts]
    options = {"auxiliary": flags} if auxiliary else {}
    if n_repeats := len(X) - len(set(X)):
        warnings.warn(f"{n_repeats} of {len(X)} articles repeat an earlier one", stacklevel=2)
    if language is None and learner is not Learner.ENCODER:
        language = earlier.language if earlier else commonest_language(X)
        for corpus, (texts, _) in zip(corpora, samples, strict=True):
            _warn_of_other_language(corpus, texts, language)
    counts = f"articles: {len(X)}, quotations: {sum(map(len, y))}"
    if auxiliary:
        counts += f", auxiliary articles among them: {sum(flags)}"
    doing = f"Adapting {start_from}" if earlier else "Training"
    scope = f"language {language}" if language else "any language"
    tell(f"{doing} for {scope}; {counts}.")
    extractor = earlier or _new_extractor(learner, language, verbs)
    if learner is Learner.ENCODER:
        _train_encoder(extractor, X, y, output, language, encoder, device)
    else:
        learn = extractor.partial_fit if earlier else extractor.fit
        extractor.set_params(verbose=sys.stderr.isatty())
        save_model(learn(X, y, **options), output)
    tell(f"Saved the model as {output}")


def _new_extractor(learner: Learner, language: Any, verbs: list[str] | None) -> Any:
    from sklearn_quote.quotes._perceptron_extractor import PerceptronQuoteExtractor
    from sklearn_quote.quotes.encoder._extractor import EncoderQuoteExtractor
    from sklearn_quote.quotes.etl._extractor import ETLQuoteExtractor

    if learner is Learner.ENCODER:
        return EncoderQuoteExtractor(speech_verbs=verbs)
    extractor = ETLQuoteExtractor if learner is Learner.ETL else PerceptronQuoteExtractor
    return extractor(language, speech_verbs=verbs, random_state=0)


def _train_encoder(
    extractor: Any,
    X: list[str],
    y: list[Any],
    output: Path,
    language: str | None,
    encoder: str | None,
    device: str | None,
) -> None:
    """Train and save, with checkpoints beside the output until it is written."""
    from sklearn_quote.storage._model_file import save_model

    checkpoints = output.with_name(f"{output.name}.checkpoints")
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())  # the model may be used from another folder
    tell(f"If this is interrupted, the same command goes on from {checkpoints}.")
    given = {"encoder": encoder, "device": device, "language": language, "checkpoint": checkpoints}
    for_this_run = {key: value for key, value in given.items() if value}
    own = {key: getattr(extractor, key) for key in for_this_run}
    extractor.set_params(**for_this_run, verbose=True).partial_fit(X, y)
    # The saved model must not have this run's settings. Its weights name their own encoder.
    extractor.set_params(**own, verbose=False)
    extractor.stages_["proposer"].set_params(verbose=False)
    save_model(extractor, output)
    for path in checkpoints.glob("*.checkpoint*"):
        path.unlink()
    with suppress(OSError):  # it may hold files of the user's
        checkpoints.rmdir()


def _learner_of(extractor: Any) -> Learner:
    return Learner.ENCODER if hasattr(extractor, "encoder") else Learner.PERCEPTRON


def _adaptable_model(
    name: str, learner: Learner | None, language: str | None, verbs: list[str] | None
) -> Any:
    extractor = load_extractor(name)
    if not hasattr(extractor, "partial_fit"):
        raise ValueError(
            f"{name}: only a perceptron model can be adapted, and this is an extractor of rules; "
            "train anew on all the corpora, without --from"
        )
    own = _learner_of(extractor)
    if learner not in (None, own):
        raise ValueError(f"{name} was made by the {own} learner, so {learner} cannot adapt it")
    has_one_language = own is Learner.PERCEPTRON
    if has_one_language and language and not _are_one_language(language, extractor.language):
        raise ValueError(f"{name} is a model for {extractor.language}, not for {language}")
    if verbs:
        extractor.set_params(speech_verbs=[*(extractor.speech_verbs or ()), *verbs])
    return extractor


def _are_one_language(first: str, second: str) -> bool:
    return load_language(first).code == load_language(second).code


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
