"""Features from a candidate speaker's mentions all over the article."""

import numpy as np

from sklearn_quote._core.samples import Array, owners, ranges
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes.speakers._context import SpeakerCandidates, SpeakerContext
from sklearn_quote.quotes.speakers._descriptions import Tie
from sklearn_quote.quotes.speakers._lexicon import Kind
from sklearn_quote.quotes.speakers._sources import NOBODY

MAX_SOURCE_WORDS = 12


def source_features(context: SpeakerContext) -> dict[str, Array]:
    """Describe each attribution's source."""
    sources, names, layout = context.sources, context.names, layout_of(context.words)
    n_names = names.start.searchsorted(sources.end) - names.start.searchsorted(sources.start)
    return {
        "wanted": sources.agreement,
        "names_in_source": np.minimum(n_names, 2),
        "source_in_headline": layout.is_headline[sources.start],
        "has_name": sources.named != NOBODY,
        "is_direct": sources.is_direct,
    }


def salience_features(
    context: SpeakerContext, candidates: SpeakerCandidates, speakers: Array, is_subject: Array
) -> dict[str, Array]:
    """Describe each row's entity. `is_subject` has a flag for each mention."""
    words, names, sources = context.words, context.names, context.sources
    _, attribution, _, entity = candidates
    position, sentence = sources.start[attribution], words.sentences.of
    subject = _latest(names.entity[is_subject], names.start[is_subject], entity, position)
    spoke = np.flatnonzero(speakers != NOBODY)
    turn = _latest(speakers[spoke], spoke, entity, attribution)
    turns_since = spoke.searchsorted(attribution) - spoke.searchsorted(turn)
    by_count = np.lexsort((-names.count, names.article))
    count_rank = np.argsort(by_count) - names.article.searchsorted(names.article)
    in_headline = names.count_by_entity(layout_of(words).is_headline[names.start]) > 0
    is_thing = ~names.is_person & (names.is_organisation | names.usually_has_article)
    descriptions = context.descriptions
    tie = descriptions.tie(entity, sources.head[attribution])
    return {
        "type": _types(context)[entity],
        "pronoun": (names.likely_agreement * ~is_thing)[entity],
        "subject_distance": _binned(
            sentence[position] - sentence[subject], subject, [1, 2, 3, 5, 9]
        ),
        "turns_since": _binned(turns_since, turn, [2, 3, 5]),
        "times_subject": np.minimum(names.count_by_entity(is_subject), 3)[entity],
        "count_rank": np.minimum(count_rank, 3)[entity],
        "in_headline": in_headline[entity],
        "tie": np.where(sources.has_source[attribution], tie, Tie.NONE),
        "shared_words": _shared_words(context, candidates),
        "is_named": np.append(names.entity, NOBODY)[sources.named[attribution]] == entity,
        "has_last_word": sources.has_source[attribution]
        & (descriptions.tie(entity, sources.end[attribution] - 1) == Tie.IN_NAME),
    }


def _types(context: SpeakerContext) -> Array:
    """Sort the entities into people, bodies, places and the rest, by the evidence for each."""
    names, lexicon = context.names, context.lexicon
    has_first_name = lexicon.has(Kind.FIRST_NAME, names.start)
    is_long = names.end - names.start > 1
    types = [
        names.is_organisation,
        names.is_acronym,
        lexicon.has(Kind.PLACE, names.end - 1) & ~(has_first_name & is_long),
        has_first_name & is_long,
        names.is_person,
        has_first_name,
        lexicon.has(Kind.ORDINARY, names.start) & is_long,
        lexicon.has(Kind.ORDINARY, names.start),
        names.usually_has_article,
        is_long,
    ]
    return np.select(types, range(len(types)), len(types))


def _shared_words(context: SpeakerContext, candidates: SpeakerCandidates) -> Array:
    """Count the source's words, but for its head, that describe the entity, up to 2."""
    sources, descriptions, attribution = (
        context.sources,
        context.descriptions,
        candidates.attribution,
    )
    start = sources.start[attribution]
    word, offsets = ranges(start, np.minimum(sources.end[attribution], start + MAX_SOURCE_WORDS))
    row = owners(offsets)
    is_shared = descriptions.is_descriptive[word] & (word != sources.head[attribution][row])
    is_shared &= descriptions.tie(candidates.entity[row], word) < Tie.NEAR
    return np.minimum(np.bincount(row[is_shared], minlength=len(attribution)), 2)


def _latest(entities: Array, places: Array, entity: Array, place: Array) -> Array:
    """Among some entities and their places, find each `entity`'s last before `place`, or -1."""
    size = max(places.max(initial=0), place.max(initial=0)) + 1
    keys = np.sort(np.append(entities * size + places, -size * 2))
    found = keys[keys.searchsorted(entity * size + place) - 1]
    return np.where(found // size == entity, found % size, -1)


def _binned(distance: Array, found: Array, edges: list[int]) -> Array:
    """Bin distances, with a last bin for where nothing was found."""
    return np.where(found < 0, len(edges) + 1, np.searchsorted(edges, distance, side="right"))
