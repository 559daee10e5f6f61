"""How far apart a fitted model's scores are, near its decisions.

These gaps grow with the margin and the step size of training, so scores divided by them mean
about the same whatever the learner and its settings.
"""

import numpy as np

from sklearn_quote._core.samples import owners
from sklearn_quote._core.table import Table
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.solvers import Enumeration, Solver
from sklearn_quote.solvers._kernels.paths import best_paths

MAX_SAMPLES = 2000


def choice_gap(model: LinearModel, table: Table, n_chosen: int) -> float:
    """The gap from a typical chosen part to a near miss, where `n_chosen` rows are right.

    Those are the rows that rank at half that number, and at twice it.
    """
    ranked = np.sort(model.scores(table)[:, 0])[::-1]
    gap = ranked[n_chosen // 2] - ranked[min(2 * n_chosen, len(ranked) - 1)]
    return float(gap or np.abs(ranked).max() or 1.0)


def median_lead(model: LinearModel, table: Table, solver: Solver) -> float:
    """The median lead of a sample's best part, or else of a part's being chosen or left out."""
    scores = model.scores(table)[:, 0]
    leads = 2 * np.abs(scores)
    if isinstance(solver, Enumeration):
        ranked = scores[np.lexsort((-scores, owners(table.offsets)))]
        best = table.offsets[:-1][np.diff(table.offsets) > 1]
        leads = ranked[best] - ranked[best + 1]
    return float(np.median(leads[leads > 0])) if leads.any() else 1.0


def path_gap(model: LinearModel, table: Table, solver: Solver) -> float:
    """The median gap from a chain's best sequence of labels to its second best."""
    table = table.take(np.arange(0, len(table), len(table) // MAX_SAMPLES + 1))
    _, totals = best_paths(model.scores(table), model.allowed_transitions(solver), table.offsets, 2)
    gaps = totals[:, 0] - totals[:, 1]
    gaps = gaps[np.isfinite(gaps) & (gaps > 0)]
    return float(np.median(gaps)) if len(gaps) else 1.0
