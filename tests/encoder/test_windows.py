"""Cutting texts into windows, and decoding across them. None of this needs torch."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote._core.samples import offsets_of
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._decoding import Decoder, Pointers
from sklearn_quote.quotes.encoder._targets import Anchor, Span
from sklearn_quote.quotes.encoder._windows import CONTEXT, MAX_CORE, Cut, Window, windows
from sklearn_quote.text import any_language

WORDS = st.lists(
    st.tuples(st.integers(0, 40), st.sampled_from([*Cut, *[Cut.WORD] * 9])), max_size=90
)


def cut(texts):
    sizes, cuts = np.array([word for text in texts for word in text], dtype=int).reshape(-1, 2).T
    positions, offsets = offsets_of(sizes), offsets_of(list(map(len, texts)))
    return windows(positions, cuts, offsets), positions, offsets


@given(st.lists(WORDS, max_size=3))
def test_each_word_is_in_one_core_and_each_window_fits(texts):
    found, positions, offsets = cut(texts)
    cores = [word for window in found for word in range(window.core_start, window.core_end)]
    assert cores == list(range(offsets[-1]))
    for start, core_start, core_end, end in found:
        assert start <= core_start < core_end <= end
        assert positions[end] - positions[start] <= MAX_CORE + 2 * CONTEXT < 512
        assert not any(start < offset < end for offset in offsets)


@given(WORDS, WORDS)
def test_a_texts_windows_do_not_depend_on_its_neighbours(first, second):
    shifted = [tuple(bound + len(first) for bound in window) for window in cut([second])[0]]
    assert cut([first, second])[0] == cut([first])[0] + shifted


def test_only_a_cut_that_a_quotation_may_cross_gets_context():
    paragraph = [(10, Cut.WORD)] * 19
    text = [(10, Cut.FREE), *paragraph, (10, Cut.FREE), *paragraph, (10, Cut.PARAGRAPH), *paragraph]
    assert cut([text])[0] == [(0, 0, 20, 20), (20, 20, 40, 49), (31, 40, 60, 60)]


def decoded(text, window, anchor, kind, **answers):
    """Decode one anchor whose pointers give each span, a first and a last word, its probability."""
    spans = np.zeros((1, len(Span), 2, window.end - window.start + 1))
    for span in Span:
        options = answers.get(span.name.lower(), {})
        spans[0, span, 0, -1] = 1 - sum(options.values())
        for (first, last), chance in options.items():
            spans[0, span, 0, first - window.start] += chance
            spans[0, span, 1, last - window.start] += chance / sum(options.values())
    pointers = Pointers(np.array([anchor - window.start]), np.array([kind]), np.ones(1), spans)
    found = Decoder(Words([text], any_language(), None), 0.01).candidates([(window, pointers)])
    pairs = zip(found.attributions(), found.probability.round(2), strict=True)
    return {each[:3]: chance for each, chance in pairs}


def test_variants_of_one_source_share_their_probability():
    found = decoded(
        "The mayor said it is safe today.",
        Window(0, 0, 7, 7),
        2,
        Anchor.CUE,
        right={(3, 5): 0.75, (3, 6): 0.25},
        source={(0, 1): 0.6, (1, 1): 0.4},
    )
    cue, source = ((2, 3),), ((0, 2),)
    assert found == {(((3, 6),), cue, source): 0.75, (((3, 7),), cue, source): 0.25}


def test_a_cue_of_two_words_is_read_once_and_the_next_cue_too():
    text = "It rains, Lee has said, adding it pours."
    spans = np.zeros((3, len(Span), 2, 9))
    spans[:, :, 0, -1] = 1
    said = {Span.LEFT: (0, 1), Span.CUE: (3, 4)}
    for row, answers in enumerate([said, {Span.RIGHT: (6, 7), Span.CUE: (5, 5)}, said]):
        for span, (first, last) in answers.items():
            spans[row, span] = np.eye(9)[[first, last]]
    pointers = Pointers(np.array([4, 5, 3]), np.full(3, Anchor.CUE), np.array([1, 0.9, 0.8]), spans)
    decoder = Decoder(Words([text], any_language(), None), 0.01)
    found = decoder.candidates([(Window(0, 0, 8, 8), pointers)])
    assert (found.anchor.tolist(), found.cue.tolist()) == ([4, 5], [[3, 5], [5, 6]])


def test_content_follows_its_marks_out_of_the_window():
    text = "Lee said: “One two three.\n\n“Four five.\n\n“Six seven.” It rained."
    found = decoded(text, Window(0, 0, 5, 6), 1, Anchor.CUE, right={(2, 4): 1}, source={(0, 0): 1})
    assert [content for content, _, _ in found] == [((2, 9),)]
    text = "“One two three.\n\n“Four five,” Lee said."
    found = decoded(text, Window(2, 3, 7, 7), 6, Anchor.CUE, left={(3, 4): 1}, source={(5, 5): 1})
    assert [content for content, _, _ in found] == [((0, 5),)]


def test_no_quotation_starts_inside_one_that_began_before_the_window():
    text = "“One two three.\n\n“Four five.”"
    assert decoded(text, Window(2, 3, 5, 5), 3, Anchor.CONTENT, right={(3, 4): 1}) == {}
    assert len(decoded(text, Window(0, 0, 5, 5), 3, Anchor.CONTENT, right={(3, 4): 1})) == 1


def test_an_inverted_pronoun_is_the_source():
    found = decoded("Oui, précise-t-elle.", Window(0, 0, 4, 4), 1, Anchor.CUE, left={(0, 0): 1})
    assert found == {(((0, 1),), ((1, 2),), ((3, 4),)): 1}


def test_an_inverted_pronoun_in_the_content_is_not_the_source():
    text, spans = "Oui, semble-t-il, dit Marie.", {"left": {(0, 3): 1}, "source": {(5, 5): 1}}
    found = decoded(text, Window(0, 0, 6, 6), 4, Anchor.CUE, **spans)
    assert found == {(((0, 4),), ((4, 5),), ((5, 6),)): 1}
