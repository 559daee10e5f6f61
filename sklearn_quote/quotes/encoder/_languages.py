"""The language of each article, and the languages that a model was trained on."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sklearn_quote.text import LANGUAGE_CODE, detect_language, load_language

# Fewer articles than this do little to calibrate a model for their language.
MIN_ARTICLES = 20
# In a language that it was not trained on, a model is right this often for each unit of its
# confidence. `python -m benchmarks.encoder unseen_languages` measures it.
UNSEEN_LANGUAGE_FACTOR = 0.92


def language_codes(texts: Sequence[str], language: str | None) -> list[str]:
    """Give each text the code of `language`, or else that of the language it is recognised as.

    >>> language_codes(["Hola."], "es-MX")
    ['es']
    """
    check_language(language)
    codes = (load_language(language or detect_language(text)).code for text in texts)
    return [code.replace("_", "-").partition("-")[0].lower() for code in codes]


def seen_languages(codes: list[str], earlier: list[str]) -> list[str]:
    """Add the languages that have enough articles. A new model has at least its commonest."""
    counts = Counter(codes)
    enough = {code for code, count in counts.items() if count >= MIN_ARTICLES}
    return sorted(enough.union(earlier)) or [code for code, _ in counts.most_common(1)]


def check_language(language: Any) -> None:
    if language is not None and not (
        isinstance(language, str) and LANGUAGE_CODE.fullmatch(language)
    ):
        raise ValueError(f"language must be a code such as 'es', not {language!r:.60}")
