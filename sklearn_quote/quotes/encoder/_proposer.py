"""The stage that proposes candidate quotations with a pretrained encoder."""

import warnings
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from sklearn_quote._core.parameters import check_choice, check_number
from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._decoding import Decoder
from sklearn_quote.quotes.encoder._files import DEFAULT_ENCODER, Encoder, checksums, encoder_folder
from sklearn_quote.quotes.encoder._inputs import Inputs
from sklearn_quote.quotes.encoder._weights import MAX_RANK, EncoderWeights
from sklearn_quote.quotes.stages._candidates import Candidates, Proposals
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._proposer import Proposer
from sklearn_quote.text import Language, any_language

if TYPE_CHECKING:
    from sklearn_quote.quotes.encoder.network._prediction import Predictor

N_LAYERS, RANK = 10, 16
PRECISIONS = ("auto", "int8", "float32")
# Fewer held-out quotations than this would teach a selector less than the training articles do.
MIN_HELD_OUT = 40
# Adapting takes smaller steps, so that a few articles do not undo what was learned.
ADAPTATION_RATE_SHARE = 0.2


class EncoderProposer(Proposer):
    """Propose candidate quotations with small adapters on a frozen, pretrained encoder.

    One head scores each word as a cue, or as the start of a quotation that has none. For each
    likely word, pointers give the content before it, the content after it, and the source. Each
    passage in quotation marks is a candidate too. It needs the extra ``encoder``.

    A sample of X is an article, as a string, and a sample of y is a list of `Quotation`.

    Parameters
    ----------
    encoder : str or path, default=None
        A name on the Hugging Face hub, or a folder with ``config.json``, ``tokenizer.json`` and
        ``model.safetensors``, of a BERT or RoBERTa model. None means
        "FacebookAI/xlm-roberta-base", or the encoder that a fitted model was trained on.
    n_layers : int, default=10
        Use at most this many of the encoder's layers, from the lowest.
    rank : int, default=16
        The rank of the adapters.
    max_iter : int, default=3
        The passes over the articles.
    learning_rate : float, default=0.0006
        The adapters' highest rate. The heads' is three times that, and `partial_fit` takes a fifth.
    validation_fraction : float, default=0.1
        In an extractor, this share of the articles is held out, and the selector learns from
        their candidates. None is held out if that would give fewer than 40 quotations.
    min_probability : float, default=0.01
        Keep the candidates that are at least this likely.
    batch_size : int, default=8
        The most windows of text that the encoder reads at once, in training and in prediction.
    device : str, default="cpu"
        A device of torch's, such as "cuda".
    precision : {"auto", "int8", "float32"}, default="auto"
        How the encoder multiplies when it predicts. "auto" means "int8" on a CPU with AVX2.
    checkpoint : str or path, default=None
        A folder where training is saved each minute. The same `fit` goes on from there.
    random_state : int, RandomState or None, default=0
    verbose : bool, default=False
        Show a progress bar on standard error.
    """

    _defaults: ClassVar = {}
    weights_: EncoderWeights

    def __init__(
        self,
        encoder: Encoder | None = None,
        *,
        n_layers: int = N_LAYERS,
        rank: int = RANK,
        max_iter: int = 3,
        learning_rate: float = 6e-4,
        validation_fraction: float = 0.1,
        min_probability: float = 0.01,
        batch_size: int = 8,
        device: str = "cpu",
        precision: str = "auto",
        checkpoint: str | PathLike[str] | None = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.encoder = encoder
        self.n_layers = n_layers
        self.rank = rank
        self.max_iter = max_iter
        self.learning_rate = learning_rate
        self.validation_fraction = validation_fraction
        self.min_probability = min_probability
        self.batch_size = batch_size
        self.device = device
        self.precision = precision
        self.checkpoint = checkpoint
        self.random_state = random_state
        self.verbose = verbose

    def _check_parameters(self) -> None:
        for name in ("n_layers", "max_iter", "batch_size"):
            check_number(self, name, 1, whole=True)
        check_number(self, "rank", 1, MAX_RANK, whole=True)
        check_number(self, "learning_rate", 1e-12, 1)
        check_number(self, "validation_fraction", 0, 0.9)
        check_number(self, "min_probability", 1e-9, 1)
        check_choice(self, "precision", PRECISIONS)

    def _language_of(self, articles: list[str]) -> Language:
        return any_language()

    def _learn(self, corpus: Corpus, earlier: Self | None, for_selector: bool = True) -> Proposals:
        self._check_parameters()
        seed, start = self._seed(), self._weights_of(earlier) if earlier else self._no_weights()
        folder = self._folder(start)

        from sklearn_quote.quotes.encoder.network._training import Schedule, train

        is_held = self._held_out(corpus, seed) if for_selector else None
        is_used = np.ones(len(corpus.words), dtype=bool) if is_held is None else ~is_held
        rate = self.learning_rate * (ADAPTATION_RATE_SHARE if earlier else 1)
        schedule = Schedule(int(self.max_iter), int(self.batch_size), float(rate), seed)
        arrays = train(
            folder, start, corpus, is_used, schedule, self.device, self.checkpoint, self.verbose
        )
        self.weights_, self.preprocessor_ = replace(start, arrays=arrays), corpus.preprocessor
        if not for_selector:
            return Proposals(Candidates.from_marks(corpus.words))
        if is_held is None:
            # A selector that is adapted on articles which the encoder has seen must change little.
            return Proposals(self._propose(corpus.words), moves_all_weights=False)
        return Proposals(self._propose(corpus.words, is_held))

    def _no_weights(self) -> EncoderWeights:
        """Describe a new model, which has no arrays yet."""
        encoder = DEFAULT_ENCODER if self.encoder is None else self.encoder
        found = checksums(encoder_folder(encoder))
        return EncoderWeights(fspath(encoder), found, int(self.n_layers), int(self.rank), {})

    def _weights_of(self, earlier: Self) -> EncoderWeights:
        for name, default in (("n_layers", N_LAYERS), ("rank", RANK)):
            if getattr(self, name) not in (default, getattr(earlier.weights_, name)):
                warnings.warn(f"{name} is ignored: an adapted model keeps its own", stacklevel=2)
        return earlier.weights_

    def _held_out(self, corpus: Corpus, seed: int) -> Array | None:
        """Flag the words of the articles that are kept for the selector, if there are enough."""
        from sklearn.model_selection import train_test_split  # slow to import; only fit needs it

        articles, numbers = corpus.words.articles.of, np.arange(len(corpus.weights))
        if not 0 < self.validation_fraction * len(numbers) <= len(numbers) - 1:
            return None
        _, held = train_test_split(numbers, test_size=self.validation_fraction, random_state=seed)
        is_held = np.isin(articles, held)
        n_held = np.count_nonzero(is_held[[each.content[0][0] for each in corpus.gold]])
        return is_held if MIN_HELD_OUT <= n_held < len(corpus.gold) else None

    def _propose(self, words: Words, is_read: Array | None = None) -> Candidates:
        self._check_parameters()
        from_marks = Candidates.from_marks(words)
        if len(words) == 0:
            return from_marks
        predictor = self._predictor()
        inputs = Inputs(words, predictor.tokenizer)
        windows = inputs.windows()
        if is_read is not None:
            windows = [window for window in windows if is_read[window.start]]
            from_marks = from_marks[is_read[from_marks.start]]
        pointers = predictor.pointers(windows, list(map(inputs.take, windows)), self.batch_size)
        found = Decoder(words, self.min_probability).candidates(zip(windows, pointers, strict=True))
        return Candidates.joined([from_marks, found])

    def _folder(self, weights: EncoderWeights) -> Path:
        """Find the encoder that some weights belong to, and download it if need be."""
        encoder = weights.encoder if self.encoder is None else self.encoder
        return encoder_folder(encoder, weights.checksums)

    def _predictor(self) -> "Predictor":
        weights, folder = self.weights_, self._folder(self.weights_)

        from sklearn_quote.quotes.encoder.network._prediction import Setup, predictor_for

        return predictor_for(Setup(folder, weights.n_layers, weights, self.device, self.precision))
