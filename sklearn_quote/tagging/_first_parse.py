"""Features of arcs that come from a first, rough parse: siblings, children and crossings."""

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column
from sklearn_quote._core.table.table import neighbours
from sklearn_quote.tagging._arcs import ROOT, Arcs

NOBODY = -1


def add_context(arcs: Arcs, parse: Array) -> None:
    """Describe each arc by how it would sit in `parse`, which holds each token's head."""
    sentences, heads, dependents = arcs.sentences, arcs.heads, arcs.dependents
    word, tag, tokens = sentences.word, sentences.tag, np.arange(len(parse))
    # Punctuation says little about a phrase, and would hide the word that introduces it.
    is_word = word.test(lambda value: any(map(str.isalnum, value)))
    first, second, last, left, right, n_children = _families(parse, is_word)
    suffix = word.map(lambda value: value[-3:])
    before, after = (neighbours(sentences.offsets, offset) for offset in (-1, 1))
    arcs.add_ends(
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
    sibling, outer, twins, crossings = _relatives(
        parse, tag.codes, heads, dependents, sentences.starts
    )
    grand = np.where(heads == ROOT, ROOT, parse[heads])
    gap = np.where(arcs.side > 0, left[dependents] - heads, heads - right[dependents])
    arcs.columns |= {
        "guessed": Column.clipped(parse[dependents] == heads),
        "reversed": Column.clipped(grand == dependents),
        "guess": tag.at(parse[tokens])[dependents],
        "grand": tag.at(grand),
        "sibling": tag.at(sibling),
        "outer": tag.at(outer),
        "twins": Column.clipped(twins, 2),
        "crossings": Column.clipped(crossings, 3),
        "gap": Column.binned(gap * (heads != ROOT), (1, 2, 3, 5, 9)),
        "same_suffix": Column.clipped(suffix.codes[heads] == suffix.codes[dependents]),
    }


@jit
def _families(parse: Array, is_word: Array) -> Array:
    """For each token: its first two left children and its last right one among the words, the
    first and the last token below it, and its number of children."""
    facts = np.full((6, len(parse)), NOBODY)
    first, second, last, left, right, n_children = facts
    for token in range(len(parse)):
        left[token], right[token], n_children[token] = token, token, 0
    for token in range(len(parse)):
        head = parse[token]
        if head != ROOT and is_word[token]:
            n_children[head] += 1
            if token > head:
                last[head] = token
            elif first[head] == NOBODY:
                first[head] = token
            elif second[head] == NOBODY:
                second[head] = token
        for _ in range(50):  # deeper than any real sentence
            if head == ROOT:
                break
            left[head], right[head] = min(left[head], token), max(right[head], token)
            head = parse[head]
    return facts


@jit
def _relatives(parse: Array, tags: Array, heads: Array, dependents: Array, starts: Array) -> Array:
    """For each arc: the head's children next to the dependent, inwards and outwards, how many of
    those between have the dependent's tag, and how many arcs it crosses."""
    facts = np.zeros((4, len(heads)), dtype=np.int64)
    for arc in range(len(heads)):
        head, dependent = heads[arc], dependents[arc]
        sibling, outer, twins, crossings = NOBODY, NOBODY, 0, 0
        if head != ROOT:
            step, low, high = (
                1 if head < dependent else -1,
                min(head, dependent),
                max(head, dependent),
            )
            for token in range(head + step, dependent, step):
                if parse[token] == head:
                    sibling, twins = token, twins + (tags[token] == tags[dependent])
                crossings += not low <= parse[token] <= high
            for token in range(dependent + step, dependent + 20 * step, step):
                if not 0 <= token < len(parse) or starts[token] != starts[head]:
                    break
                if parse[token] == head:
                    outer = token
                    break
        facts[0, arc], facts[1, arc], facts[2, arc], facts[3, arc] = (
            sibling,
            outer,
            twins,
            crossings,
        )
    return facts
