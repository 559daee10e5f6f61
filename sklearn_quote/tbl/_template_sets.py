"""Two standard sets of templates."""

from itertools import product

from sklearn_quote.tbl._notation import Template

# L stands for the label column, W for the word, and X for the word or the part of speech.
_BRILL = """
    L[-1]; L[1]; L[-2]; L[2]; L[-2,-1]; L[1,2]; L[-3,-2,-1]; L[1,2,3]
    L[-2] L[-1]; L[1] L[2]; L[-1] L[1]
    W[0]; W[-1]; W[1]; W[-2]; W[2]; W[-2,-1]; W[1,2]; W[-3,-2,-1]; W[1,2,3]
    W[-1] W[0]; W[0] W[1]; W[0] L[-1]; W[0] L[1]; W[-1] L[-1]; W[1] L[1]; W[0] L[-1] L[1]
"""
_CHUNKING_FEATURES = (
    "X[0]; X[-1]; X[1]; X[-1] X[0]; X[0] X[1]; X[-1] X[1]; X[-2] X[-1]; X[1] X[2]; "
    "X[-3,-2,-1]; X[1,2,3]"
)
_CHUNKING_LABELS = "L[0]; L[-1] L[0]; L[0] L[1]; L[-2] L[-1] L[0]; L[0] L[1] L[2]"


def brill_templates(target: str = "label", word: str = "word") -> list[Template]:
    """Return 27 templates for tagging, in Brill's manner: words and labels within three tokens.

    Examples
    --------
    >>> print(brill_templates(target="pos")[4])
    pos[0] pos[-2,-1]
    """
    patterns = _BRILL.strip().replace("\n", ";").split(";")
    return [_with_column_names(f"L[0] {pattern}", L=target, W=word) for pattern in patterns]


def chunking_templates(
    target: str = "label", word: str = "word", pos: str = "pos"
) -> list[Template]:
    """Return 100 templates for chunking, in the manner of Ramshaw and Marcus.

    Each joins one of 5 patterns of labels with one of 10 patterns of words or parts of speech.
    """
    choices = product(_CHUNKING_LABELS.split(";"), (pos, word), _CHUNKING_FEATURES.split(";"))
    return [
        _with_column_names(f"{labels} {pattern}", L=target, X=column)
        for labels, column, pattern in choices
    ]


def _with_column_names(pattern: str, **names: str) -> Template:
    return Template(tuple((names[key], offsets) for key, offsets in Template.parse(pattern).tests))
