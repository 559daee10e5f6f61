"""Candidate arcs of a batch of sentences, and their features."""

from dataclasses import dataclass
from functools import cached_property
from operator import methodcaller
from typing import Self

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote._core.table import Column, Table, templates
from sklearn_quote._core.table.table import neighbours

ROOT = -1
# A head is the root or lies within this many tokens, so time is linear in a sentence's length.
MAX_ARC_LENGTH = 30
_DISTANCE_BINS = (2, 3, 4, 5, 6, 8, 11, 16, 25)
# Columns that count the tokens between an arc's ends whose tag has one of these prefixes.
_TAGS_COUNTED = {
    "verbs": ("V", "AUX", "MD"),
    "marks": ("PUNCT", ",", ":"),
    "joins": ("CC", "SCONJ"),
}

# The feature templates of the first pass (ROUGH) and of the second (FINE).
# h is the head and d the dependent; p is a tag, w a word and s a suffix; < and > are the tokens
# before and after. `Arcs`, `add_context` and `_parser_model` make the other columns.
ROUGH = templates("""
    hp dp distance; hp dp side h<p d<p; hp dp side h>p d>p; hp dp side h<p d>p; hp dp side h>p d<p
    hp dw side; hw dp side; hp dp side verbs marks; hp dp side like_head like_dependent
    hp dp side joins marks d<p; dp side like_head distance d<p d>p; hp side d<w dp
""")
FINE = ROUGH + templates("""
    hw dw side; hw hp side; hw distance; dw distance; hp dw distance; hw dp distance; hs dp side
    hp ds side; hs ds side; hp dp side d>w; hp dp side h<w; hp dp side h>w; hp dp side d<<p d<p
    hp dp side d>p d>>p; hp dp side h<<p h<p; hp dp side h>p h>>p; dw side h<p hp; dw side hp h>p
    rank lead; rank guessed hp dp side; lead guessed dp; guessed crossings hp dp; reversed hp dp
    hp dp side d_first; hw d_first side; hw d_first dp; hp dp side h_first; hp dp h_first d_first
    hp dp side d_first distance; hp dp side d_second; hp dp side d_last; hp dp side h_last
    hp dp side grand; hp dp side grand d_first; hp dp side sibling; hp dw side sibling
    hp dp side outer; hp dp side d_before; hp dp side d_after; hp dp side gap; hp dp gap d_first
    hp dp side h_children; hp dp side d_children; hp dp side guess; hp dp side d_first verbs
    dw d_first hp; hp dp side twins; hp dp side same_suffix d_first; dw hp side crossings
    hw dw d_first; hp dp side d_first d_second h_first; hp dp side d_kinds; hp dp side h_kinds
""")


@dataclass(frozen=True)
class Sentences:
    """Tokens in lower case with their tags, numbered from 0 across all sentences."""

    offsets: Array
    word: Column
    tag: Column

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def part(self, start: int, end: int) -> Self:
        """Return the sentences from `start` up to `end`, with their tokens numbered from 0."""
        rows = slice(self.offsets[start], self.offsets[end])
        return type(self)(
            self.offsets[start : end + 1] - rows.start, self.word[rows], self.tag[rows]
        )

    @cached_property
    def starts(self) -> Array:
        """Where each token's sentence starts."""
        return self.offsets[owners(self.offsets)]

    def local(self, heads: Array) -> Array:
        """Count heads from 1 within each sentence, with 0 for the root."""
        return np.where(heads == ROOT, 0, heads - self.starts + 1)

    def candidate_arcs(self, gold: Array | None = None) -> tuple[Array, Array]:
        """List the heads and the dependents of the arcs to consider, including any `gold` heads."""
        tokens = np.arange(self.offsets[-1])
        ends = self.offsets[owners(self.offsets) + 1]
        low = np.maximum(tokens - MAX_ARC_LENGTH, self.starts)
        high = np.minimum(tokens + MAX_ARC_LENGTH + 1, ends)
        heads, arc_offsets = ranges(low, high)
        dependents = owners(arc_offsets)
        # A token cannot be its own head, so that position holds its arc from the root.
        heads[heads == dependents] = ROOT
        if gold is not None:
            # A gold head that is too far away replaces the first candidate other than the root.
            is_far = (gold != ROOT) & (np.abs(gold - tokens) > MAX_ARC_LENGTH)
            first_candidate = arc_offsets[:-1] + (low == tokens)
            heads[first_candidate[is_far]] = gold[is_far]
        return heads, dependents


class Arcs:
    """Arcs in the order of their dependents, with columns that describe them."""

    def __init__(self, sentences: Sentences, heads: Array, dependents: Array) -> None:
        self.sentences, self.heads, self.dependents = sentences, heads, dependents
        self.columns: dict[str, Column] = {}
        word, tag = sentences.word, sentences.tag
        before, after = (neighbours(sentences.offsets, offset) for offset in (-1, 1))
        self.add_token_columns({"p": tag, "w": word, "<p": tag.at(before), ">p": tag.at(after)})
        self.add_token_columns({"<w": word.at(before)})
        # 1 if the dependent follows its head, -1 if it precedes it, and 0 for the root.
        self.side = np.sign(dependents - heads) * (heads != ROOT)
        self.columns["side"] = Column.clipped(self.side, 1, -1)

        # For distances and counts, the root is placed just before the sentence.
        head_positions = np.where(heads == ROOT, sentences.starts[dependents] - 1, heads)
        left, right = np.minimum(head_positions, dependents), np.maximum(head_positions, dependents)
        length = np.searchsorted(_DISTANCE_BINS, right - left, side="right") + 1
        self.columns["distance"] = Column.clipped(np.where(self.side < 0, -length, length), 10, -10)

        upper = tag.map(str.upper)
        for name, prefixes in _TAGS_COUNTED.items():
            n_before = offsets_of(upper.test(methodcaller("startswith", prefixes)))
            self.columns[name] = Column.clipped(n_before[right] - n_before[left + 1], 2)
        order = np.argsort(tag.codes, kind="stable")
        like_head = _count_same_tag_between(tag.codes, order, heads, dependents)
        like_dependent = _count_same_tag_between(tag.codes, order, dependents, head_positions)
        self.columns["like_head"] = Column.clipped(like_head, 2)
        self.columns["like_dependent"] = Column.clipped(like_dependent, 2)

    def add_token_columns(self, columns: dict[str, Column]) -> None:
        """Add each column of tokens twice: with the prefix h for the head, d for the dependent."""
        for name, column in columns.items():
            self.columns[f"h{name}"] = column.at(self.heads)
            self.columns[f"d{name}"] = column[self.dependents]

    def table(self, wanted: list[tuple[str, ...]]) -> Table:
        """Make the table that `MaximumBranching` solves, with one sample per sentence."""
        starts = self.sentences.starts[self.dependents]
        return Table.from_columns(
            np.searchsorted(self.dependents, self.sentences.offsets),
            self.columns,
            wanted,
            head=np.where(self.heads == ROOT, 0, self.heads - starts + 1),
            dependent=self.dependents - starts + 1,
        )


def _count_same_tag_between(tags: Array, order: Array, near: Array, far: Array) -> Array:
    """Count, up to 2, the tokens with the tag of `near` that lie between it and `far`.

    `order` sorts the tokens by tag, and then by position.
    """
    # For each token, the next and the previous one with its tag. The extra entry stands for none.
    following, preceding = np.full(len(tags) + 1, len(tags)), np.full(len(tags) + 1, -1)
    is_same_tag = tags[order[1:]] == tags[order[:-1]]
    following[order[:-1][is_same_tag]] = order[1:][is_same_tag]
    preceding[order[1:][is_same_tag]] = order[:-1][is_same_tag]
    later, earlier = following[near], preceding[near]
    n_to_the_right = (later < far).astype(np.int8) + (following[later] < far)
    n_to_the_left = (earlier > far).astype(np.int8) + (preceding[earlier] > far)
    return np.where(near < far, n_to_the_right, n_to_the_left)
