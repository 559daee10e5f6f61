"""The proposer's fitted models, and the probabilities that they give."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit

from sklearn_quote._core.samples import Array, owners
from sklearn_quote._core.table import Table
from sklearn_quote.linear._adaptation import Task
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._flags import following, next_flagged, previous
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._phrases import PhraseKind, phrases_of
from sklearn_quote.quotes._word_columns import word_column
from sklearn_quote.quotes._words import RangeCounter, Words
from sklearn_quote.solvers._kernels import OFF
from sklearn_quote.solvers._problems import Problems

NAMES = (
    "cue", "left_end", "left_start", "right_start", "right_end",
    "source", "source_extent", "cue_extent",
)  # fmt: skip


@dataclass(frozen=True)
class PointerModels:
    """A model for each of NAMES. Scores divided by a model's scale are log odds."""

    models: dict[str, LinearModel]
    cue_lemmas: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.models.keys() != set(NAMES):
            raise ValueError(f"the proposer needs the models {', '.join(NAMES)}")

    def log_odds(self, name: str, table: Table) -> Array:
        model = self.models[name]
        return model.scores(table)[:, 0] / model.scale

    def log_probabilities(self, name: str, table: Table) -> Array:
        """Share out each question's probability among its options."""
        scores, offsets = self.log_odds(name, table), table.offsets
        if len(scores) == 0:
            return scores
        return scores - np.logaddexp.reduceat(scores, offsets[:-1])[owners(offsets)]

    def log_likelihood(self, name: str, task: Task) -> float:
        """Sum the weighted log probabilities of a task's right answers."""
        table, weights = task.table, task.weights[owners(task.table.offsets)]
        is_right = Problems.of(task.solver, table).gold(task.y, self.models[name].classes) != OFF
        if name == "cue":  # each word is a cue or not, whatever the others are
            return float(
                weights @ log_expit(np.where(is_right, 1, -1) * self.log_odds(name, table))
            )
        return float(weights[is_right] @ self.log_probabilities(name, table)[is_right])


def possible_cues(words: Words, cue_lemmas: tuple[str, ...]) -> Array:
    """List the words that are worth scoring as cues. That is about one in six."""
    is_possible = words.has_tag("VERB") | words.lemma.test(set(cue_lemmas).__contains__)
    # A rare verb is easily mistaken for a noun, but is still a cue just after a closing mark.
    follows_marks = previous(words.is_quoted) & (words.articles.start < np.arange(len(words)))
    is_possible |= follows_marks & words.is_lower & ~_are_common(words)
    if not words.has_tagger or words.added is not None:
        is_possible[:] = True
    # Where marks are paired wrongly, a cue seems to be quoted.
    is_possible = (is_possible & ~words.is_quoted) | words.is_speech_verb
    is_possible &= ~following(_open_titles(words))
    return np.flatnonzero(is_possible & ~layout_of(words).is_dateline)


def _open_titles(words: Words) -> Array:
    """Flag the first word of the title of a work, as in "wrote “The Long Winter” in 1940".

    It is quoted in title case, after no comma or colon, and is not the subject of a clause.
    """
    layout, phrases, rows = layout_of(words), phrases_of(words), np.arange(len(words))
    verb, conjunction = (
        next_flagged(phrases.are(kind) & ~words.is_quoted, rows)
        for kind in (PhraseKind.FINITE, PhraseKind.COORDINATOR)
    )
    is_title = word_column(words, "title_case").test("1".__eq__)
    # In a headline that is all in title case, any quotation is too.
    in_lower_case = RangeCounter(words.is_long_lower)
    is_title &= in_lower_case.within(layout.sentences.start, layout.sentences.end) > 0
    is_subject = verb < np.minimum(conjunction, layout.sentences.end)
    return is_title & layout.before.test("“".__eq__) & ~is_subject


def _are_common(words: Words) -> Array:
    return words.lower.test(set(words.language.common_words).__contains__)
