"""sklearn-quote evaluate"""

from rich.console import Console

from sklearn_quote.cli._corpus import CorpusArgument, read_corpus
from sklearn_quote.cli._extraction import Extraction, LanguageOption, ModelOption
from sklearn_quote.cli._streams import open_results
from sklearn_quote.datasets._articles import Article
from sklearn_quote.metrics import quotation_scores
from sklearn_quote.report._terminal import score_table


def evaluate(
    corpus: CorpusArgument, language: LanguageOption = None, model: ModelOption = None
) -> None:
    """Score a model against labelled quotations: precision, recall and F1, in percent."""
    X, y = read_corpus(corpus)
    results = Extraction(language, model).run(Article(*sample) for sample in enumerate(X))
    predicted = [quotations for _, quotations in results]
    with open_results(None) as stream:
        Console(file=stream).print(score_table(quotation_scores(X, y, predicted)))
