"""Entropy guided transformation learning."""

from typing import Any, ClassVar

from sklearn.tree import DecisionTreeClassifier

from sklearn_quote._core.table import Column, Table
from sklearn_quote.tbl._entropy_guided_templates import EntropyGuidedTemplates
from sklearn_quote.tbl._notation import Template
from sklearn_quote.tbl._rule_tagger import RuleTagger


class ETLTagger(RuleTagger):
    """Learn readable rules, as `TBLTagger` does, from templates that a decision tree chooses.

    With the default baseline, rules can also test three columns made from the word: its `shape`,
    its three-letter `suffix`, and `seen_as`, its one or two usual labels (``?`` if it is new).

    Parameters
    ----------
    baseline, target, cv, min_score, max_rules, evolve, verbose
        As for `TBLTagger`, except that `cv` is "auto" by default.
    tree, window, max_size, max_templates, max_features, subsample, random_state
        As for `EntropyGuidedTemplates`.

    Attributes
    ----------
    rules_ : list of Rule
        In the order that they apply, each with its `score`.
    templates_ : list of Template
    baseline_ : estimator
    classes_ : ndarray

    Examples
    --------
    >>> X = [["we", "can"], ["the", "can"], ["they", "can"]] * 20
    >>> y = [["PRON", "AUX"], ["DET", "NOUN"], ["PRON", "AUX"]] * 20
    >>> ETLTagger().fit(X, y).predict([["the", "can"]])[0]
    ['DET', 'NOUN']
    """

    _defaults: ClassVar = EntropyGuidedTemplates._defaults
    _adds_word_columns = True

    def __init__(
        self,
        *,
        baseline: Any = None,
        target: str = "label",
        tree: DecisionTreeClassifier | None = None,
        window: int = 3,
        max_size: int = 5,
        max_templates: int = 150,
        max_features: float = 1.0,
        subsample: float = 1.0,
        cv: int | str | None = "auto",
        min_score: int = 2,
        max_rules: int | None = None,
        evolve: bool = False,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.baseline = baseline
        self.target = target
        self.tree = tree
        self.window = window
        self.max_size = max_size
        self.max_templates = max_templates
        self.max_features = max_features
        self.subsample = subsample
        self.cv = cv
        self.min_score = min_score
        self.max_rules = max_rules
        self.evolve = evolve
        self.random_state = random_state
        self.verbose = verbose

    def _make_templates(self, table: Table, initial: Column, gold: Column) -> list[Template]:
        settings = {name: getattr(self, name) for name in EntropyGuidedTemplates().get_params()}
        return EntropyGuidedTemplates(**settings)._induce(table, initial, gold).templates_
