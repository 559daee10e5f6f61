"""Features of arcs that come from a first, rough parse: siblings, children and crossings."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column
from sklearn_quote._core.table.table import neighbours
from sklearn_quote.tagging._arcs import ROOT, Arcs

NO_TOKEN = -1
MAX_DEPTH = 50  # deeper than the tree of any real sentence
MAX_OUTER_DISTANCE = 19  # how far past the dependent to look for its outer sibling


def add_context(arcs: Arcs, parse: Array) -> None:
    """Add columns that relate each arc to `parse`, which holds each token's head."""
    sentences, heads, dependents = arcs.sentences, arcs.heads, arcs.dependents
    word, tag = sentences.word, sentences.tag
    # Punctuation says little about a phrase, and would hide the word that introduces it.
    is_word = word.test(lambda value: any(map(str.isalnum, value)))
    first, second, last, left, right, n_children = _subtree_features(parse, is_word)
    suffix = word.map(lambda value: value[-3:])
    before, after = (neighbours(sentences.offsets, offset) for offset in (-1, 1))
    arcs.add_token_columns(
        {
            "s": suffix,
            ">w": word.at(after),
            "<<p": tag.at(before).at(before),
            ">>p": tag.at(after).at(after),
            "_first": word.at(first),
            "_kinds": tag.at(first),
            "_second": tag.at(second),
            "_last": tag.at(last),
            "_children": Column.clipped(n_children, 4),
            "_before": tag.at(before[left]),
            "_after": tag.at(after[right]),
        }
    )
    sibling, outer, n_same_tag, crossings = _sibling_features(
        parse, tag.codes, heads, dependents, sentences.starts
    )
    grandparent = np.where(heads == ROOT, ROOT, parse[heads])
    # The distance from the head to the nearer edge of the dependent's subtree.
    gap = np.where(arcs.side > 0, left[dependents] - heads, heads - right[dependents])
    arcs.columns |= {
        "guessed": Column.clipped(parse[dependents] == heads),
        "reversed": Column.clipped(grandparent == dependents),
        "guess": tag.at(parse)[dependents],
        "grand": tag.at(grandparent),
        "sibling": tag.at(sibling),
        "outer": tag.at(outer),
        "twins": Column.clipped(n_same_tag, 2),
        "crossings": Column.clipped(crossings, 3),
        "gap": Column.binned(gap * (heads != ROOT), (1, 2, 3, 5, 9)),
        "same_suffix": Column.clipped(suffix.codes[heads] == suffix.codes[dependents]),
    }


@jit
def _subtree_features(parse: Array, is_word: Array) -> Array:
    """Describe each token's children and subtree. Only words count as children.

    The rows are: its first and second child on the left, its last child on the right, the first
    and the last token of its subtree, and its number of children.
    """
    features = np.full((6, len(parse)), NO_TOKEN)
    first, second, last, left, right, n_children = features
    for token in range(len(parse)):
        left[token], right[token], n_children[token] = token, token, 0
    for token in range(len(parse)):
        head = parse[token]
        if head != ROOT and is_word[token]:
            n_children[head] += 1
            if token > head:
                last[head] = token
            elif first[head] == NO_TOKEN:
                first[head] = token
            elif second[head] == NO_TOKEN:
                second[head] = token
        for _ in range(MAX_DEPTH):
            if head == ROOT:
                break
            left[head], right[head] = min(left[head], token), max(right[head], token)
            head = parse[head]
    return features


@jit
def _sibling_features(
    parse: Array, tags: Array, heads: Array, dependents: Array, starts: Array
) -> Array:
    """Describe each arc's siblings and crossings in `parse`.

    The rows are: the head's nearest child between it and the dependent, its nearest child beyond
    the dependent, how many of its children in between have the dependent's tag, and how many arcs
    this one crosses. "Nearest" is to the dependent.
    """
    features = np.zeros((4, len(heads)), dtype=np.int64)
    for arc in range(len(heads)):
        head, dependent = heads[arc], dependents[arc]
        inner, outer, n_same_tag, n_crossings = NO_TOKEN, NO_TOKEN, 0, 0
        if head != ROOT:
            step = 1 if head < dependent else -1
            low, high = min(head, dependent), max(head, dependent)
            for token in range(head + step, dependent, step):
                if parse[token] == head:
                    inner = token
                    n_same_tag += tags[token] == tags[dependent]
                n_crossings += not low <= parse[token] <= high
            for token in range(dependent + step, dependent + (MAX_OUTER_DISTANCE + 1) * step, step):
                if not 0 <= token < len(parse) or starts[token] != starts[head]:
                    break
                if parse[token] == head:
                    outer = token
                    break
        features[0, arc], features[1, arc] = inner, outer
        features[2, arc], features[3, arc] = n_same_tag, n_crossings
    return features
