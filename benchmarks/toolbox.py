"""Classic classifiers on person names: python -m benchmarks.toolbox [comparison curves memory]"""

import pickle
import warnings
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, PredefinedSplit, learning_curve
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks import corpora
from benchmarks.measuring import COSTS, Row, isolated, measured, print_table, run_parts
from sklearn_quote import ChainCRF, ETLTagger, StructuredPerceptron, TokenClassifier, TokenFeatures
from sklearn_quote.metrics import chunk_f1, chunk_scores, token_accuracy
from sklearn_quote.solvers import Viterbi

TRAINING_SENTENCES = 3000  # of 8323, to keep the run short
CURVE_SIZES = [30, 100, 300, 1000, 3000]
MEMORY_STEPS = 15  # L-BFGS remembers ten steps, so its memory has peaked by then
LINEAR = ["naive Bayes", "logistic regression", "linear SVM", "CRF", "perceptron"]


def taggers(solver: Viterbi | None) -> dict[str, Any]:
    classifiers = {
        "naive Bayes": MultinomialNB(alpha=0.1),
        "logistic regression": LogisticRegression(),
        "linear SVM": LinearSVC(random_state=0),
        "tree": DecisionTreeClassifier(random_state=0),
        "forest of 20": RandomForestClassifier(20, random_state=0),
    }
    wrapped = {k: TokenClassifier(v, solver=solver, min_count=2) for k, v in classifiers.items()}
    structured = {"CRF": ChainCRF(min_count=2), "perceptron": StructuredPerceptron()}
    return wrapped | structured | {"ETL": ETLTagger()}


def with_features(tagger: Any) -> Pipeline:
    return Pipeline([("features", TokenFeatures()), ("tagger", tagger)])


def person_names() -> tuple[list[Any], list[Any], PredefinedSplit]:
    """Join the first training sentences with testa, and keep only the labels of persons."""
    X, y = corpora.first(TRAINING_SENTENCES, corpora.entities("train"))
    X_test, y_test = corpora.entities("testa")
    names = [[label if label.endswith("-PER") else "O" for label in each] for each in y + y_test]
    return X + X_test, names, PredefinedSplit([-1] * len(X) + [0] * len(X_test))


def scores(model: Any, X: Any, y: Any) -> dict[str, float]:
    predicted = model.predict(X)
    chunks = chunk_scores(y, predicted)
    return {
        "Precision": 100 * chunks.precision,
        "Recall": 100 * chunks.recall,
        "F1": 100 * chunks.f1,
        "Accuracy": 100 * token_accuracy(y, predicted),
        "Pickled MB": len(pickle.dumps(model)) / 2**20,
    }


def compare() -> None:
    X, y, split = person_names()
    models = taggers(Viterbi(allowed="bio"))
    # ETL makes its own windows.
    grid = [
        {"features": ["passthrough" if name == "ETL" else TokenFeatures()], "tagger": [tagger]}
        for name, tagger in models.items()
    ]
    model = with_features(TokenClassifier())
    search = GridSearchCV(model, grid, scoring=scores, cv=split, refit=False, error_score="raise")
    for name in ("naive Bayes", "CRF", "perceptron", "ETL"):  # so that no time is for compiling
        with_features(models[name]).fit(X[:30], y[:30])
    results = search.fit(X, y).cv_results_
    measures = ["Precision", "Recall", "F1", "Accuracy", "Pickled MB"]
    columns = [results[f"mean_test_{measure}"] for measure in measures]
    rows = [*zip(models, *columns, results["mean_fit_time"], strict=True)]
    gold = y[TRAINING_SENTENCES:]
    nothing = [["O"] * len(labels) for labels in gold]
    no_names = [100 * share for share in chunk_scores(gold, nothing)[:3]]
    rows.append(("always O", *no_names, 100 * token_accuracy(gold, nothing), "", ""))
    print_table(["Person names, testa", *measures, "Seconds to fit"], rows)


def trace_curves() -> None:
    X, y, split = person_names()
    features, models = TokenFeatures().fit_transform(X), taggers(Viterbi(allowed="bio"))

    def row(name: str) -> Row:
        _, _, f1 = learning_curve(
            models[name],
            features,
            y,
            train_sizes=CURVE_SIZES,
            cv=split,
            scoring=make_scorer(chunk_f1),
            error_score="raise",
        )
        return [name, *(100 * np.ravel(f1))]

    print_table(["F1 by training sentences", *map(str, CURVE_SIZES)], map(row, LINEAR[:2]))


def cost_of(name: str) -> Row:
    warnings.simplefilter("ignore", ConvergenceWarning)
    X, y = corpora.entities("train")
    tagger = taggers(None)[name]
    model = with_features(tagger.set_params(min_count=type(tagger)().min_count))
    limits = [key for key in model.get_params() if key.endswith("max_iter")]
    model.set_params(**{key: min(model.get_params()[key], MEMORY_STEPS) for key in limits})
    return [name, *measured(lambda: model.fit(X, y))[1][1:]]


def comparison() -> None:
    isolated(compare)


def curves() -> None:
    isolated(trace_curves)


def memory() -> None:
    rows = (isolated(cost_of, name) for name in LINEAR)
    print_table(["All of CoNLL-2002's training set", *COSTS[1:]], rows)


if __name__ == "__main__":
    run_parts(comparison, curves, memory)
