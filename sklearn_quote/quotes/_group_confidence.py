"""Confidence for extractors that have no scores: the precision of each group of quotations."""

from dataclasses import replace
from itertools import product

from sklearn_quote._core.quotation import Quotation
from sklearn_quote._core.samples import Array
from sklearn_quote.metrics._matching import match_article
from sklearn_quote.quotes._extractor import QuoteExtractor

Group = tuple[str | None, bool, bool]  # the kind, whether it has a cue, whether it has a source
GROUPS: list[Group] = list(product(("direct", "mixed", "indirect"), (False, True), (False, True)))
# Smoothing: each group gets this many extra quotations, which have the overall precision.
PRIOR_QUOTATIONS = 2


class GroupConfidenceExtractor(QuoteExtractor):
    """Gives each quotation the confidence of its group, once `confidences_` is set."""

    confidences_: dict[Group, float] | None = None

    def _check_loaded(self) -> None:
        if self.confidences_ is not None and self.confidences_.keys() != set(GROUPS):
            raise ValueError("its confidences are not those of the groups of quotations")

    def _find(self, articles: list[str]) -> list[list[Quotation]]:
        found, confidences = super()._find(articles), self.confidences_
        if confidences is not None:
            return [[replace(q, confidence=confidences[_group(q)]) for q in each] for each in found]
        if self.min_confidence > 0:
            raise self._no_confidence_error()
        return found

    def _measure_groups(
        self, texts: list[str], y: list[list[Quotation]], weights: Array
    ) -> dict[Group, float] | None:
        """Return each group's smoothed precision, or None if no quotation is found."""
        found, right = dict.fromkeys(GROUPS, 0.0), dict.fromkeys(GROUPS, 0.0)
        articles = zip(texts, y, super()._find(texts), weights.tolist(), strict=True)
        for text, labelled, guessed, weight in articles:
            for predicted, gold in match_article(text, labelled, guessed, with_source=True):
                found[_group(predicted)] += weight
                right[_group(predicted)] += weight * (gold is not None)
        if not any(found.values()):
            return None
        overall = (sum(right.values()) + 1) / (sum(found.values()) + 2)
        return {
            group: (right[group] + PRIOR_QUOTATIONS * overall) / (found[group] + PRIOR_QUOTATIONS)
            for group in GROUPS
        }


def _group(quotation: Quotation) -> Group:
    return quotation.kind, bool(quotation.cue), bool(quotation.source)
