"""What speaks for each candidate. No clue is a word, so what is learned serves any language."""

import numpy as np

from sklearn_quote._core.samples import Array, owners
from sklearn_quote._core.table import Column, Table
from sklearn_quote.quotes._words import Tally
from sklearn_quote.quotes.speakers._lexicon import Kind, Takes
from sklearn_quote.quotes.speakers._scene import Choices, Scene
from sklearn_quote.quotes.speakers._sources import NOBODY, Form

Clues = dict[str, Array]
MAX_VALUE = 15
# Where a mention stands. 0 is kept for the row of NOBODY.
BEFORE, AFTER, IN_PHRASE, IN_SOURCE, BESIDE_SOURCE = range(1, 6)

_OF_CANDIDATE = (
    "side", "rank", "sentences", "paragraphs", "left", "right", "sort", "length", "count",
    "is_subject", "subject_rank", "person_rank", "spoke_last", "spoke_before", "speaks_next",
    "times_quoted", "agreement", "is_described", "in_content", "is_first",
)  # fmt: skip
_OF_READING = (
    "article", "is_plural", "has_complement", "last_source", "has_described", "lead",
    "repeats_head", "follows_colon",
)  # fmt: skip
TEMPLATES = (
    *((name,) for name in _OF_CANDIDATE),
    *(("form", name) for name in _OF_CANDIDATE),
    *(("is_anaphor", "side", name) for name in _OF_CANDIDATE[1:]),
    *(("is_anaphor", "side", name) for name in _OF_READING),
    *(("form", "is_nobody", name) for name in _OF_READING),
    ("form", "side", "sort"),
    ("form", "side", "left"),
    ("side", "left", "right"),
    ("is_anaphor", "side", "is_subject", "sentences"),
    ("is_anaphor", "spoke_last", "last_source", "subject_rank"),
    ("is_anaphor", "spoke_last", "lead"),
    ("spoke_last", "repeats_head"),
    ("follows_colon", "side", "is_subject", "sentences"),
    ("form", "sort", "is_plural"),
    ("is_anaphor", "sort", "is_subject"),
)


def table_of(offsets: Array, clues: Clues) -> Table:
    columns = {name: Column.clipped(values, MAX_VALUE) for name, values in clues.items()}
    return Table.from_columns(offsets, columns, TEMPLATES)


def clues_of(scene: Scene, choices: Choices, speakers: Array) -> Clues:
    """Describe each row by small numbers. A candidate's clues are from 1 up, and 0 for NOBODY."""
    is_nobody = choices.mention == NOBODY
    last, following = _neighbours(scene, speakers)
    of_candidate = _of_name(scene, choices) | _of_place(scene, choices)
    of_candidate |= _of_turns(scene, choices, speakers, last, following)
    clues = {name: (values + 1) * ~is_nobody for name, values in of_candidate.items()}
    of_reading = _of_reading(scene, speakers, last)
    clues |= {name: values[choices.reading] for name, values in of_reading.items()}
    return clues | {"is_nobody": is_nobody}


def _neighbours(scene: Scene, speakers: Array) -> tuple[Array, Array]:
    """Find the last and the next reading of the article that has a noun for its source, or -1."""
    sources = scene.sources
    full = np.flatnonzero((sources.form < Form.PRONOUN) | (speakers != NOBODY))
    rows, padded = np.arange(len(sources)), np.append(full, -1)
    last, following = padded[full.searchsorted(rows) - 1], padded[full.searchsorted(rows + 1)]
    return (
        np.where(sources.article[last] == sources.article, last, -1),
        np.where(sources.article[following] == sources.article, following, -1),
    )


def _of_reading(scene: Scene, speakers: Array, last: Array) -> Clues:
    words, lexicon, sources = scene.words, scene.lexicon, scene.sources
    start, has_source = sources.start, sources.has_source
    opening = np.minimum(start, sources.first)
    before = np.maximum(np.roll(np.maximum(sources.end, sources.last), 1) - 1, 0)
    follows = (np.roll(sources.article, 1) == sources.article) & (np.arange(len(sources)) > 0)
    sentences, paragraphs = (
        runs.of[opening] - runs.of[before] for runs in (words.sentences, words.paragraphs)
    )
    article = lexicon.has(Kind.DEFINITE, start) + 2 * lexicon.has(Kind.INDEFINITE, start)
    heads = words.lower.codes[sources.head]
    is_plural = np.array([word.endswith("s") for word in words.lower[sources.head].tolist()])
    return {
        "form": sources.form,
        "is_anaphor": sources.form >= Form.PRONOUN,
        "article": article * has_source,
        "is_plural": is_plural & has_source,
        "has_complement": sources.phrase_end < sources.end,
        "has_described": scene.described != NOBODY,
        "repeats_head": (last >= 0) & has_source & (heads == heads[last]),
        "follows_colon": words.before.test(lambda gap: ":" in gap)[sources.first],
        "last_source": (last >= 0) * (1 + (speakers[last] != NOBODY)),
        # How closely this quotation follows the one before.
        "lead": follows * (1 + np.clip(sentences, 0, 2) + 3 * (paragraphs > 0)),
    }


def _of_name(scene: Scene, choices: Choices) -> Clues:
    names, sources = scene.names, scene.sources
    _, reading, _, bearer = choices
    wanted, seems = sources.takes[reading], names.seems_to_take[bearer]
    described = np.append(names.bearer, NOBODY)[scene.described]
    # Places and bodies follow articles and prepositions, and people seldom do.
    is_governed = sources.is_link[names.start - 1] | scene.lexicon.has(
        Kind.ARTICLE, names.start - 1
    )
    stands_free = names.total(~is_governed | scene.lexicon.follows_gap[names.start]) > 0
    sorts = [names.is_person, names.is_body, names.is_acronym, names.is_thing, stands_free]
    return {
        "sort": np.select(sorts, range(len(sorts)), len(sorts))[bearer],
        "length": np.minimum(names.end - names.start, 4)[bearer],
        "count": np.searchsorted([2, 3, 6], names.count[bearer], side="right"),
        "agreement": np.select(
            [wanted == Takes.ANY, seems == Takes.ANY, seems == wanted], [0, 1, 2], 3
        ),
        "is_described": described[reading] == bearer,
        "is_first": names.bearer[names.article.searchsorted(names.article)][bearer] == bearer,
    }


def _of_place(scene: Scene, choices: Choices) -> Clues:
    words, lexicon, names, sources = scene.words, scene.lexicon, scene.names, scene.sources
    _, reading, mention, bearer = choices
    start, end = names.start, names.end
    is_verb = np.append(words.has_tag("VERB", "AUX") | words.is_speech_verb, False)
    is_comma, is_gap = (
        np.append(flags, True) for flags in (lexicon.follows_comma, lexicon.follows_gap)
    )
    lefts = [
        is_comma[start],
        lexicon.follows_bracket[start],
        is_gap[start],
        names.is_titled,
        sources.is_link[start - 1],
        lexicon.has(Kind.ARTICLE, start - 1),
        is_verb[start - 1],
    ]
    is_colon = np.append(words.before.test(lambda gap: ":" in gap), False)
    is_possessive = np.append(words.lower.test("'s".__eq__), False)
    is_link = np.append(sources.is_link, False)
    rights = [
        is_colon[end],
        is_comma[end],
        is_gap[end],
        is_verb[end],
        is_link[end],
        is_possessive[end],
    ]
    right = np.select(rights, range(len(rights)), len(rights))
    is_governed = sources.is_link[start - 1] & ~is_gap[start]
    is_early = Tally(is_verb).within(words.sentences.start[start], start) == 0
    is_subject = ~is_governed & ~is_possessive[end] & (is_early | is_verb[end])
    is_subject &= ~sources.is_content[start]
    is_subject[sources.named[sources.named != NOBODY]] = True

    at, place, stop = start[mention], sources.start[reading], sources.end[reading]
    is_beside = (words.clauses[0][at] == stop) & ~sources.is_content[at] & (at - stop < 4)
    is_beside = (is_beside | (at == stop)) & sources.has_source[reading]
    sides = [at < place, at < sources.phrase_end[reading], at < stop, is_beside]
    side = np.select(sides, [BEFORE, IN_PHRASE, IN_SOURCE, BESIDE_SOURCE], AFTER)
    is_before = (side == BEFORE) & (mention != NOBODY)
    sentences, paragraphs = (
        np.abs(runs.of[at] - runs.of[place]) for runs in (words.sentences, words.paragraphs)
    )
    is_own = (sources.first[reading] <= at) & (at < sources.last[reading])
    ranks = {
        "rank": is_before,
        "subject_rank": is_before & is_subject[mention],
        "person_rank": is_before & names.is_person[bearer],
    }
    return {name: _rank(choices, at, among) for name, among in ranks.items()} | {
        "side": side - 1,
        "sentences": np.searchsorted([1, 2, 3, 5, 9], sentences, side="right"),
        "paragraphs": np.minimum(paragraphs, 3),
        "left": np.select(lefts, range(len(lefts)), len(lefts))[mention],
        "right": right[mention],
        "is_subject": is_subject[mention],
        "in_content": sources.is_content[at] * (1 + is_own),
    }


def _rank(choices: Choices, places: Array, among: Array) -> Array:
    """Number a reading's flagged rows from the last in the text: 1, 2, or 3 for any other."""
    sample, ranks = owners(choices.offsets), among * 3
    for rank in (1, 2):
        left = np.where(ranks == 3, places, -1)
        latest = np.maximum.reduceat(left, choices.offsets[:-1])[sample]
        ranks[(left == latest) & (left >= 0)] = rank
    return ranks


def _of_turns(
    scene: Scene, choices: Choices, speakers: Array, last: Array, following: Array
) -> Clues:
    _, reading, _, bearer = choices
    padded = np.append(speakers, NOBODY)
    times = np.bincount(speakers[speakers != NOBODY], minlength=len(scene.names))
    return {
        "spoke_last": padded[last][reading] == bearer,
        "spoke_before": padded[np.append(last, -1)[last]][reading] == bearer,
        "speaks_next": padded[following][reading] == bearer,
        "times_quoted": np.minimum(times[bearer], 2),
    }
