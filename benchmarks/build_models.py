"""Rebuild the bundled linear models: python -m benchmarks.build_models [NAME...]"""

import sys
import warnings
from dataclasses import replace

from benchmarks import corpora
from benchmarks.corpora import Samples
from benchmarks.gazetteer import build_gazetteer
from benchmarks.measuring import isolated, peak_megabytes, print_table, timed
from benchmarks.part_of_speech import learn_tagger
from benchmarks.transformations import transformed
from sklearn_quote import (
    PerceptronQuoteExtractor,
    SpeakerResolver,
    WordListFeatures,
    save_model,
)
from sklearn_quote.quotes._bundled import FOLDER, LINEAR_NAMES
from sklearn_quote.quotes._preprocessor import Preprocessor
from sklearn_quote.quotes.speakers._context import NameModel
from sklearn_quote.quotes.speakers._model import SpeakerModel
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.text import load_language

MAX_FEATURES = 60_000


def without_twins(samples: Samples, others: Samples) -> Samples:
    """Leave out the articles that are among the others too, or a fold would have seen its own."""

    def opening(text: str) -> str:
        return "".join(text.split())[:150]

    known = set(map(opening, others[0]))
    kept = [pair for pair in zip(*samples, strict=True) if opening(pair[0]) not in known]
    return [text for text, _ in kept], [quotations for _, quotations in kept]


def training_samples(name: str) -> tuple[Samples, Samples]:
    """Return the articles whose guidelines a model follows, and the auxiliary ones."""
    language = name[:2]
    news, older = corpora.news(language, "train"), corpora.quotations(language, "train")
    if name == "pt":  # both corpora have the same guidelines
        return (news[0] + older[0], news[1] + older[1]), ([], [])
    own, auxiliary = (news, older) if name == "en" else (older, news)
    return own, without_twins(auxiliary, own)


def train(name: str) -> PerceptronQuoteExtractor:
    """Do as `fit` does, but take nothing from the bundled models."""
    language, (own, auxiliary) = name[:2], training_samples(name)
    preprocessor = Preprocessor(load_language(language), learn_tagger(language), WordListFeatures())
    X, y = transformed((own[0] + auxiliary[0], own[1] + auxiliary[1]), language)
    is_auxiliary = [False] * len(own[0]) + [True] * len(auxiliary[0])
    corpus = Corpus.of(preprocessor, X, y, None, is_auxiliary, fit_features=True)
    untrained = SpeakerResolver()
    untrained.model_ = SpeakerModel(names=NameModel(build_gazetteer(language), boundaries=None))
    extractor = PerceptronQuoteExtractor(language)
    return extractor._learn(corpus, extractor._new_stages({}), {"speaker_resolver": untrained})


def shrink(extractor: PerceptronQuoteExtractor) -> None:
    proposer, selector = extractor.stages_["proposer"], extractor.stages_["selector"]
    models = {key: model.compact(MAX_FEATURES) for key, model in proposer.models_.models.items()}
    proposer.models_ = replace(proposer.models_, models=models)
    selector.model_ = selector.model_.compact(MAX_FEATURES)


def build(name: str) -> list[object]:
    warnings.filterwarnings("ignore", ".* quotations overlap")
    path = FOLDER / f"{name}.model"
    extractor, seconds = timed(lambda: train(name))
    shrink(extractor)
    save_model(extractor, path)
    return [f"`{name}`", path.stat().st_size / 1e6, seconds / 60, peak_megabytes() / 1024]


if __name__ == "__main__":
    header = ["Model", "MB", "Minutes", "Peak GB"]
    print_table(header, (isolated(build, name) for name in sys.argv[1:] or LINEAR_NAMES))
