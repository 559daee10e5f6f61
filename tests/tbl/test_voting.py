from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sklearn_quote.tbl._voting import vote


def votes_for(path, ballots):
    agrees = ballots == np.array(path)[:, None]
    pairs = (agrees[1:] & agrees[:-1]).sum(axis=1)
    return agrees.sum() + pairs.sum() if pairs.all() else -1


@given(
    arrays(np.int32, st.tuples(st.integers(1, 4), st.integers(1, 5)), elements=st.integers(0, 2))
)
def test_the_vote_equals_brute_force(ballots):
    n = len(ballots)
    winners = vote(np.vstack([ballots, ballots]), np.array([0, n, n, 2 * n]), 3)
    best = max(votes_for(path, ballots) for path in product(range(3), repeat=n))
    assert votes_for(winners[:n], ballots) == votes_for(winners[n:], ballots) == best
