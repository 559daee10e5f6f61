"""Rebuild the bundled models: python -m benchmarks.build_models [LANGUAGE...]"""

import sys
from dataclasses import replace

from benchmarks import corpora
from benchmarks.invented import invented_articles
from benchmarks.part_of_speech import learn_tagger
from benchmarks.speakers import learn_resolver
from sklearn_quote import PerceptronQuoteExtractor, load_extractor, save_model
from sklearn_quote.quotes._bundled import FOLDER
from sklearn_quote.quotes.speakers import Resolver

MAX_FEATURES = 200_000


def build(language: str) -> None:
    extractor = PerceptronQuoteExtractor(language)
    (X, y), (more_X, more_y) = corpora.quotations(language, "train"), invented_articles(language)
    tagger = learn_tagger(language)
    extractor._fit(X + more_X, y + more_y, tagger, Resolver())
    extractor.resolver_ = learn_resolver(language, tagger)
    proposer, chooser = extractor.proposer_, extractor.chooser_
    assert proposer is not None
    assert chooser is not None
    models = {name: model.compact(MAX_FEATURES) for name, model in vars(proposer).items()}
    extractor.proposer_ = replace(proposer, **models)
    extractor.chooser_ = replace(chooser, model=chooser.model.compact(MAX_FEATURES))
    path = FOLDER / f"{language}.model"
    save_model(extractor, path)
    f1 = load_extractor(language).score(*corpora.quotations(language, "dev"))
    print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB, dev whole F1 {100 * f1:.1f}")


if __name__ == "__main__":
    for code in sys.argv[1:] or corpora.QUOTATION_CORPORA:
        build(code)
