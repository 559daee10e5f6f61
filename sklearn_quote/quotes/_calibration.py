"""Logistic curves that turn the features of a choice into its chance of being right.

New features go last, so that the shorter curve of an older model still applies.
"""

import numpy as np
from scipy.special import expit, log_expit

from sklearn_quote._core.samples import Array

# The L2 penalties towards no curve, and towards a curve that was fitted before.
PENALTY, ADAPTATION_PENALTY = 1.0, 10.0


def confidences(features: Array, coefficients: Array) -> list[float]:
    logits = (features * _padded(coefficients, features)).sum(axis=1)
    return expit(logits).round(3).tolist()


def fit_calibration(X: Array, is_right: Array, weights: Array, earlier: Array | None) -> Array:
    """Fit a logistic regression. Unlike scikit-learn's, its penalty can pull towards `earlier`."""
    from scipy.optimize import minimize  # slow to import, and only fit needs it

    centre = _padded(np.zeros(0) if earlier is None else earlier, X)
    penalty = PENALTY if earlier is None else ADAPTATION_PENALTY
    signs = np.where(is_right, 1.0, -1.0)

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        logits, change = (X * coefficients).sum(axis=1), coefficients - centre
        loss = penalty / 2 * change @ change - weights @ log_expit(signs * logits)
        return loss, penalty * change + (weights * (expit(logits) - is_right)) @ X

    return minimize(loss_and_gradient, centre, jac=True, method="L-BFGS-B").x.round(6)


def recalibrated(X: Array, is_right: Array, weights: Array, earlier: Array) -> Array:
    """Fit a curve anew only if it is too confident.

    The model may have been trained on these articles, or they may be its own output, corrected.
    Both flatter it.
    """
    if weights @ (is_right - np.array(confidences(X, earlier))) < 0:
        return fit_calibration(X, is_right, weights, earlier)
    return earlier


def check_calibration(curve: Array | None) -> None:
    """Raise a ValueError unless a curve from a model file is None or usable."""
    if curve is None:
        return
    if curve.ndim != 1 or curve.dtype.kind != "f" or not np.isfinite(curve).all():
        raise ValueError("the calibration must be a list of finite numbers")


def _padded(coefficients: Array, features: Array) -> Array:
    if len(coefficients) > features.shape[1]:
        raise ValueError("the model's calibration has more numbers than there are features")
    return np.pad(coefficients, (0, features.shape[1] - len(coefficients)))
