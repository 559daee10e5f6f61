"""Choosing each quotation's speaker among the names of its article."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import clone

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._context import SpeakerCandidates, SpeakerContext
from sklearn_quote.quotes.speakers._features import Features, candidate_features, feature_table
from sklearn_quote.quotes.speakers._rules import select_by_rules
from sklearn_quote.quotes.speakers._sources import NOBODY, Form
from sklearn_quote.solvers import Enumeration
from sklearn_quote.solvers._problems import Problems

# With fewer examples whose answer is a name, a model does worse than the rules.
MIN_EXAMPLES = 20
# The entity of a labelled speaker that matches no name found in the article.
NOT_IN_ARTICLE = -2


class TrainingExamples(NamedTuple):
    """Examples for the resolver's model, one for each attribution.

    `sizes` is each example's number of candidates, `features` has a row for each candidate, and
    `answers` is the position of the right candidate within its example.
    """

    sizes: Array
    features: Features
    answers: Array

    @classmethod
    def of(cls, candidates: SpeakerCandidates, features: Features, is_right: Array) -> Self:
        """Make an example of each attribution that has a right candidate."""
        right = np.flatnonzero(is_right)
        samples = owners(candidates.offsets)[right]
        start, end = candidates.offsets[samples], candidates.offsets[samples + 1]
        rows, _ = ranges(start, end)
        kept = {name: values[rows] for name, values in features.items()}
        return cls(sizes=end - start, features=kept, answers=right - start)


@dataclass(frozen=True)
class Resolver:
    """Finds the speaker of each attribution. With no model, rules resolve only the clear cases."""

    model: LinearModel | None = None

    @classmethod
    def learn(cls, words: Words, gold: list[Attribution], perceptron: StructuredPerceptron) -> Self:
        """Learn from the labelled speakers, if enough attributions have one."""
        return cls.from_examples(training_examples(words, gold), perceptron)

    @classmethod
    def from_examples(
        cls, examples: list[TrainingExamples], perceptron: StructuredPerceptron
    ) -> Self:
        """Learn from sets of examples, which may be in several languages."""
        if sum(np.count_nonzero(part.answers) for part in examples) < MIN_EXAMPLES:
            return cls()
        sizes, features, answers = zip(*examples, strict=True)
        joined = {name: np.concatenate([part[name] for part in features]) for name in features[0]}
        table = feature_table(offsets_of(np.concatenate(sizes)), joined)
        learner = clone(perceptron).set_params(solver=Enumeration())
        return cls(learner.fit(table, np.concatenate(answers).tolist()).model_)

    def resolve(self, words: Words, attributions: list[Attribution]) -> list[str | None]:
        """Return each speaker's fullest name, or None. The attributions must be in text order."""
        if not attributions:
            return []
        context = SpeakerContext(words, attributions)
        speakers = context.named_speakers()
        for unresolved in context.passes():
            candidates = context.candidates(unresolved, speakers)
            chosen = self._choose(candidates, candidate_features(context, candidates, speakers))
            speakers[candidates.attribution[chosen]] = candidates.entity[chosen]
        _share_speaker_across_paragraphs(context, speakers)
        entities = speakers.tolist()
        texts = {entity: context.names.text(entity) for entity in set(entities) - {NOBODY}}
        return list(map(texts.get, entities))

    def _choose(self, candidates: SpeakerCandidates, features: Features) -> Array:
        if self.model is None:
            return select_by_rules(candidates.offsets, features)
        table = feature_table(candidates.offsets, features)
        return self.model.states(Problems.of(Enumeration(), table)) == 0


def training_examples(words: Words, gold: list[Attribution]) -> list[TrainingExamples]:
    """Make examples from labelled attributions, leaving out those with no right candidate."""
    if not any(attribution.speaker for attribution in gold):
        return []
    context = SpeakerContext(words, gold)
    gold_entities = _gold_entities(context, gold)
    speakers = context.named_speakers()
    examples = []
    for unresolved in context.passes():
        candidates = context.candidates(unresolved, speakers)
        features = candidate_features(context, candidates, speakers)
        is_right = candidates.entity == gold_entities[candidates.attribution]
        examples.append(TrainingExamples.of(candidates, features, is_right))
        speakers[unresolved] = np.maximum(gold_entities[unresolved], NOBODY)
    return examples


def _gold_entities(context: SpeakerContext, gold: list[Attribution]) -> Array:
    """Find the entity of each labelled speaker, whose name may start with one or two titles."""
    names = context.names
    mentions = enumerate(zip(names.article.tolist(), names.entity.tolist(), strict=True))
    entity_by_name = {
        (article, names.text(row).lower()): entity for row, (article, entity) in mentions
    }

    def entity_of(article: int, speaker: str | None) -> int:
        if not speaker:
            return NOBODY
        parts = speaker.lower().split()
        keys = ((article, " ".join(parts[skipped:])) for skipped in range(3))
        return next((entity_by_name[key] for key in keys if key in entity_by_name), NOT_IN_ARTICLE)

    speakers = [attribution.speaker for attribution in gold]
    return np.array(list(map(entity_of, context.sources.article.tolist(), speakers)))


def _share_speaker_across_paragraphs(context: SpeakerContext, speakers: Array) -> None:
    """Copy the speaker to the parts of a multi-paragraph quotation that have no cue or source."""
    words, sources = context.words, context.sources
    last_stretch = words.stretch[sources.last[:-1] - 1]
    next_stretch = words.stretch[sources.first[1:]]
    continues = (next_stretch == last_stretch + 1) & np.append(words.continues, False)[last_stretch]
    continued_rows = np.flatnonzero(continues).tolist()
    for row in reversed(continued_rows):
        if sources.form[row] == Form.CONTENT_ONLY and sources.has_source[row + 1]:
            speakers[row] = speakers[row + 1]
    for row in continued_rows:
        if sources.form[row + 1] == Form.CONTENT_ONLY:
            speakers[row + 1] = speakers[row]
