"""What every proposer shares."""

from typing import Any, Self

from sklearn_quote._core.quotation import check_articles
from sklearn_quote._core.samples import Array, ragged
from sklearn_quote.metrics import quotation_recall
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidate_quotations import to_candidate_quotations
from sklearn_quote.quotes.stages._candidates import Candidates, Proposals
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._stage import Stage


class Proposer(Stage):
    """A stage that proposes candidates."""

    def predict(self, X: Any) -> Array:
        """Return each article's candidates, as a list of `Quotation` that may overlap."""
        found = []
        for words in self._batches(check_articles(X)):
            found += to_candidate_quotations(words, self._propose(words))
        return ragged(found)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of quotations whose content and source are among the candidates."""
        return quotation_recall(X, y, self.predict(X), sample_weight=sample_weight)

    def _check_parameters(self) -> None:
        raise NotImplementedError

    def _fit(self, X: Any, y: Any, sample_weight: Any, earlier: Self | None) -> Self:
        corpus, _ = self._corpus(check_articles(X), y, sample_weight, earlier)
        self._learn(corpus, earlier, for_selector=False)
        return self

    def _learn(self, corpus: Corpus, earlier: Self | None, for_selector: bool = True) -> Proposals:
        """Fit, and return the candidates that a selector is to learn from."""
        raise NotImplementedError

    def _propose(self, words: Words) -> Candidates:
        raise NotImplementedError
