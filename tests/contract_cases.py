"""The estimators that the contract suite runs. A new one needs one entry in CASES."""

from collections.abc import Callable
from dataclasses import dataclass

from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

import sklearn_quote as sq
from sklearn_quote.solvers import Enumeration, IntervalScheduling, MaximumBranching, Viterbi
from tests import tiny_encoder, toy_data
from tests.articles import articles, candidate_pairs, speaker_pairs
from tests.tiny_encoder import needs_extra


@dataclass(frozen=True)
class Task:
    """A kind of sample.

    `make(sizes, seed)` returns X and y, and `misfit(x)` returns a y that cannot belong to `x`.
    """

    make: Callable
    misfit: Callable


TAGGING = Task(toy_data.sentences, lambda x: ["B-NP"] * (len(x) + 1))
CHOOSING = Task(toy_data.choices, len)
SCHEDULING = Task(toy_data.intervals, lambda x: [len(x)])
BRANCHING = Task(toy_data.arc_tables, lambda x: [0] * len(x))
PARSING = Task(toy_data.trees, lambda x: [0] * (len(x) + 1))
QUOTING = Task(articles, lambda text: [sq.Quotation(content=[(0, len(text) + 1)])])
SELECTING = Task(candidate_pairs, lambda pair: QUOTING.misfit(pair[0]))
NAMING = Task(speaker_pairs, lambda pair: [None] * (len(pair[1]) + 1))


@dataclass(frozen=True)
class Case:
    """An estimator, its task, and two values of one parameter to search over."""

    estimator: BaseEstimator
    task: Task
    grid: dict
    needs_fit: bool = True
    fits_model_file: bool = True
    marks: tuple = ()

    @property
    def is_transformer(self):
        return not hasattr(self.estimator, "predict")

    @property
    def is_inducer(self):
        """It only has `fit`, and predicts as the templates of a TBLTagger."""
        return isinstance(self.estimator, sq.EntropyGuidedTemplates)

    def new(self):
        return clone(self.estimator)

    def pipeline(self):
        """The estimator as the step "it" of a Pipeline that predicts."""
        if self.is_inducer:
            return Pipeline([("it", sq.TBLTagger(templates=self.new()))])
        learner = [("learner", sq.StructuredPerceptron())] if self.is_transformer else []
        return Pipeline([("it", self.new()), *learner])

    def pipeline_grid(self):
        prefix = "it__templates__" if self.is_inducer else "it__"
        return {prefix + key: values for key, values in self.grid.items()}

    def predictor(self):
        return self.pipeline() if self.is_transformer else self.new()


CASES = {
    "viterbi": Case(sq.StructuredPerceptron(Viterbi()), TAGGING, {"margin": [0, 1.5]}),
    "enumeration": Case(sq.StructuredPerceptron(Enumeration()), CHOOSING, {"max_iter": [2, 5]}),
    "intervals": Case(
        sq.StructuredPerceptron(IntervalScheduling()), SCHEDULING, {"average": [True, False]}
    ),
    "branching": Case(
        sq.StructuredPerceptron(MaximumBranching()),
        BRANCHING,
        {"solver__single_root": [False, True]},
    ),
    "mira": Case(sq.StructuredPerceptron(update="mira"), TAGGING, {"C": [0.1, 2.0]}),
    "crf": Case(sq.ChainCRF(), TAGGING, {"c1": [0.0, 0.1]}),
    "token-classifier": Case(
        sq.TokenClassifier(), TAGGING, {"estimator__C": [0.5, 2.0]}, fits_model_file=False
    ),
    "token-features": Case(sq.TokenFeatures(), TAGGING, {"window": [0, 1]}, needs_fit=False),
    "word-lists": Case(
        sq.WordListFeatures({"thing": ["bridge", "plan"]}),
        TAGGING,
        {"word_lists": [None, {"act": ["opens"]}]},
        needs_fit=False,
    ),
    "entropy-features": Case(sq.EntropyGuidedFeatures(), TAGGING, {"tree__max_depth": [1, 3]}),
    "most-frequent": Case(sq.MostFrequentLabel(), TAGGING, {"column": ["word", "pos"]}),
    "tbl": Case(sq.TBLTagger(), TAGGING, {"min_score": [1, 3]}),
    "entropy-templates": Case(sq.EntropyGuidedTemplates(), TAGGING, {"window": [1, 2]}),
    "etl": Case(sq.ETLTagger(), TAGGING, {"tree__min_samples_leaf": [1, 5]}),
    "committee": Case(sq.ETLCommittee(n_estimators=3), TAGGING, {"estimator__window": [1, 2]}),
    "self-training": Case(sq.SelfTrainingTagger(), TAGGING, {"estimator__c2": [0.1, 1.0]}),
    "parser": Case(sq.DependencyParser(), PARSING, {"perceptron__max_iter": [2, 5]}),
    "perceptron-extractor": Case(
        sq.PerceptronQuoteExtractor(language="en"), QUOTING, {"perceptron__max_iter": [2, 5]}
    ),
    "proposer": Case(sq.CandidateProposer(), QUOTING, {"learner__max_iter": [2, 5]}),
    "tagging-proposer": Case(sq.TaggingProposer(), QUOTING, {"n_contents": [2, 5]}),
    "selector": Case(sq.CandidateSelector(), SELECTING, {"features__max_size": [2, 3]}),
    "speaker-resolver": Case(sq.SpeakerResolver(), NAMING, {"min_speakers": [1, 100]}),
    "etl-extractor": Case(sq.ETLQuoteExtractor(language="en"), QUOTING, {"etl__min_score": [2, 3]}),
    "rule-extractor": Case(
        sq.RuleQuoteExtractor(language="en"),
        QUOTING,
        {"speech_verbs": [None, ["mused"]]},
        needs_fit=False,
    ),
    "encoder-extractor": Case(
        tiny_encoder.extractor(), QUOTING, {"batch_size": [2, 3]}, marks=(needs_extra,)
    ),
    "encoder-proposer": Case(
        tiny_encoder.proposer(), QUOTING, {"rank": [2, 4]}, marks=(needs_extra,)
    ),
    "encoder-features": Case(
        sq.EncoderFeatures(tiny_encoder.FOLDER),
        TAGGING,
        {"n_layers": [1, 2]},
        needs_fit=False,
        marks=(needs_extra,),
    ),
}
