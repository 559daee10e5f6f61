"""The quotation extractor that learns readable rules."""

import warnings
from itertools import chain, compress
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.overrides import override, seeded
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.quotation import Quotation, weighted_articles
from sklearn_quote._core.samples import Array, ragged
from sklearn_quote.quotes._attributions import Attribution, gold_attributions
from sklearn_quote.quotes._cue_features import gold_anchors
from sklearn_quote.quotes._group_confidence import Group, GroupConfidenceExtractor
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes._pretrained import bundled_tagger
from sklearn_quote.quotes._rules import drop_overlapping
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.etl._cue_rules import CueRules
from sklearn_quote.quotes.etl._phrase_rules import PhraseRules
from sklearn_quote.quotes.etl._stages import Baseline, CueStage, WindowStages
from sklearn_quote.tbl._etl_tagger import ETLTagger
from sklearn_quote.tbl._most_frequent_label import MostFrequentLabel
from sklearn_quote.text import Language

HELD_OUT_SHARE = 0.25


class _NothingToLearnError(ValueError):
    def __str__(self) -> str:
        return f"there is nothing to learn from: {super().__str__()}"


def _default_etl() -> ETLTagger:
    etl = ETLTagger(window=0, max_size=8, max_templates=200, min_score=3)
    return etl.set_params(tree__max_depth=20, tree__min_samples_leaf=5)


class ETLQuoteExtractor(GroupConfidenceExtractor):
    """Find quotations and their sources with readable rules that correct `RuleQuoteExtractor`.

    Three taggers run in turn. The first finds cues, the second the first and last words of each
    cue's content, and the third its source. Quoted sentences that belong to no cue are quotations
    with no source.

    A sample of X is an article, as a string, and a sample of y is a list of `Quotation`.

    Parameters
    ----------
    language : str, default="en"
        "en" and "pt" bring word lists and a part-of-speech tagger. Any other code learns from
        the corpus alone.
    speech_verbs : list of str, default=None
        Forms of speech verbs, beyond those that the language lists.
    etl : ETLTagger, default=None
        The settings of every stage, as in ``etl__min_score``, but for its `baseline`. None means
        ``window=0``, ``max_size=8``, ``max_templates=200``, ``min_score=3``, and a tree of depth
        20 with at least 5 words in a leaf.
    min_confidence : float, default=0.0
        Leave out quotations whose `confidence` is lower. It can be changed after fitting.
    random_state : int, RandomState or None, default=0
        Seeds the choice of held-out articles, and the trees unless `etl` has a seed of its own.
    verbose : bool, default=False
        Show a progress bar on standard error.

    Attributes
    ----------
    stages_ : dict of str to ETLTagger
        The fitted taggers of "cues", "boundaries" and "authors", each with its `rules_`.
    confidences_ : dict or None
        For each ``(kind, has cue, has source)``, the smoothed share of such quotations that were
        right in a quarter of the articles, by rules learned from the others. It is None, as is
        each `confidence`, if the corpus is too small for that.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> X = ["The mayor said the bridge is safe."]
    >>> y = [[Quotation(content=[(15, 33)], cue=[(10, 14)], source=[(0, 9)])]]
    >>> extractor = ETLQuoteExtractor(language="en").fit(X, y)
    >>> extractor.predict(["The judge said the law is clear."])[0][0].content_text
    'the law is clear'
    """

    _defaults: ClassVar = {"etl": _default_etl}
    language_: Language
    tagger_: PartOfSpeechTagger | None
    stages_: dict[str, ETLTagger]
    uses_phrases_: bool = False  # the rules in a file of format version 1 correct another baseline

    def __init__(
        self,
        language: str = "en",
        *,
        speech_verbs: list[str] | None = None,
        etl: ETLTagger | None = None,
        min_confidence: float = 0.0,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.language = language
        self.speech_verbs = speech_verbs
        self.etl = etl
        self.min_confidence = min_confidence
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from articles and their quotations: the outermost only, and those with a cue.

        Only the ratios of the articles' weights matter, and 0 leaves an article out.
        """
        check_number(self, "min_confidence", 0, 1)
        texts, y, weights = weighted_articles(X, y, sample_weight)
        confidences = self._held_out_confidences(ragged(texts), ragged(y), weights)
        self._learn(texts, y, weights)
        self.confidences_ = confidences
        return self

    def _held_out_confidences(
        self, texts: Array, y: Array, weights: Array
    ) -> dict[Group, float] | None:
        from sklearn.model_selection import ShuffleSplit  # slow to import, and only fit needs it

        if len(texts) < 2:
            return None
        splitter = ShuffleSplit(1, test_size=HELD_OUT_SHARE, random_state=self.random_state)
        used, held = map(np.sort, next(splitter.split(texts)))
        model = clone(self)
        try:
            # The final fit on the whole corpus gives the same warnings, with the right counts.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                model._learn(list(texts[used]), list(y[used]), weights[used])
        except _NothingToLearnError:
            return None
        return model._measure_groups(list(texts[held]), list(y[held]), weights[held])

    def _learn(self, texts: list[str], y: list[list[Quotation]], weights: Array) -> None:
        language = self._load_language()
        tagger = bundled_tagger(language.code)
        words = Words(texts, language, tagger)
        gold = gold_attributions(words, y)
        if not gold:
            raise _NothingToLearnError("no article has a quotation")
        anchors = gold_anchors(words, gold)
        gold, anchors = list(compress(gold, anchors >= 0)), anchors[anchors >= 0]
        if not gold:
            raise _NothingToLearnError("ETL needs quotations with a cue")

        rules = PhraseRules(words)
        cues, windows = CueStage(rules), WindowStages(rules, anchors)
        contents = [attribution.content for attribution in gold]
        by_word = weights[words.articles.of]
        # A paragraph with no words has no rows, so any weight serves for it.
        by_paragraph = by_word.take(words.paragraphs.offsets[:-1], mode="clip")
        training_sets = {
            "cues": (cues.table, cues.labels(anchors), by_paragraph),
            "boundaries": (
                windows.boundary_table(),
                windows.boundary_labels(gold),
                by_word[anchors],
            ),
            "authors": (
                windows.source_table(contents),
                windows.source_labels(gold),
                by_word[anchors],
            ),
        }
        etl = self._new_etl()
        names = progress(training_sets, "Training", self.verbose)
        self.stages_ = {name: clone(etl).fit(*training_sets[name]) for name in names}
        self.language_, self.tagger_, self.uses_phrases_ = language, tagger, True

    def _new_etl(self) -> ETLTagger:
        etl = self._resolved("etl")
        if not isinstance(etl, ETLTagger):
            raise ValueError(f"etl must be an ETLTagger, not {etl!r:.60}")
        reason = "each stage starts from the answer of the rules"
        etl = override(etl, "etl", reason, baseline=MostFrequentLabel("rule"))
        return seeded(etl, check_random_state(self.random_state).randint(2**31 - 1))

    def _check_loaded(self) -> None:
        super()._check_loaded()
        if self.stages_.keys() != {"cues", "boundaries", "authors"}:
            raise ValueError("it lacks a stage")

    def _words(self, texts: list[str]) -> Words:
        check_is_fitted(self)
        return Words(texts, self.language_, self.tagger_)

    def _find_attributions(self, words: Words) -> list[Attribution]:
        rules = self._baseline(words)
        proposals = chain(self._attributions_with_cues(rules), rules.quoted_sentences())
        return drop_overlapping(proposals, len(words))

    def _baseline(self, words: Words) -> Baseline:
        return PhraseRules(words) if self.uses_phrases_ else CueRules(words)

    def _attributions_with_cues(self, rules: Baseline) -> list[Attribution]:
        cues = CueStage(rules)
        anchors = cues.anchors(self.stages_["cues"].predict(cues.table))
        if len(anchors) == 0:
            return []
        windows = WindowStages(rules, anchors)
        contents = windows.contents(self.stages_["boundaries"].predict(windows.boundary_table()))
        source_labels = self.stages_["authors"].predict(windows.source_table(contents))
        return windows.attributions(contents, source_labels)
