"""The dependency parser."""

from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.overrides import override, seeded
from sklearn_quote._core.samples import (
    Array,
    as_samples,
    check_same_length,
    ragged,
    refuse_rows,
    split,
)
from sklearn_quote._core.table import Table
from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
from sklearn_quote.features._nested import new_features
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.metrics import token_accuracy
from sklearn_quote.solvers import MaximumBranching, Viterbi
from sklearn_quote.solvers._maximum_branching import check_heads
from sklearn_quote.tagging._arcs import ROOT, Sentences
from sklearn_quote.tagging._parser_model import ParserModel, relation_table


class DependencyParser(RaggedEstimator):
    """Find each word's head, and its relation, with the structured perceptron.

    The solver is `solvers.MaximumBranching`, so trees may cross. A rough first pass keeps each
    word's likeliest heads within 30 tokens. The second also sees the first one's tree, and
    features that a decision tree conjoins.

    A sample is a list of dicts with ``word`` and ``pos``, or a DataFrame. y lists the heads,
    counting from 1, with 0 for the root.

    Parameters
    ----------
    single_root : bool, default=True
        Attach exactly one word to the root.
    perceptron : StructuredPerceptron, default=None
        The learner's settings. None means ``StructuredPerceptron(min_count=2)``.
    features : transformer or "passthrough", default=None
        It gets lists of the arcs' feature dicts. None means
        ``EntropyGuidedFeatures(backoff=False)``.
    random_state : int, RandomState or None, default=0
        Seeds the perceptron and the tree, unless they have seeds of their own.
    verbose : bool, default=False
        Show progress bars on standard error.

    Attributes
    ----------
    state_features_ : dict
        The weights of the second pass, by name.
    labeller_ : StructuredPerceptron or None
        What predicts the relations, if `fit` was given them.

    Examples
    --------
    >>> X = [[{"word": "Ana", "pos": "PROPN"}, {"word": "spoke", "pos": "VERB"}]] * 3
    >>> parser = DependencyParser().fit(X, [[2, 0]] * 3, relations=[["nsubj", "root"]] * 3)
    >>> parser.predict(X)[0], parser.predict_relations(X)[0]
    ([2, 0], ['nsubj', 'root'])
    """

    _defaults: ClassVar = {
        "perceptron": partial(StructuredPerceptron, min_count=2),
        "features": partial(EntropyGuidedFeatures, backoff=False),
    }
    model_: ParserModel
    labeller_: StructuredPerceptron | None

    def __init__(
        self,
        *,
        single_root: bool = True,
        perceptron: StructuredPerceptron | None = None,
        features: Any = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.single_root = single_root
        self.perceptron = perceptron
        self.features = features
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, relations: Any = None, sample_weight: Any = None) -> Self:
        """Learn from trees, and from a list of relation labels for each, if given."""
        sentences = _sentences(X)
        heads = _flat_heads(sentences, y)
        if len(heads) == 0:
            raise ValueError("there is nothing to learn from: every sample is empty")
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        solver = MaximumBranching(self.single_root)
        features = new_features(self._resolved("features"), solver, seed)
        perceptron = self._new_perceptron(solver, seed)
        labeller = None
        if relations is not None:
            labeller = clone(perceptron).set_params(solver=Viterbi(), loss=None)
            labeller.fit(relation_table(sentences, heads), relations, sample_weight)
        self.model_ = ParserModel.learn(sentences, heads, perceptron, features, sample_weight)
        self.labeller_ = labeller
        return self

    def predict(self, X: Any) -> Array:
        """Return the list of heads of each sentence."""
        check_is_fitted(self)
        sentences = _sentences(X)
        heads = sentences.local(self.model_.parse(sentences))
        return ragged(split(heads.tolist(), sentences.offsets))

    def predict_relations(self, X: Any, heads: Any = None) -> Array:
        """Return each word's relation to its head: to the one in `heads`, or else the predicted."""
        check_is_fitted(self)
        if self.labeller_ is None:
            raise ValueError("this parser knows no relations: pass relations= to fit")
        sentences = _sentences(X)
        flat = self.model_.parse(sentences) if heads is None else _flat_heads(sentences, heads)
        return self.labeller_.predict(relation_table(sentences, flat))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the unlabelled attachment score, punctuation included."""
        return token_accuracy(y, self.predict(X), sample_weight)

    @property
    def state_features_(self) -> dict[tuple[str, Any], float]:
        return self.model_.fine.named_weights()

    def _new_perceptron(self, solver: MaximumBranching, seed: int) -> StructuredPerceptron:
        given = self._resolved("perceptron")
        if not isinstance(given, StructuredPerceptron):
            raise ValueError(f"perceptron must be a StructuredPerceptron, not {given!r:.60}")
        perceptron = override(given, "perceptron", f"the parser needs {solver!r}", solver=solver)
        perceptron = override(perceptron, "perceptron", "the parser starts anew", warm_start=False)
        return seeded(perceptron, seed).set_params(verbose=self.verbose or given.verbose)


def _sentences(X: Any) -> Sentences:
    table = Table.of(X)
    word, tag = table.column("word"), table.column("pos")
    refuse_rows((word.codes < 0) | (tag.codes < 0), table.offsets, "needs a 'word' and a 'pos'")
    return Sentences(table.offsets, word.map(str.lower), tag)


def _flat_heads(sentences: Sentences, y: Any) -> Array:
    y = as_samples(y, "y")
    check_same_length(sentences, y)
    for number, length in enumerate(np.diff(sentences.offsets).tolist()):
        try:
            y[number] = check_heads(y[number], length)
        except (TypeError, ValueError) as error:
            raise ValueError(f"sample {number}: {error}") from None
    heads = np.concatenate([np.empty(0, dtype=np.int64), *y])
    return np.where(heads == 0, ROOT, heads - 1 + sentences.starts)
