"""Rebuild the bundled models: python -m benchmarks.build_models [LANGUAGE...]"""

import sys
from dataclasses import replace

from benchmarks import corpora
from benchmarks.invented import invented_articles
from benchmarks.part_of_speech import learn_tagger
from benchmarks.speaker_model import bundled_weights
from sklearn_quote import PerceptronQuoteExtractor, WordListFeatures, load_extractor, save_model
from sklearn_quote.quotes._bundled import FOLDER
from sklearn_quote.quotes._preprocessor import Preprocessor
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.text import load_language

MAX_FEATURES = 200_000


def build(language: str) -> None:
    extractor, tagger = PerceptronQuoteExtractor(language), learn_tagger(language)
    (X, y), (more_X, more_y) = corpora.quotations(language, "train"), invented_articles(language)
    # As `fit` does, but with the new tagger in place of the bundled one.
    preprocessor = Preprocessor(load_language(language), tagger, WordListFeatures())
    corpus = Corpus.of(preprocessor, X + more_X, y + more_y, None, fit_features=True)
    stages = extractor._learn(corpus, extractor._new_stages(), earlier={}).stages_
    stages["speaker_resolver"].model_ = bundled_weights(language, tagger)

    proposer, selector = stages["proposer"], stages["selector"]
    models = {name: model.compact(MAX_FEATURES) for name, model in vars(proposer.models_).items()}
    proposer.models_ = replace(proposer.models_, **models)
    selector.model_ = selector.model_.compact(MAX_FEATURES)
    path = FOLDER / f"{language}.model"
    save_model(extractor, path)
    f1 = load_extractor(language).score(*corpora.quotations(language, "dev"))
    print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB, dev whole F1 {100 * f1:.1f}")


if __name__ == "__main__":
    for code in sys.argv[1:] or corpora.QUOTATION_CORPORA:
        build(code)
