"""Training the adapters and the heads."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from os import PathLike
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from sklearn_quote._core.progress import progress
from sklearn_quote._core.samples import Array
from sklearn_quote.quotes.encoder._inputs import Inputs, WindowInput
from sklearn_quote.quotes.encoder._targets import (
    IGNORED,
    NONE,
    Anchor,
    Span,
    Targets,
    WindowTargets,
)
from sklearn_quote.quotes.encoder._weights import EncoderWeights
from sklearn_quote.quotes.encoder._windows import Window
from sklearn_quote.quotes.encoder.network._adapters import replace_layers
from sklearn_quote.quotes.encoder.network._checkpoint import Checkpoint
from sklearn_quote.quotes.encoder.network._heads import IMPOSSIBLE, Heads
from sklearn_quote.quotes.encoder.network._loading import (
    checked_device,
    load_encoder,
    load_tokenizer,
)
from sklearn_quote.quotes.encoder.network._network import Network, encode
from sklearn_quote.quotes.stages._corpus import Corpus

# Each epoch cuts the articles anew, so that a sentence is seen beside other neighbours.
WINDOW_SIZES = (64, 128, 96)
# The share of the windows with no quotation that an epoch reads. Most are easy.
EMPTY_SHARE = 0.45
# Batches are made of windows of like length, out of this many batches' worth.
POOL = 30
HEAD_RATE_FACTOR, WARM_UP_SHARE, ROLE_WEIGHT = 3, 0.06, 0.03


@dataclass(frozen=True)
class Schedule:
    """The settings of one training run."""

    epochs: int
    batch_size: int
    learning_rate: float
    seed: int


def train(
    folder: Path,
    start: EncoderWeights,
    corpus: Corpus,
    is_used: Array,
    schedule: Schedule,
    device: str,
    checkpoint: str | PathLike[str] | None,
    verbose: bool,
) -> dict[str, Array]:
    """Learn from the flagged words, going on from the arrays of `start` if it has any."""
    place = checked_device(device)
    trainer = Trainer(
        Inputs(corpus.words, load_tokenizer(folder)), Targets(corpus), is_used, schedule
    )
    with torch.random.fork_rng(devices=[place] if place.type == "cuda" else []):
        torch.manual_seed(schedule.seed)
        network = Network(load_encoder(folder, start.n_layers), start.rank)
        if start.arrays:
            network.set_weights(start.arrays)
        trainer.train(network.to(place), start.checksums, checkpoint, verbose)
    return network.weights()


class Trainer:
    """The batches and each step's dropout follow from the seed, so that a run can resume."""

    def __init__(
        self, inputs: Inputs, targets: Targets, is_used: Array, schedule: Schedule
    ) -> None:
        self._inputs, self._targets, self._schedule = inputs, targets, schedule
        self._batches = list(self._all_batches(is_used))

    def train(
        self,
        network: Network,
        checksums: dict[str, str],
        folder: str | PathLike[str] | None,
        verbose: bool,
    ) -> None:
        device, learned = network.encoder.device, network.learned()
        groups = [
            {"params": [each for name, each in learned.items() if name.startswith(part)]}
            for part in ("adapter", "heads")
        ]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01)
        fingerprint = self._fingerprint(network, checksums)
        checkpoint = Checkpoint(folder, fingerprint, learned, optimizer, verbose)
        n_done = checkpoint.resume()
        in_half = _has_fast_bfloat16(device)
        if in_half:  # or autocast would convert the frozen weights at each step
            replace_layers(network.encoder, nn.Linear, nn.Linear.bfloat16)
            # On a CPU, the fused attention is three times slower in half precision.
            network.encoder.set_attn_implementation("eager" if device.type == "cpu" else "sdpa")
        network.heads.train()
        for step in progress(range(n_done, len(self._batches)), "Training the encoder", verbose):
            torch.manual_seed(self._schedule.seed + step)
            rate = self._rate(step)
            for group, factor in zip(optimizer.param_groups, (1, HEAD_RATE_FACTOR), strict=True):
                group["lr"] = rate * factor
            optimizer.zero_grad()
            self._batch_loss(network, self._batches[step], in_half).backward()
            nn.utils.clip_grad_norm_(learned.values(), 1.0)
            optimizer.step()
            checkpoint.save(step + 1, len(self._batches))

    def _all_batches(self, is_used: Array) -> Iterator[list[Window]]:
        random, size = np.random.default_rng(self._schedule.seed), self._schedule.batch_size
        for epoch in range(self._schedule.epochs):
            windows = self._inputs.windows(WINDOW_SIZES[epoch % len(WINDOW_SIZES)])
            windows = [window for window in windows if is_used[window.start]]
            has_anchor = np.array(list(map(self._targets.has_anchor, windows)), dtype=bool)
            empty = random.permutation(np.flatnonzero(~has_anchor))
            kept = np.append(np.flatnonzero(has_anchor), empty[: int(EMPTY_SHARE * len(empty)) + 1])
            windows, batches = [windows[number] for number in random.permutation(kept)], []
            for start in range(0, len(windows), POOL * size):
                pool = sorted(windows[start : start + POOL * size], key=self._inputs.n_subwords)
                batches += [pool[first : first + size] for first in range(0, len(pool), size)]
            yield from (batches[number] for number in random.permutation(len(batches)))

    def _rate(self, step: int) -> float:
        """Rise to the full rate, and then fall to 0."""
        n_steps = len(self._batches)
        rising = (step + 1) / max(WARM_UP_SHARE * n_steps, 1)
        return self._schedule.learning_rate * min(rising, 1) * (1 - step / n_steps)

    def _batch_loss(self, network: Network, batch: list[Window], in_half: bool) -> Tensor:
        inputs = list(map(self._inputs.take, batch))
        ids = [each.ids for each in inputs]
        with torch.autocast(network.encoder.device.type, torch.bfloat16, enabled=in_half):
            vectors = encode(network.encoder, ids, max(map(len, ids)))
        samples = zip(vectors.float(), inputs, map(self._targets.take, batch), strict=True)
        losses = [_window_loss(network.heads, *sample) for sample in samples]
        return torch.stack(losses).sum() / self._schedule.batch_size

    def _fingerprint(self, network: Network, checksums: dict[str, str]) -> str:
        """Hash all that decides the result, so that only the same run resumes."""
        digest = hashlib.sha256(f"{version('sklearn-quote')} {self._schedule}".encode())
        for window in (window for batch in self._batches for window in batch):
            for values in (*self._inputs.take(window), *self._targets.take(window)):
                digest.update(np.asarray(values).tobytes())
        for values in network.weights().values():
            digest.update(values.tobytes())
        digest.update("".join(checksums.values()).encode())
        return digest.hexdigest()


def _window_loss(
    heads: Heads, subwords: Tensor, window: WindowInput, gold: WindowTargets
) -> Tensor:
    kinds, roles, anchors, spans = (torch.as_tensor(a, device=subwords.device) for a in gold[:4])
    words = heads.words(subwords, window)
    kind_logits, role_logits = heads.classify(words)
    loss = cross_entropy(kind_logits, kinds, ignore_index=IGNORED, reduction="sum")
    # Nothing predicts by the roles. They give every word something to learn.
    loss += ROLE_WEIGHT * binary_cross_entropy_with_logits(role_logits, roles, reduction="sum")
    if len(anchors):
        anchors = _likeliest_cue_words(kind_logits.detach(), kinds, anchors, spans[:, Span.CUE])
        logits = heads.point(words, window, anchors, kinds[anchors]).flatten(0, 2)
        answers = torch.where(spans == NONE, len(words), spans).flatten()
        loss += _pointer_loss(logits, answers) / 2
    return gold.weight * loss


def _pointer_loss(logits: Tensor, answers: Tensor) -> Tensor:
    """Ignore the answers that no pointer can give, such as the far end of a long cue.

    Their loss falls without limit as all other logits do, which would take over the training.
    """
    of_answers = logits.gather(1, answers.clamp(min=0)[:, None]).flatten()
    answers = answers.masked_fill(of_answers == IMPOSSIBLE, IGNORED)
    return cross_entropy(logits, answers, ignore_index=IGNORED, reduction="sum")


def _likeliest_cue_words(logits: Tensor, kinds: Tensor, anchors: Tensor, cues: Tensor) -> Tensor:
    """Move each anchor to the word of its cue that prediction would point from."""
    words = torch.arange(len(kinds), device=kinds.device)
    is_in_cue = (cues[:, :1] <= words) & (words <= cues[:, 1:]) & (kinds == Anchor.CUE)
    chances = torch.where(is_in_cue, logits.softmax(dim=1)[:, Anchor.CUE], -1)
    return torch.where(is_in_cue.any(dim=1), chances.argmax(dim=1), anchors)


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
