"""Part-of-speech tags for raw text, from the package's own perceptron."""

from dataclasses import dataclass
from typing import Self

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote.features._token_features import TokenFeatures
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.solvers import Viterbi
from sklearn_quote.solvers._problems import Problems

MAX_FEATURES = 60_000


@dataclass(frozen=True)
class PartOfSpeechTagger:
    """A tagger trained on a treebank. Tags are universal ones, with any subtype after a colon."""

    model: LinearModel

    def __post_init__(self) -> None:
        if not all(isinstance(tag, str) for tag in self.model.classes):
            raise ValueError("part-of-speech tags must be text")

    @classmethod
    def learn(cls, sentences: list[list[str]], tags: list[list[str]]) -> Self:
        plain = Table.of(sentences)
        tagger = StructuredPerceptron().fit(_features(plain.column("word"), plain.offsets), tags)
        return cls(tagger.model_.compact(MAX_FEATURES))

    def tag(self, tokens: Column, sentences: Array) -> Column:
        states = self.model.states(Problems.of(Viterbi(), _features(tokens, sentences)))
        return Column(states, Vocabulary(self.model.classes.tolist()))


def _features(tokens: Column, sentences: Array) -> Table:
    return TokenFeatures(affixes=4).transform(Table.from_columns(sentences, {"word": tokens}))
