"""A text with its tokens, sentences, paragraphs and quoted stretches."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._dialogue import DASH, add_dialogue, find_dashes
from ._language import Language
from ._marks import find_marks
from ._pairing import pair_marks
from ._paragraphs import split_paragraphs
from ._sentences import split_sentences
from ._tokens import Offsets, tokenize


@dataclass(frozen=True, eq=False)
class Document:
    """An analysed text.

    Attributes
    ----------
    text : str
        The text as given.
    tokens : list of str
        Forms in NFC, with ``'`` for apostrophes and no invisible characters. Whatever its style,
        a mark or dash that opens speech is ``“`` and one that closes it is ``”``. Other dashes
        are ``—``, and stray marks are ``"`` or ``'``.
    starts, ends : ndarray of shape (n_tokens,)
        Each token's code points in `text`, end excluded.
    sentences, paragraphs : ndarray of shape (n + 1,)
        The first token of each, then the number of tokens. No sentence crosses a paragraph.
    quoted : ndarray of shape (n_stretches, 2)
        The first and end token of the outermost quoted stretches, with whatever marks they have.
        They are in order, and none crosses a paragraph.
    continues : ndarray of shape (n_stretches,)
        Whether the stretch is left open, and continues in the next paragraph's first stretch.
    dashed : ndarray of shape (n_stretches,)
        Whether a dialogue dash opens the stretch.
    """

    text: str
    tokens: list[str]
    starts: Offsets
    ends: Offsets
    sentences: Offsets
    paragraphs: Offsets
    quoted: Offsets
    continues: NDArray[np.bool_]
    dashed: NDArray[np.bool_]


def analyse(text: str, language: Language) -> Document:
    """Find the tokens, sentences, paragraphs and quoted stretches of any text, in linear time.

    >>> from sklearn_quote.text import load_language
    >>> document = analyse("'We don't know,' she said.", load_language("en"))
    >>> document.tokens
    ['“', 'We', 'do', "n't", 'know', ',', '”', 'she', 'said', '.']
    >>> document.quoted.tolist()
    [[0, 7]]
    """
    given = text
    if language.plain_punctuation:
        text = text.translate(str.maketrans(language.plain_punctuation))
    tokens, starts, ends = tokenize(text, language)
    paragraphs = split_paragraphs(text, tokens, starts, ends, language)

    marks = find_marks(text, tokens, starts, ends, paragraphs, language)
    quoting = pair_marks(marks, tokens, paragraphs.tolist())
    dashes = find_dashes(text, tokens, starts, ends)
    add_dialogue(quoting, dashes, tokens, paragraphs.tolist(), language)
    for token, form in (dict.fromkeys(dashes, DASH) | quoting.forms).items():
        tokens[token] = form

    quoted = np.array(quoting.outermost(), dtype=np.int64).reshape(-1, 2)
    continued = quoting.crossings.intersection(quoted[:, 0].tolist())
    opening_dashes = quoting.forms.keys() & dashes
    return Document(
        text=given,
        tokens=tokens,
        starts=starts,
        ends=ends,
        sentences=split_sentences(text, tokens, ends, paragraphs, language),
        paragraphs=paragraphs,
        quoted=quoted,
        continues=np.array([end in continued for end in quoted[:, 1].tolist()], dtype=bool),
        dashed=np.array([first in opening_dashes for first in quoted[:, 0].tolist()], dtype=bool),
    )
