"""Transformation-based learning from given templates."""

from typing import Any

from sklearn_quote._core.overrides import override
from sklearn_quote._core.samples import as_samples
from sklearn_quote._core.table import Column, Table
from sklearn_quote.tbl._entropy_guided_templates import EntropyGuidedTemplates
from sklearn_quote.tbl._notation import Template
from sklearn_quote.tbl._rule_tagger import RuleTagger
from sklearn_quote.tbl._template_sets import brill_templates


class TBLTagger(RuleTagger):
    """Learn readable rules that correct a baseline tagger.

    Each round takes the rule with the highest score: errors repaired, less errors made. A tie
    goes to the earlier template, then to the values and the label that sort first. A rule
    changes all the tokens that it matches at once.

    Parameters
    ----------
    templates : list of str or Template, or EntropyGuidedTemplates, default=None
        Such as ``"label[0] word[-2,-1]"``. None means `tbl.brill_templates`. An
        `EntropyGuidedTemplates` gets the tagger's `baseline` and `target`, with a warning if it
        was given others.
    baseline : estimator, default=None
        Any tagger. None means ``MostFrequentLabel("word")``.
    target : str, default="label"
        What templates and rules call the column of current labels.
    cv : int, "auto" or None, default=None
        Learn from the labels that the baseline gives to this many held-out folds, which show the
        errors that it makes on new text. "auto" means 10 from 10,000 tokens up, and else none.
    min_score : int, default=2
        Stop when no rule scores this much.
    max_rules : int, default=None
        Stop at this many rules.
    evolve : bool, default=False
        Learn from the shortest templates until they give no more rules, then from the next
        longer ones, and so on.
    verbose : bool, default=False
        Show a progress bar on standard error.

    Attributes
    ----------
    rules_ : list of Rule
        In the order that they apply, each with its `score`.
    templates_ : list of Template
    baseline_ : estimator
    classes_ : ndarray

    Examples
    --------
    >>> X = [["we", "can"], ["the", "can"], ["they", "can"]] * 2
    >>> y = [["PRON", "AUX"], ["DET", "NOUN"], ["PRON", "AUX"]] * 2
    >>> print(TBLTagger(["pos[0] pos[-1]"], target="pos").fit(X, y).export_rules(), end="")
    pos[0]=AUX pos[-1]=DET -> pos[0]=NOUN  # score 2
    """

    def __init__(
        self,
        templates: Any = None,
        *,
        baseline: Any = None,
        target: str = "label",
        cv: int | str | None = None,
        min_score: int = 2,
        max_rules: int | None = None,
        evolve: bool = False,
        verbose: bool = False,
    ) -> None:
        self.templates = templates
        self.baseline = baseline
        self.target = target
        self.cv = cv
        self.min_score = min_score
        self.max_rules = max_rules
        self.evolve = evolve
        self.verbose = verbose

    def _make_templates(self, table: Table, initial: Column, gold: Column) -> list[Template]:
        if self.templates is None:
            return brill_templates(self.target)
        if isinstance(self.templates, EntropyGuidedTemplates):
            reason = "TBLTagger uses its own; set the tagger's parameter of that name"
            settings = {"baseline": self._resolved("baseline"), "target": self.target}
            inducer = override(self.templates, "templates", reason, **settings)
            return inducer._induce(table, initial, gold).templates_
        given = as_samples(self.templates, "templates")
        return list(dict.fromkeys(Template.parse(str(template)) for template in given))
