from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sklearn_quote.tbl._voting import vote


def votes_for(path, predictions):
    agrees = predictions == np.array(path)[:, None]
    pairs = (agrees[1:] & agrees[:-1]).sum(axis=1)
    return agrees.sum() + pairs.sum() if pairs.all() else -1


@given(
    arrays(np.int32, st.tuples(st.integers(1, 4), st.integers(1, 5)), elements=st.integers(0, 2))
)
def test_the_vote_equals_brute_force(predictions):
    n = len(predictions)
    winners = vote(np.vstack([predictions, predictions]), np.array([0, n, n, 2 * n]), 3)
    best = max(votes_for(path, predictions) for path in product(range(3), repeat=n))
    assert votes_for(winners[:n], predictions) == votes_for(winners[n:], predictions) == best
