"""An ensemble of ETL taggers, by bagging."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import cycle, repeat
from typing import Any, ClassVar, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.utils import check_random_state

from sklearn_quote._core.base import check_predictor
from sklearn_quote._core.overrides import override
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.samples import as_samples
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote.solvers._viterbi import classes_of
from sklearn_quote.tbl._chunk_encodings import ENCODINGS, RecodedTagger, encoding_of
from sklearn_quote.tbl._etl_tagger import ETLTagger
from sklearn_quote.tbl._labels import ColumnTagger, label_column
from sklearn_quote.tbl._most_frequent_label import MostFrequentLabel
from sklearn_quote.tbl._voting import vote


class ETLCommittee(ColumnTagger):
    """Let many ETL taggers vote, each learned from its own random subset of samples and features.

    Votes count for each token's label and for each pair of neighbouring labels. If the labels are
    chunks, such as ``B-NP``, and the baseline is a `MostFrequentLabel`, the members take turns to
    learn their rules in five encodings of chunks. All predict in the encoding of y.

    Parameters
    ----------
    estimator : ETLTagger, default=None
        The settings of the members. None means ``ETLTagger(min_score=1)``: members that differ and
        overfit make the best votes. Its `max_features` and `random_state` are replaced by the
        committee's, with a warning if they were set.
    baseline : estimator, default=None
        If given, it replaces the baseline of `estimator`, with a warning if that is another one.
    n_estimators : int, default=50
    max_samples : float, default=0.9
        The share of the samples that each member learns from. They are drawn without
        replacement, since a repeated sample would double the scores of rules that fit it alone.
    max_features : float, default=0.7
        The share of the neighbours' features that each member's tree may use.
    n_jobs : int, default=None
        How many members joblib fits at once. It does not change the model.
    random_state : int, RandomState or None, default=0
    verbose : bool, default=False
        Show a progress bar on standard error.

    Attributes
    ----------
    estimators_ : list of ETLTagger
    classes_ : ndarray
    """

    _defaults: ClassVar = {"estimator": partial(ETLTagger, min_score=1)}
    estimators_: list[ETLTagger]

    def __init__(
        self,
        estimator: ETLTagger | None = None,
        *,
        baseline: Any = None,
        n_estimators: int = 50,
        max_samples: float = 0.9,
        max_features: float = 0.7,
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.estimator = estimator
        self.baseline = baseline
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the members."""
        check_number(self, "n_estimators", 1, whole=True)
        check_number(self, "max_samples", 0, 1)
        table, y = Table.of(X), as_samples(y, "y")
        labels = label_column(table, y)
        if len(labels.codes) == 0:
            raise ValueError("there is nothing to learn from: every sample is empty")
        seeds = check_random_state(self.random_state).randint(2**31 - 1, size=self.n_estimators)
        # `_fit_member` gives each member its own seed.
        settings = {"max_features": self.max_features, "random_state": int(seeds[0])}
        if self.baseline is not None:
            settings["baseline"] = self.baseline
        reason = "ETLCommittee sets it for each member; set the committee's parameter of that name"
        member = override(self._resolved("estimator"), "estimator", reason, **settings)
        turns = zip(seeds.tolist(), _encodings(member, labels, table), strict=False)
        fit = partial(delayed(_fit_member), member, table, y, self.max_samples)
        jobs = (fit(seed, *encodings) for seed, encodings in turns)
        members = Parallel(self.n_jobs)(progress(jobs, "Training", self.verbose, self.n_estimators))
        self.estimators_, self.classes_ = members, classes_of(y)
        return self

    def _check_loaded(self) -> None:
        if not self.estimators_:
            raise ValueError("its committee has no members")
        for member in self.estimators_:
            check_predictor(member, "member")

    def _predict_column(self, table: Table, X: Any) -> Column:
        columns = [member._predict_column(table, X) for member in self.estimators_]
        labels = sorted({label for column in columns for label in column.vocabulary.values})
        predictions = np.empty((table.n_rows, len(columns)), dtype=np.int32)
        for voter, column in enumerate(columns):
            shared_codes = np.array([labels.index(label) for label in column.vocabulary.values])
            predictions[:, voter] = shared_codes[column.codes]
        return Column(vote(predictions, table.offsets, len(labels)), Vocabulary(labels))


def _encodings(
    member: Any, labels: Column, table: Table
) -> Iterator[tuple[str | None, str | None]]:
    """Yield, for each member in turn, the encoding of y and the one to learn in, or None twice."""
    # Another baseline may depend on the labels that it was set up for.
    is_free = type(member) is ETLTagger and type(member._resolved("baseline")) is MostFrequentLabel
    given = encoding_of(labels, table.offsets) if is_free else None
    if given is None:
        return repeat((None, None))
    return zip(repeat(given), cycle(dict.fromkeys([given, *ENCODINGS])))


def _fit_member(
    member: ETLTagger,
    table: Table,
    y: list[Any],
    share: float,
    seed: int,
    given: str | None,
    learned: str | None,
) -> ETLTagger:
    non_empty = np.flatnonzero(np.diff(table.offsets))
    count = max(math.ceil(share * len(non_empty)), 1)
    drawn = np.sort(np.random.RandomState(seed).choice(non_empty, count, replace=False))
    member = clone(member).set_params(random_state=seed)
    table, y = table.take(drawn), [y[sample] for sample in drawn]
    if given is None or learned is None or learned == given:
        return member.fit(table, y)
    return RecodedTagger(**member.get_params(deep=False))._fit_recoded(table, y, given, learned)
