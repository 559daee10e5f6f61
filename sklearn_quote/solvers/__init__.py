"""Solvers: each finds the best legal set of parts for given scores."""

from sklearn_quote.solvers._enumeration import Enumeration
from sklearn_quote.solvers._interval_scheduling import IntervalScheduling
from sklearn_quote.solvers._maximum_branching import MaximumBranching
from sklearn_quote.solvers._solver import Solver
from sklearn_quote.solvers._viterbi import Viterbi

__all__ = ["Enumeration", "IntervalScheduling", "MaximumBranching", "Solver", "Viterbi"]
