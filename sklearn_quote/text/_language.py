"""Languages, which are data files in ``languages/``."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from importlib.resources import files
from typing import Any

_FOLDER = files(__package__) / "languages"
_CHARACTERS_TO_RECOGNISE = 2000
LANGUAGE_CODE = re.compile("[a-zA-Z]{2,3}([-_][a-zA-Z]{2})?")
ANY_LANGUAGE = "mul"  # ISO 639's code for several languages


@dataclass(frozen=True)
class Language:
    """The words and marks of a language; ``languages/default.toml`` describes each field.

    It is plain data: ``Language(**json.loads(json.dumps(asdict(language))))`` equals it.
    """

    code: str
    speech_verbs: dict[str, str]
    clause_verbs: tuple[str, ...]
    source_prepositions: tuple[str, ...]
    pronouns: dict[str, str]
    complementizers: tuple[str, ...]
    common_words: tuple[str, ...]
    spelling_clues: tuple[str, ...]
    opening_marks: tuple[str, ...]
    closing_marks: tuple[str, ...]
    single_marks: tuple[str, ...]
    dialogue_dashes: tuple[str, ...]
    clitics: tuple[str, ...]
    elisions: tuple[str, ...]
    abbreviations: tuple[str, ...]
    number_abbreviations: tuple[str, ...]
    definite_articles: tuple[str, ...] = ()
    indefinite_articles: tuple[str, ...] = ()
    name_particles: tuple[str, ...] = ()
    name_links: tuple[str, ...] = ()
    conjunctions: tuple[str, ...] = ()
    name_suffixes: tuple[str, ...] = ()
    calendar_words: tuple[str, ...] = ()
    body_words: tuple[str, ...] = ()
    document_words: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    masculine_titles: tuple[str, ...] = ()
    feminine_titles: tuple[str, ...] = ()
    masculine_names: tuple[str, ...] = ()
    feminine_names: tuple[str, ...] = ()
    masculine_endings: tuple[str, ...] = ()
    feminine_endings: tuple[str, ...] = ()
    other_pronouns: dict[str, str] = field(default_factory=dict)
    drops_subjects: bool = True
    thought_verbs: tuple[str, ...] = ()
    credit_words: tuple[str, ...] = ()
    generic_bodies: tuple[str, ...] = ()
    outlet_words: tuple[str, ...] = ()
    inverted_subjects: tuple[str, ...] = ()
    splits_unspaced_scripts: bool = False
    plain_punctuation: dict[str, str] = field(default_factory=dict)
    name_like_titles: tuple[str, ...] = ()
    company_suffixes: tuple[str, ...] = ()
    place_prepositions: tuple[str, ...] = ()
    outlet_cues: tuple[str, ...] = ()
    body_openings: tuple[str, ...] = ()
    impersonal_openings: tuple[str, ...] = ()
    negations: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # JSON and TOML give lists.
        for entry in fields(self):
            if isinstance(value := getattr(self, entry.name), list):
                object.__setattr__(self, entry.name, tuple(value))
            if isinstance(value, list | tuple) and "" in value:
                raise ValueError(f"the language's {entry.name} have an empty entry")
        if any(len(a) != 1 or len(b) != 1 for a, b in self.plain_punctuation.items()):
            raise ValueError("the language's plain_punctuation must be single characters")

    def is_speech_verb(self, word: str) -> bool:
        """Tell whether a word is a speech verb, in any case and with any hyphenated pronoun."""
        return word.lower().partition("-")[0] in self.speech_verbs

    def reports_thought(self, cue: Iterable[str]) -> bool:
        """Tell whether a cue has a word of thought, and no verb that can only report speech.

        >>> english = load_language("en")
        >>> english.reports_thought(["is", "worried"]), english.reports_thought(["voiced", "hope"])
        (True, False)
        """
        forms = {word.lower().partition("-")[0] for word in cue}
        others = forms.difference(self.thought_verbs)
        return others != forms and not any(form in self.speech_verbs for form in others)


@cache
def known_languages() -> tuple[str, ...]:
    """Return the codes of the languages that have a data file."""
    names = {file.name for file in _FOLDER.iterdir()} - {"default.toml"}
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


@cache
def load_language(code: str) -> Language:
    """Return the language of a code; an unknown one has the default marks and no words.

    >>> load_language("pt-BR").speech_verbs["disseram"]
    'dizer'
    """
    base = re.split("[-_]", code.strip().lower())[0]
    known = base in known_languages()
    data = _read("default") | (_read(base) if known else {})
    thought, endings = data["thought_verbs"], data["speech_verbs"]["endings"]
    thought_forms = _inflect(thought["lemmas"], endings, thought["irregular"])
    data["thought_verbs"] = sorted({*thought_forms, *thought["others"].split()})
    data["speech_verbs"] = _inflect(**data["speech_verbs"])
    data = {
        name: value.split() if isinstance(value, str) else value for name, value in data.items()
    }
    return Language(code=base if known else code, **data)


@cache
def any_language() -> Language:
    """Return the language for texts in any: the defaults, and some lists of all the known ones."""
    known = list(map(load_language, known_languages()))
    lists: dict[str, Any] = {
        name: sorted({form for language in known for form in getattr(language, name)})
        for name in (
            "abbreviations",
            "number_abbreviations",
            "clitics",
            "elisions",
            "thought_verbs",
        )
    }
    default = load_language(ANY_LANGUAGE)
    return replace(
        default,
        opening_marks=(*default.opening_marks, "「", "『"),
        closing_marks=(*default.closing_marks, "」", "』"),
        inverted_subjects=("il", "elle", "ils", "elles", "t-il", "t-elle", "t-on"),
        splits_unspaced_scripts=True,
        plain_punctuation=dict(zip("。।۔։።！？؟，、،：；؛（）", ".....!??,,,:;;()", strict=True)),
        **lists,
    )


def recognise_language(text: str) -> str:
    """Return the code of the known language that best matches a text's start; "en" on a tie.

    >>> recognise_language("«Vamos recorrer», disse o advogado.")
    'pt'
    """
    opening = unicodedata.normalize("NFC", text.lstrip()[:_CHARACTERS_TO_RECOGNISE]).lower()
    words = re.findall(r"\w+(?:['’]\w+)?", opening)

    def similarity(code: str) -> tuple[int, int, bool]:
        language = load_language(code)
        common = {*language.common_words, *language.pronouns}
        known = sum(word in common or word in language.speech_verbs for word in words)
        padded = f" {' '.join(words)} "
        return known, sum(map(padded.count, language.spelling_clues)), code == "en"

    return max(known_languages(), key=similarity)


def commonest_language(texts: Iterable[str]) -> str:
    """Return the code that most of the texts are recognised as; "en" if there are none."""
    counts = Counter(map(recognise_language, texts))
    return max(counts, key=counts.__getitem__, default="en")


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _inflect(lemmas: str, endings: dict[str, str], irregular: dict[str, str]) -> dict[str, str]:
    """Map each form of each verb to its lemma."""
    forms: dict[str, str] = {}
    for lemma in lemmas.split():
        ending = max(filter(lemma.endswith, endings), key=len)
        stem = lemma.removesuffix(ending)
        forms |= {stem + suffix: lemma for suffix in endings[ending].split()}
    for lemma, listed in irregular.items():
        forms |= dict.fromkeys([lemma, *listed.split()], lemma)
    return forms | {lemma: lemma for lemma in lemmas.split()}
