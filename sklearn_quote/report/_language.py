"""The language and the direction in which a browser should show an article."""

import re

from sklearn_quote.datasets._results import DETECTED_LANGUAGE
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.text import LANGUAGE_CODE, detect_language

_OPENING = 1000
_LETTER = re.compile(r"[^\W\d_]")
# From Hebrew to the extensions of Arabic, and their presentation forms.
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def language_of(article: Article) -> str:
    for name in (DETECTED_LANGUAGE, "language"):
        code = article.extra.get(name)
        if isinstance(code, str) and LANGUAGE_CODE.fullmatch(code):
            return code.replace("_", "-")
    return detect_language(article.text)


def is_right_to_left(text: str) -> bool:
    """Go by most letters, since a browser's own guess goes by the first, which may be a name's."""
    opening = text[:_OPENING]
    n_letters = len(_RIGHT_TO_LEFT.findall(opening))
    return n_letters > 0 and 2 * n_letters > len(_LETTER.findall(opening))
