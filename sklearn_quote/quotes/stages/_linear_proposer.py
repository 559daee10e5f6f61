"""What the linear proposers share: training by folds, so that the selector sees honest errors."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.samples import Array
from sklearn_quote.linear._adaptation import (
    MIN_GAIN,
    NEW_FEATURES_ONLY,
    RARE_FEATURES_ONLY,
    AdaptationSettings,
    net_gain,
)
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidates import Candidates, Proposals
from sklearn_quote.quotes.stages._corpus import Corpus, folds
from sklearn_quote.quotes.stages._proposer import Proposer

# With fewer cues than this, the models of a fold have too little to learn from.
MIN_CUES_FOR_FOLDS = 40
# The selector must see wrong cues to learn to refuse them, even if none passes the threshold.
CUES_PER_QUOTATION = 2
# New features suffice if they mend this many held-out samples, and this share of what moving all
# the weights mends. Moving them all for one new verb would make other verbs cues too.
FEW_SAMPLES, ENOUGH_SHARE = 3, 0.65
# For each fold, the flags of its words, and the models that have not seen them.
Folds = list[tuple[Array, Any]]


class LinearProposer(Proposer):
    """A stage that proposes candidates by several linear models.

    A subclass has a training set, with `anchors` and `tasks`, and a record of fitted `models`. Both
    name the models alike.
    """

    cv: int
    verbose: bool
    models_: Any

    def _training_set(self, corpus: Corpus, start: Any) -> Any:
        raise NotImplementedError

    def _train(self, data: Any, is_used: Array, seed: int) -> Any:
        """Learn from the words that `is_used` flags; None if they hold no cue."""
        raise NotImplementedError

    def _adapt(
        self, start: Any, data: Any, is_used: Array, seed: int, settings: AdaptationSettings | None
    ) -> Any:
        """Go on from the models `start`. With no `settings`, move all their weights."""
        raise NotImplementedError

    def _candidates(
        self, models: Any, words: Words, is_read: Array, min_cues: int = 0
    ) -> Candidates:
        """Propose for the cues among the flagged words, and for at least `min_cues` of them."""
        raise NotImplementedError

    def _propose(self, words: Words) -> Candidates:
        self._check_parameters()
        parts = [Candidates.from_marks(words)]
        if self.models_ is not None and len(words):
            parts.append(self._candidates(self.models_, words, np.ones(len(words), dtype=bool)))
        return Candidates.joined(parts)

    def _learn(self, corpus: Corpus, earlier: Self | None, for_selector: bool = True) -> Proposals:
        self._check_parameters()
        check_number(self, "cv", 2, whole=True)
        seed, words, start = self._seed(), corpus.words, earlier.models_ if earlier else None
        data, is_own = (
            self._training_set(corpus, start),
            ~corpus.are_auxiliary(np.arange(len(words))),
        )
        n_cues, moves_all_weights = np.count_nonzero(is_own[data.anchors]), None
        if start is None:
            has_folds = for_selector and n_cues >= MIN_CUES_FOR_FOLDS
            held_out = self._folds(words, is_own) if has_folds else ()
            by_fold = [(is_held, self._train(data, ~is_held, seed)) for is_held in held_out]
            models = self._train(data, np.ones(len(words), dtype=bool), seed)
        else:
            models, by_fold = self._best_adaptation(start, data, words, is_own, seed)
            moves_all_weights = bool(by_fold)
        self.models_, self.preprocessor_ = models, corpus.preprocessor

        by_fold = by_fold or [(is_own, models)]
        from_marks = Candidates.from_marks(words)
        parts = [from_marks[is_own[from_marks.start]]]
        for is_held, fold_models in by_fold if for_selector else ():
            if fold_models is not None:
                min_cues = int(CUES_PER_QUOTATION * n_cues * is_held[is_own].mean())
                parts.append(self._candidates(fold_models, words, is_held, min_cues))
        return Proposals(Candidates.joined(parts), moves_all_weights)

    def _best_adaptation(
        self, start: Any, data: Any, words: Words, is_own: Array, seed: int
    ) -> tuple[Any, Folds]:
        """Add features, move all the weights, or add rare features, as held-out folds favour.

        The folds' models are returned too, if all the weights move.
        """
        moved, extended = [], []
        for is_held in self._folds(words, is_own):
            moved.append((is_held, self._adapt(start, data, ~is_held, seed, None)))
            extended.append((is_held, self._adapt(start, data, ~is_held, seed, NEW_FEATURES_ONLY)))
        everything = np.ones(len(words), dtype=bool)
        gain, full_gain = (_samples_gained(data, start, each) for each in (extended, moved))
        new_features_suffice = gain >= max(FEW_SAMPLES, ENOUGH_SHARE * full_gain)
        if not new_features_suffice and self._has_gained(data, start, moved):
            return self._adapt(start, data, everything, seed, None), moved
        settings = NEW_FEATURES_ONLY if new_features_suffice else RARE_FEATURES_ONLY
        return self._adapt(start, data, everything, seed, settings), []

    def _has_gained(self, data: Any, start: Any, by_fold: Folds) -> bool:
        """Tell whether the folds' models are better than `start` by more than chance."""
        return _samples_gained(data, start, by_fold) >= MIN_GAIN

    def _folds(self, words: Words, is_own: Array) -> Iterable[Array]:
        """Flag the held-out words of each fold. Auxiliary articles are never held out."""
        held_out = []
        for is_held in folds(words.articles.of[is_own], words.paragraphs.of[is_own], self.cv):
            held_out.append(np.zeros(len(words), dtype=bool))
            held_out[-1][is_own] = is_held
        return progress(held_out, "Training", self.verbose)


def _samples_gained(data: Any, start: Any, by_fold: Folds) -> float:
    """Weigh how many more held-out samples the folds' models get right than `start` does."""
    return net_gain(
        (task, start.models[name], adapted.models[name])
        for is_held, adapted in by_fold
        for name, task in data.tasks(is_held).items()
    )


def lowered_threshold(scores: Array, threshold: float, min_count: int) -> float:
    """Lower a threshold until `min_count` of the scores reach it, or all do."""
    best = np.sort(scores)[::-1][:min_count]
    return min(threshold, best.min(initial=np.inf))
