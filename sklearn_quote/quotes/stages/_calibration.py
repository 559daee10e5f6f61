"""From the scores of chosen candidates to their chance of being right."""

import numpy as np
from scipy.special import expit, log_expit

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidates import NO_ANCHOR, Candidates

N_FEATURES = 8
LOWEST_RIVAL_SCORE = -2.0
# The L2 penalties towards no curve, and towards a curve that was fitted before.
PENALTY, ADAPTATION_PENALTY = 1.0, 10.0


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
    )
    return np.column_stack(features)


def confidences(features: Array, coefficients: Array) -> list[float]:
    return expit((features * coefficients).sum(axis=1)).round(3).tolist()


def fit_calibration(X: Array, is_right: Array, weights: Array, earlier: Array | None) -> Array:
    """Fit a logistic regression. Unlike scikit-learn's, its penalty can pull towards `earlier`."""
    from scipy.optimize import minimize  # slow to import, and only fit needs it

    centre = np.zeros(N_FEATURES) if earlier is None else earlier
    penalty = PENALTY if earlier is None else ADAPTATION_PENALTY
    signs = np.where(is_right, 1.0, -1.0)

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        logits, change = (X * coefficients).sum(axis=1), coefficients - centre
        loss = penalty / 2 * change @ change - weights @ log_expit(signs * logits)
        return loss, penalty * change + (weights * (expit(logits) - is_right)) @ X

    return minimize(loss_and_gradient, centre, jac=True, method="L-BFGS-B").x.round(6)
