"""Tagged text in which each token is written ``word_TAG``."""

import re

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import bad_line, read_lines

SENTENCE_ENDS = frozenset(".!?")
# Not str.split, which would also cut a word at a no-break space.
_TOKEN = re.compile(r"[^ \t\n]+")


def read_word_tags(
    path: FilePath, encoding: str = "utf-8"
) -> tuple[list[list[dict[str, str]]], list[list[str]]]:
    """Read sentences from a file of ``word_TAG`` tokens. The tag follows the last underscore.

    If any line has several tokens, separated by spaces or tabs, each line is a sentence.
    Otherwise a sentence ends at an empty line and after the words ``.``, ``!`` and ``?``.

    Parameters
    ----------
    path : str or path-like
        The file, gzipped if its name ends in ``.gz``.
    encoding : str, default="utf-8"
        The file's encoding. Mac-Morpho's is ``"latin-1"``.

    Returns
    -------
    X : list of lists of dict
        For each sentence, its tokens, with ``word``.
    y : list of lists of str
        For each sentence, its tags.

    Raises
    ------
    ValueError
        If a token has no tag. The message names the file and line.
    """
    lines = [(number, _TOKEN.findall(line)) for number, line in read_lines(path, encoding)]
    is_sentence_a_line = any(len(tokens) > 1 for _, tokens in lines)
    X: list[list[dict[str, str]]] = []
    y: list[list[str]] = []
    has_ended = True
    for number, tokens in lines:
        if tokens and has_ended:
            X.append([])
            y.append([])
        for token in tokens:
            word, underscore, tag = token.rpartition("_")
            if not (underscore and tag):
                raise bad_line(path, number, f"expected word_TAG, but found {token[:60]!r}")
            X[-1].append({"word": word})
            y[-1].append(tag)
        has_ended = is_sentence_a_line or not tokens or X[-1][-1]["word"] in SENTENCE_ENDS
    return X, y
