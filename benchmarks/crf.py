"""The CRF beside CRFsuite, to the same value of the same objective: python -m benchmarks.crf"""

import sys
import warnings
from typing import Any, NamedTuple

from benchmarks.crfsuite_peer import CRFsuite, Sentence, chunking_features
from benchmarks.measuring import COSTS, Cost, Row, isolated, percent, print_table, ratios
from benchmarks.training import fit_chunker
from sklearn_quote import ChainCRF

C2, PEER_ITERATIONS = ChainCRF().c2, 100


class Run(NamedTuple):
    cost: Cost
    f1: float
    objectives: list[float]  # after each iteration

    def row(self, name: str) -> Row:
        count, objective = len(self.objectives), round(self.objectives[-1])
        return [
            name,
            *self.cost,
            count,
            f"{self.cost.seconds / count:.3f}",
            objective,
            percent(self.f1),
        ]


def with_edges(sentence: Sentence) -> Sentence:
    """Give CRFsuite the weights that ChainCRF has for a sample's first and last label."""
    features = chunking_features(sentence)
    features[0]["first"] = features[-1]["last"] = "yes"
    return features


def fit_peer() -> Run:
    # ChainCRF weighs every transition too.
    tagger = CRFsuite("lbfgs", PEER_ITERATIONS, c2=C2, **{"feature.possible_transitions": True})
    return Run(*fit_chunker(tagger, with_edges), [each["loss"] for each in tagger.iterations])


def fit_ours(settings: dict[str, Any]) -> Run:
    warnings.filterwarnings("ignore", "the CRF had not converged")
    tagger = ChainCRF(c2=C2, tol=0, **settings)
    return Run(*fit_chunker(tagger, chunking_features), tagger.loss_curve_[1:])


def iterations_to(goal: float) -> int:
    objectives = isolated(fit_ours, {"max_iter": PEER_ITERATIONS}).objectives
    for count, objective in enumerate(objectives, 1):
        if objective <= goal:
            return count
    sys.exit(f"ChainCRF did not reach the objective {goal:.0f} in {PEER_ITERATIONS} iterations.")


def compared(name: str, slow: Run, fast: Run) -> Row:
    speed_up = slow.cost.seconds / fast.cost.seconds
    per_iteration = speed_up * len(fast.objectives) / len(slow.objectives)
    return [name, *ratios(slow.cost, fast.cost), "", f"{per_iteration:.2f}", "", ""]


if __name__ == "__main__":
    peer = isolated(fit_peer)
    count = iterations_to(peer.objectives[-1])
    one, two = (isolated(fit_ours, {"max_iter": count, "n_jobs": n_jobs}) for n_jobs in (1, 2))
    rows = [
        peer.row("CRFsuite's L-BFGS"),
        one.row("ChainCRF"),
        two.row("ChainCRF, two threads"),
        compared("CRFsuite / ChainCRF", peer, one),
        compared("One thread / two", one, two),
    ]
    print_table(["CoNLL-2000", *COSTS, "Iterations", "Seconds each", "Objective", "F1"], rows)
