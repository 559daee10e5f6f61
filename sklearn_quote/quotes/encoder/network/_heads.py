"""The heads that find anchors in a window, and point from each to its spans."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from sklearn_quote.quotes.encoder._inputs import N_FLAGS, WindowInput
from sklearn_quote.quotes.encoder._targets import Anchor, Span

WIDTH, DROPOUT = 192, 0.1
DISTANCES = (1, 2, 3, 4, 5, 7, 10, 15, 22, 32, 48, 72)
MAX_SEGMENTS_APART = 3
MAX_CUE_REACH = 4  # words from its anchor
IMPOSSIBLE = -1e4


class Heads(nn.Module):
    """They read one window at a time, so no padding can change a result."""

    def __init__(self, n_dimensions: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.word = nn.Linear(2 * n_dimensions, WIDTH)
        self.flags = nn.Linear(N_FLAGS, WIDTH, bias=False)
        self.kinds, self.roles = nn.Linear(WIDTH, len(Anchor)), nn.Linear(WIDTH, 3)
        self.anchor = nn.Linear(WIDTH, 2 * WIDTH)
        self.kind = nn.Embedding(len(Anchor), WIDTH)
        self.distance = nn.Embedding(2 * len(DISTANCES) + 1, WIDTH)
        self.segments = nn.Embedding(3 * (2 * MAX_SEGMENTS_APART + 1), WIDTH)
        self.reader = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.pointers = nn.Linear(2 * WIDTH, 2 * len(Span))
        self.none = nn.Linear(2 * WIDTH, len(Span))
        for embedding in (self.kind, self.distance, self.segments):
            nn.init.normal_(embedding.weight, std=0.3)
        self.kinds.bias.data[Anchor.NOTHING] = 4.0  # about one word in fifty is an anchor

    def words(self, subwords: Tensor, window: WindowInput) -> Tensor:
        """Give each word a vector, from those of its first and last subword."""
        both = torch.cat([subwords[window.first], subwords[window.last]], dim=1)
        flags = torch.as_tensor(window.flags, device=both.device)
        return self.word(self.dropout(both)) + self.flags(flags)

    def classify(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Return each word's logits of each `Anchor`, and of each role."""
        return self.kinds(gelu(words)), self.roles(gelu(words))

    def point(self, words: Tensor, window: WindowInput, anchors: Tensor, kinds: Tensor) -> Tensor:
        """Return logits by anchor, `Span`, first or last, and word. One more word means none."""
        device = words.device
        steps = torch.arange(len(words), device=device) - anchors[:, None]
        bins = torch.bucketize(steps.abs(), torch.tensor(DISTANCES, device=device), right=True)
        segments = torch.as_tensor(window.segments, device=device)
        apart = (segments - segments[anchors, None]).clamp(-MAX_SEGMENTS_APART, MAX_SEGMENTS_APART)
        apart += MAX_SEGMENTS_APART + (2 * MAX_SEGMENTS_APART + 1) * torch.arange(3, device=device)

        shift, gate = self.anchor(gelu(words[anchors]))[:, None].chunk(2, dim=-1)
        pairs = words * (1 + gate.tanh()) + shift + self.kind(kinds)[:, None]
        pairs += self.distance(bins * steps.sign() + len(DISTANCES)) + self.segments(apart).sum(2)
        pairs = gelu(pairs)
        pairs = self.dropout(torch.cat([pairs, self.reader(pairs)[0]], dim=-1))

        logits = self.pointers(pairs).transpose(1, 2).unflatten(1, (len(Span), 2))
        anywhere, is_near = torch.ones_like(steps, dtype=torch.bool), steps.abs() <= MAX_CUE_REACH
        is_allowed = torch.stack([steps < 0, steps >= 0, anywhere, is_near], dim=1)  # by Span
        logits = logits.masked_fill(~is_allowed[:, :, None], IMPOSSIBLE)
        none = self.none(pairs[torch.arange(len(anchors)), anchors])
        none = torch.stack([none, torch.full_like(none, IMPOSSIBLE)], dim=-1)
        return torch.cat([logits, none[..., None]], dim=-1)
