"""The stage that names each quotation's speaker."""

from dataclasses import replace
from typing import Any, Self

from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.quotation import Quotation
from sklearn_quote._core.samples import Array, as_samples, check_same_length, ragged
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.metrics import token_accuracy
from sklearn_quote.quotes._attributions import Attribution, word_attributions
from sklearn_quote.quotes._pretrained import bundled_speaker_model
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._model import SpeakerModel
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._speaker_training import learn_speakers
from sklearn_quote.quotes.stages._stage import Stage, check_pairs
from sklearn_quote.solvers import Enumeration


class SpeakerResolver(Stage):
    """Give each quotation the fullest name that its article has for its source, or None.

    Rules find the names of the article, and a perceptron corrects their bounds. A clear name in the
    source is the speaker. For any other source, or a missing one, another perceptron chooses among
    the names. A logistic regression estimates how likely each is right.

    A sample of X is a pair of an article and its list of `Quotation`, and a sample of y lists
    their speakers.

    Parameters
    ----------
    learner : StructuredPerceptron, default=None
        "auto" means a margin of 400 for choosing speakers.
    min_speakers : int, default=100
        With fewer labelled speakers than this, `fit` adapts the language's bundled model. A
        language that has none is left to rules.
    min_confidence : float, default=0.25
        Give no name rather than one whose `speaker_confidence` is lower.
    random_state : int, RandomState or None, default=0

    Examples
    --------
    >>> from sklearn_quote import Quotation, load_extractor
    >>> article = "Mayor Ann Lee left early. She said it was late."
    >>> quotation = Quotation(content=[(35, 46)], cue=[(30, 34)], source=[(26, 29)])
    >>> load_extractor("en").stages_["speaker_resolver"].predict([(article, [quotation])])[0]
    ['Ann Lee']
    """

    model_: SpeakerModel

    def __init__(
        self,
        learner: StructuredPerceptron | None = None,
        *,
        min_speakers: int = 100,
        min_confidence: float = 0.25,
        random_state: Any = 0,
    ) -> None:
        self.learner = learner
        self.min_speakers = min_speakers
        self.min_confidence = min_confidence
        self.random_state = random_state

    def predict(self, X: Any) -> Array:
        """Return, for each article, the list of its quotations' speakers."""
        check_number(self, "min_confidence", 0, 1)
        (articles, quotations), found = check_pairs(X), list[list[str | None]]()
        for words in self._batches(articles):
            own = quotations[len(found) : len(found) + len(words.texts)]
            named = self._named_quotations(words, own)
            found += [[self._if_likely(each).speaker for each in article] for article in named]
        return ragged(found)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of quotations whose speaker is exactly right, or is rightly None."""
        gold, predicted = (
            [[name or "" for name in as_samples(each, "an article's y")] for each in names]
            for names in (as_samples(y, "y"), self.predict(X))
        )
        return token_accuracy(gold, predicted, sample_weight)

    def _fit(self, X: Any, y: Any, sample_weight: Any, earlier: Self | None) -> Self:
        articles, quotations = check_pairs(X)
        corpus, _ = self._corpus(articles, _with_speakers(quotations, y), sample_weight, earlier)
        self._learn(corpus, earlier)
        return self

    def _learn(self, corpus: Corpus, earlier: Self | None) -> None:
        check_number(self, "min_speakers", 0, whole=True)
        check_number(self, "min_confidence", 0, 1)
        perceptron = self._new_perceptron(Enumeration(), self._seed())
        start = earlier.model_ if earlier else bundled_speaker_model(corpus.words.language.code)
        has_enough = sum(bool(each.speaker) for each in corpus.gold) >= self.min_speakers
        may_start_anew = has_enough and (earlier is None or start.chooser is None)
        self.model_ = learn_speakers(corpus, perceptron, start, may_start_anew)
        self.preprocessor_ = corpus.preprocessor

    def _resolve(self, words: Words, attributions: list[Attribution]) -> list[Attribution]:
        """Fill in the speakers of attributions that are in the order of the text."""
        check_number(self, "min_confidence", 0, 1)
        return list(map(self._if_likely, self._name(words, attributions)))

    def _name(self, words: Words, attributions: list[Attribution]) -> list[Attribution]:
        return self.model_.resolve(words, attributions)

    def _if_likely(self, named: Attribution) -> Attribution:
        if named.speaker_confidence is not None and named.speaker_confidence < self.min_confidence:
            return named._replace(speaker=None, speaker_confidence=None)
        return named

    def _named_quotations(
        self, words: Words, quotations: list[list[Quotation]]
    ) -> list[list[Attribution]]:
        """Name quotations that may be in any order, or have no words."""
        pairs = sorted(word_attributions(words, quotations), key=lambda pair: pair[1].content)
        keys = ((words.articles.of[a.content[0][0]], id(quotation)) for quotation, a in pairs)
        found = dict(zip(keys, self._name(words, [each for _, each in pairs]), strict=True))
        unnamed = Attribution(content=())
        return [[found.get((n, id(q)), unnamed) for q in own] for n, own in enumerate(quotations)]


def _with_speakers(quotations: list[list[Quotation]], y: Any) -> list[list[Quotation]]:
    y, labelled = as_samples(y, "y"), []
    check_same_length(quotations, y)
    for number, (own, given) in enumerate(zip(quotations, y, strict=True)):
        names = as_samples(given, f"sample {number}: its y")
        if len(names) != len(own) or not all(isinstance(name, str | None) for name in names):
            raise ValueError(
                f"sample {number}: its y must have a name or None for each of {len(own)} quotations"
            )
        labelled.append([replace(q, speaker=name) for q, name in zip(own, names, strict=True)])
    return labelled
