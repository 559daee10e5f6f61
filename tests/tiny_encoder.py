"""A small encoder with random weights, which is written to a temporary folder on import."""

import atexit
import shutil
import string
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from sklearn_quote import EncoderProposer, EncoderQuoteExtractor
from sklearn_quote.quotes.encoder._files import DEFAULT_ENCODER, encoder_folder
from tests.articles import CHOICES, NARRATION

HAS_EXTRA = all(map(find_spec, ("torch", "transformers")))
NO_EXTRA = 'needs pip install ".[encoder]"'
needs_extra = pytest.mark.skipif(not HAS_EXTRA, reason=NO_EXTRA)
FOLDER = tempfile.mkdtemp(prefix="tiny-encoder-")
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)


def skip_without_the_real_encoder():
    if not HAS_EXTRA:
        pytest.skip(NO_EXTRA)
    try:
        encoder_folder(DEFAULT_ENCODER)
    except OSError as error:
        pytest.skip(str(error))


def proposer(**settings):
    quick = {"max_iter": 5, "batch_size": 2, "learning_rate": 0.002, "rank": 2}
    return EncoderProposer(FOLDER, **quick | settings)


def extractor(**settings):
    return EncoderQuoteExtractor(proposer=proposer(), **settings)


def interrupt_after(n_steps, monkeypatch):
    """Make training save each step, and stop as on Ctrl-C after some."""
    from sklearn_quote.quotes.encoder.network import _checkpoint

    save = _checkpoint.Checkpoint.save

    def save_and_stop(self, n_done, total):
        save(self, n_done, total)
        if n_done == n_steps:
            raise KeyboardInterrupt

    monkeypatch.setattr(_checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(_checkpoint.Checkpoint, "save", save_and_stop)


def write(folder, seed=0):
    """Write an encoder that is built as XLM-RoBERTa is, and knows the invented articles' words."""
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import XLMRobertaConfig, XLMRobertaModel

    phrases = [*NARRATION, *(phrase for options in CHOICES.values() for phrase in options)]
    words = sorted({f"▁{word.strip('.')}" for phrase in phrases for word in phrase.split()})
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, *"“”.,:", *words]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.add_special_tokens(pieces[:4])
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    sizes = {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 514}
    config = XLMRobertaConfig(
        vocab_size=len(pieces), num_hidden_layers=2, num_attention_heads=2, **sizes
    )
    torch.manual_seed(seed)
    model = XLMRobertaModel(config, add_pooling_layer=False)
    model.embeddings.word_embeddings.weight.data *= 10  # so that a word counts more than its place
    model.save_pretrained(folder)
    tokenizer.save(str(Path(folder) / "tokenizer.json"))


if HAS_EXTRA:
    write(FOLDER)
