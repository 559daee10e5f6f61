"""The features from which a chosen candidate's confidence is estimated."""

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidates import NO_ANCHOR, Candidates

LOWEST_RIVAL_SCORE = -2.0


def calibration_features(
    words: Words, candidates: Candidates, scores: Array, chosen: Array
) -> Array:
    """Return the features from which each chosen candidate's confidence is estimated."""
    # A rival is another candidate of the same cue.
    is_rival = ~np.isin(np.arange(len(scores)), chosen)
    best_rival = np.full(len(words) + 1, LOWEST_RIVAL_SCORE)
    np.maximum.at(best_rival, candidates.anchor[is_rival], scores[is_rival])
    best_rival[NO_ANCHOR] = LOWEST_RIVAL_SCORE
    picked, score = candidates[chosen], scores[chosen]
    features = (
        np.ones(len(chosen)),
        score,
        np.tanh(score - best_rival[picked.anchor]),
        np.tanh(picked.cue_score),
        np.tanh(picked.content_lead),
        np.tanh(picked.source_lead),
        words.is_quoted[picked.start] & words.is_quoted[picked.end - 1],
        picked.anchor == NO_ANCHOR,
        picked.probability,
        np.log(1 - 0.99 * picked.probability),
    )
    return np.column_stack(features)
