"""What the pointers learn from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, owners, ragged, split
from sklearn_quote._core.table import Column, Table
from sklearn_quote.linear._adaptation import Task
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._cue_features import gold_anchors
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages.pointers import _questions as ask
from sklearn_quote.quotes.stages.pointers._models import possible_cues
from sklearn_quote.quotes.stages.pointers._options import NO_WORD
from sklearn_quote.solvers import Enumeration, IntervalScheduling

# A word that is not a verb can be a cue if it was one in this share of its uses.
MIN_CUE_SHARE = 0.002
AUXILIARY = "auxiliary"


class Samples(NamedTuple):
    """All the samples of one model, and a word of each one's article."""

    task: Task
    place: Array


class PointerTrainingSet:
    """The tables and answers of all the models, built once for all folds."""

    def __init__(self, corpus: Corpus, known_cue_lemmas: tuple[str, ...] = ()) -> None:
        words, self._corpus = corpus.words, corpus
        anchors = gold_anchors(words, corpus.gold)
        self.anchors = anchors[anchors >= 0]
        self._gold = [each for each, at in zip(corpus.gold, anchors, strict=True) if at >= 0]
        own = self.anchors[~corpus.are_auxiliary(self.anchors)]
        self.cue_lemmas = tuple(sorted({*known_cue_lemmas, *_cue_lemmas(words, own)}))
        self._samples = {"cue": self._cue_samples(), **self._content_samples()}
        self._samples |= self._source_and_extent_samples()

    def tasks(self, is_used: Array) -> dict[str, Task]:
        """Take each model's samples from the words that `is_used` flags."""
        return {
            name: task.take(np.flatnonzero(is_used[place]))
            for name, (task, place) in self._samples.items()
        }

    def _cue_samples(self) -> Samples:
        words = self._corpus.words
        table, cues = ask.cue_questions(words, possible_cues(words, self.cue_lemmas))
        y = ragged(map(np.flatnonzero, split(np.isin(cues, self.anchors), table.offsets)))
        return self._weighed(IntervalScheduling(), table, y, cues[table.offsets[:-1]])

    def _content_samples(self) -> dict[str, Samples]:
        words, cue = self._corpus.words, self.anchors
        pairs = list(zip(self._gold, cue.tolist(), strict=True))
        start, end = _rows([_left_piece(*pair) for pair in pairs], 2)
        has_left, state = start < end, ask.state_after_left(words, start, end)
        steps = (_right_steps(*pair, each) for pair, each in zip(pairs, state, strict=True))
        own_cue, last, state, first, final = _rows([row for rows in steps for row in rows], 5)
        has_piece = first != NO_WORD
        left_starts = ask.left_start_questions(words, cue[has_left], end[has_left] - 1)
        right_starts = ask.right_start_questions(words, own_cue, last, state)
        right_ends = ask.right_end_questions(
            words, *(a[has_piece] for a in (own_cue, first, state))
        )
        return {
            "left_end": self._pointing(ask.left_end_questions(words, cue), cue, end - 1),
            "left_start": self._pointing(left_starts, cue[has_left], start[has_left]),
            "right_start": self._pointing(right_starts, own_cue, first),
            "right_end": self._pointing(right_ends, own_cue[has_piece], final[has_piece]),
        }

    def _source_and_extent_samples(self) -> dict[str, Samples]:
        words, cue = self._corpus.words, self.anchors
        source = _rows([(each.source or [(NO_WORD, 0)])[0] for each in self._gold], 2).T
        questions = ask.source_questions(words, cue)
        heads = _first_option_within(questions, *source.T)
        samples = {"source": self._pointing(questions, cue, heads)}
        cue_spans = [
            next(span for span in each.cue if span[0] <= at < span[1])
            for each, at in zip(self._gold, cue.tolist(), strict=True)
        ]
        for name, head, spans in (
            ("source_extent", heads, source),
            ("cue_extent", cue, _rows(cue_spans, 2).T),
        ):
            has_head = head >= 0
            questions = ask.extent_questions(words, name, cue[has_head], head[has_head])
            answers = (spans[has_head] - [0, 1]).ravel()
            samples[name] = self._pointing(questions, cue[has_head].repeat(2), answers)
        return samples

    def _pointing(self, questions: ask.Questions, cue: Array, answers: Array) -> Samples:
        """Keep the questions that have their answer among several options."""
        table, question = questions.table, owners(questions.table.offsets)
        is_right = questions.word == answers[question]
        rows = np.flatnonzero(is_right & (np.diff(table.offsets) > 1)[question])
        kept = question[rows]
        return self._weighed(Enumeration(), table.take(kept), rows - table.offsets[kept], cue[kept])

    def _weighed(
        self, solver: Enumeration | IntervalScheduling, table: Table, y: Array, place: Array
    ) -> Samples:
        table = _with_own_copies(table, self._corpus.are_auxiliary(place))
        return Samples(Task(solver, table, y, self._corpus.weights_at(place)), place)


def _with_own_copies(table: Table, is_auxiliary: Array) -> Table:
    """Give auxiliary samples a second copy of each feature, whose weight is theirs alone.

    The copies take up where the conventions differ, and the shared weights where they agree
    (Daumé's "frustratingly easy" domain adaptation).
    """
    if not is_auxiliary.any():
        return table
    is_own = ~is_auxiliary[owners(table.offsets)]
    absent = {
        (AUXILIARY, *each): is_own | table.absent.get(each, False) for each in table.templates
    }
    return table.extend({AUXILIARY: Column.clipped(~is_own)}, absent, absent)


def _cue_lemmas(words: Words, anchors: Array) -> list[str]:
    """List the lemmas of the cues that would not be tried as verbs, such as "according"."""
    others = anchors[~(words.has_tag("VERB") | words.is_speech_verb)[anchors]]
    uses = np.bincount(words.lemma.codes)
    as_cue = np.bincount(words.lemma.codes[others], minlength=len(uses))
    return words.lemma.vocabulary.strings[np.flatnonzero(as_cue > MIN_CUE_SHARE * uses)].tolist()


def _rows(rows: list, width: int) -> Array:
    """Turn tuples of integers into an array for each of their places."""
    return np.array(rows, dtype=np.int64).reshape(-1, width).T


def _left_piece(gold: Attribution, cue: int) -> tuple[int, int]:
    return max((piece for piece in gold.content if piece[1] <= cue), default=(0, 0))


def _right_steps(gold: Attribution, cue: int, state: int) -> Iterator[tuple[int, ...]]:
    """Yield the cue, the last word so far, the state, and the next piece's first and last word."""
    last = cue
    for start, end in gold.content:
        if start > cue:
            yield cue, last, state, start, end - 1
            last, state = end - 1, ask.State.RIGHT
    yield cue, last, state, NO_WORD, NO_WORD


def _first_option_within(questions: ask.Questions, start: Array, end: Array) -> Array:
    """Find each question's first option in a span, or else a number that is no option."""
    question, word = owners(questions.table.offsets), questions.word
    rows = np.flatnonzero((start[question] <= word) & (word < end[question]))
    found = np.full(len(start), NO_WORD - 1)
    answered, first = np.unique(question[rows], return_index=True)
    found[answered] = word[rows[first]]
    return found
