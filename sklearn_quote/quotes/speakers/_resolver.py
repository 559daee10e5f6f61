"""Choosing each quotation's speaker among the names of its article."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import clone

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._readings import Reading
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._clues import Clues, clues_of, table_of
from sklearn_quote.quotes.speakers._rules import sure_rows
from sklearn_quote.quotes.speakers._scene import Choices, Scene
from sklearn_quote.quotes.speakers._sources import NOBODY, Form
from sklearn_quote.solvers import Enumeration
from sklearn_quote.solvers._problems import Problems

# From fewer choices of a name than this, a model does worse than the rules.
MIN_EXAMPLES = 20
UNREACHABLE = -2


class Lesson(NamedTuple):
    """The candidates of some readings, and the place of the right one among each reading's."""

    sizes: Array
    clues: Clues
    answers: Array

    @classmethod
    def of(cls, choices: Choices, clues: Clues, is_right: Array) -> Self:
        """Keep the readings that have a right row."""
        right = np.flatnonzero(is_right)
        samples = owners(choices.offsets)[right]
        start, end = choices.offsets[samples], choices.offsets[samples + 1]
        rows, _ = ranges(start, end)
        return cls(end - start, {name: row[rows] for name, row in clues.items()}, right - start)


@dataclass(frozen=True)
class Resolver:
    """Names the speakers of readings. With no model, it settles the sure cases by rule."""

    model: LinearModel | None = None

    @classmethod
    def learn(cls, words: Words, gold: list[Reading], perceptron: StructuredPerceptron) -> Self:
        """Learn from the readings' speakers, if enough of them have one."""
        return cls.from_lessons(lessons_of(words, gold), perceptron)

    @classmethod
    def from_lessons(cls, lessons: list[Lesson], perceptron: StructuredPerceptron) -> Self:
        """Learn from lessons, which may be in several languages."""
        if sum(np.count_nonzero(lesson.answers) for lesson in lessons) < MIN_EXAMPLES:
            return cls()
        sizes, clues, answers = zip(*lessons, strict=True)
        joined = {name: np.concatenate([part[name] for part in clues]) for name in clues[0]}
        table = table_of(offsets_of(np.concatenate(sizes)), joined)
        learner = clone(perceptron).set_params(solver=Enumeration())
        return cls(learner.fit(table, np.concatenate(answers).tolist()).model_)

    def resolve(self, words: Words, readings: list[Reading]) -> list[str | None]:
        """Give each reading, in text order, its speaker's fullest name or None."""
        if not readings:
            return []
        scene = Scene(words, readings)
        speakers = scene.named_speakers()
        for unsettled in scene.rounds():
            choices = scene.choices(unsettled, speakers)
            chosen = self._choose(choices, clues_of(scene, choices, speakers))
            speakers[choices.reading[chosen]] = choices.bearer[chosen]
        _carry_on(scene, speakers)
        bearers = speakers.tolist()
        texts = {bearer: scene.names.text(bearer) for bearer in set(bearers) - {NOBODY}}
        return list(map(texts.get, bearers))

    def _choose(self, choices: Choices, clues: Clues) -> Array:
        if self.model is None:
            return sure_rows(choices.offsets, clues)
        return self.model.states(Problems.of(Enumeration(), table_of(choices.offsets, clues))) == 0


def lessons_of(words: Words, gold: list[Reading]) -> list[Lesson]:
    """Turn readings with speakers into choices, leaving out those with no right candidate."""
    if not any(reading.speaker for reading in gold):
        return []
    scene = Scene(words, gold)
    truth, speakers, lessons = _bearers_of(scene, gold), scene.named_speakers(), []
    for unsettled in scene.rounds():
        choices = scene.choices(unsettled, speakers)
        clues = clues_of(scene, choices, speakers)
        lessons.append(Lesson.of(choices, clues, choices.bearer == truth[choices.reading]))
        speakers[unsettled] = np.maximum(truth[unsettled], NOBODY)
    return lessons


def _bearers_of(scene: Scene, gold: list[Reading]) -> Array:
    """Find the labelled speakers among the names, with or without a title or two before them."""
    names = scene.names
    places = enumerate(zip(names.article.tolist(), names.bearer.tolist(), strict=True))
    known = {(article, names.text(row).lower()): bearer for row, (article, bearer) in places}

    def bearer_of(article: int, speaker: str | None) -> int:
        if not speaker:
            return NOBODY
        parts = speaker.lower().split()
        keys = ((article, " ".join(parts[skipped:])) for skipped in range(3))
        return next((known[key] for key in keys if key in known), UNREACHABLE)

    speakers = [reading.speaker for reading in gold]
    return np.array(list(map(bearer_of, scene.sources.article.tolist(), speakers)))


def _carry_on(scene: Scene, speakers: Array) -> None:
    """Give a quotation that runs on from the last paragraph the speaker that it had there."""
    words, sources = scene.words, scene.sources
    opening, closing = words.stretch[sources.first[1:]], words.stretch[sources.last[:-1] - 1]
    runs_on = (opening == closing + 1) & np.append(words.continues, False)[closing]
    joints = np.flatnonzero(runs_on).tolist()
    for row in reversed(joints):
        if sources.form[row] == Form.BARE and sources.has_source[row + 1]:
            speakers[row] = speakers[row + 1]
    for row in joints:
        if sources.form[row + 1] == Form.BARE:
            speakers[row + 1] = speakers[row]
