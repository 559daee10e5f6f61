"""The features of candidate speakers."""

import numpy as np

from sklearn_quote._core.samples import Array, owners
from sklearn_quote._core.table import Column, Table
from sklearn_quote.quotes._added_features import tokens_of, with_added_features, with_added_pairs
from sklearn_quote.quotes._word_columns import word_column
from sklearn_quote.quotes._words import RangeCounter, Words
from sklearn_quote.quotes.speakers._context import SpeakerCandidates, SpeakerContext
from sklearn_quote.quotes.speakers._lexicon import Agreement, Kind
from sklearn_quote.quotes.speakers._salience import salience_features, source_features
from sklearn_quote.quotes.speakers._sources import NOBODY, Form
from sklearn_quote.quotes.speakers._templates import TEMPLATES

Features = dict[str, Array]
MAX_VALUE = 15
PLACES_OF_ADDED_FEATURES = ("source", "nameless_source", "name_first", "name_last")
# A mention's position relative to the source. 0 is reserved for the row of NOBODY.
BEFORE, AFTER, IN_PHRASE, IN_SOURCE, BESIDE_SOURCE = range(1, 6)


def feature_table(offsets: Array, features: Features, words: Words, places: Features) -> Table:
    """Make the model's table. `places` are words, whose columns and added features it gets."""
    columns = {name: Column.clipped(values, MAX_VALUE) for name, values in features.items()}
    for name in {name for template in TEMPLATES for name in template if ":" in name}:
        place, _, column = name.partition(":")
        columns[name] = word_column(words, column).at(places[place])
    table = Table.from_columns(offsets, columns, TEMPLATES)
    tokens = {place: tokens_of(words, places[place]) for place in PLACES_OF_ADDED_FEATURES}
    return with_added_pairs(
        with_added_features(table, words, tokens), words, "source", "name_first"
    )


def candidate_places(context: SpeakerContext, candidates: SpeakerCandidates) -> Features:
    """Find the words that describe each candidate, or -1."""
    names, sources, attribution = context.names, context.sources, candidates.attribution
    head = np.where(sources.has_source, sources.head, -1)[attribution]
    return {
        "source": head,
        "source_first": np.where(sources.has_source, sources.start, -1)[attribution],
        "cue": sources.cue[attribution],
        "nameless_source": np.where(candidates.entity == NOBODY, head, -1),
        "name_first": np.append(names.start, -1)[candidates.entity],
        "name_last": np.append(names.end - 1, -1)[candidates.entity],
        "mention": np.append(names.start, -1)[candidates.mention],
    }


def candidate_features(
    context: SpeakerContext, candidates: SpeakerCandidates, speakers: Array
) -> Features:
    """Describe each row by small integers. A candidate's own features start at 1; NOBODY has 0."""
    is_nobody = candidates.mention == NOBODY
    last, following = _neighbours(context, speakers)
    of_candidate = _entity_features(context, candidates) | _position_features(context, candidates)
    of_candidate |= _turn_features(context, candidates, speakers, last, following)
    of_candidate |= salience_features(context, candidates, speakers, _are_subjects(context))
    features = {name: (values + 1) * ~is_nobody for name, values in of_candidate.items()}
    of_attribution = _attribution_features(context, speakers, last) | source_features(context)
    features |= {name: values[candidates.attribution] for name, values in of_attribution.items()}
    return features | {"is_nobody": is_nobody}


def _neighbours(context: SpeakerContext, speakers: Array) -> tuple[Array, Array]:
    """Find each attribution's previous and next one in the article, or -1.

    Only those count whose source is a noun or whose speaker is already resolved.
    """
    sources = context.sources
    with_noun = np.flatnonzero((sources.form < Form.PRONOUN) | (speakers != NOBODY))
    rows, padded = np.arange(len(sources)), np.append(with_noun, -1)
    last = padded[with_noun.searchsorted(rows) - 1]
    following = padded[with_noun.searchsorted(rows + 1)]
    return (
        np.where(sources.article[last] == sources.article, last, -1),
        np.where(sources.article[following] == sources.article, following, -1),
    )


def _attribution_features(context: SpeakerContext, speakers: Array, last: Array) -> Features:
    words, lexicon, sources = context.words, context.lexicon, context.sources
    start, has_source = sources.start, sources.has_source
    opening = np.minimum(start, sources.first)
    before = np.maximum(np.roll(np.maximum(sources.end, sources.last), 1) - 1, 0)
    follows = (np.roll(sources.article, 1) == sources.article) & (np.arange(len(sources)) > 0)
    sentences, paragraphs = (
        segments.of[opening] - segments.of[before]
        for segments in (words.sentences, words.paragraphs)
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
        "has_described": context.description_match != NOBODY,
        "repeats_head": (last >= 0) & has_source & (heads == heads[last]),
        "follows_colon": words.before.test(lambda gap: ":" in gap)[sources.first],
        "last_source": (last >= 0) * (1 + (speakers[last] != NOBODY)),
        # How closely this quotation follows the one before.
        "lead": follows * (1 + np.clip(sentences, 0, 2) + 3 * (paragraphs > 0)),
    }


def _entity_features(context: SpeakerContext, candidates: SpeakerCandidates) -> Features:
    names, sources = context.names, context.sources
    _, attribution, _, entity = candidates
    of_source, of_entity = sources.agreement[attribution], names.likely_agreement[entity]
    described_entity = np.append(names.entity, NOBODY)[context.description_match]
    # Names of places and organisations follow articles and prepositions; people's seldom do.
    is_governed = sources.is_link[names.start - 1] | context.lexicon.has(
        Kind.ARTICLE, names.start - 1
    )
    is_ungoverned = ~is_governed | context.lexicon.follows_gap[names.start]
    has_ungoverned_mention = names.count_by_entity(is_ungoverned) > 0
    entity_types = [
        names.is_person,
        names.is_organisation,
        names.is_acronym,
        names.usually_has_article,
        has_ungoverned_mention,
    ]
    return {
        "sort": np.select(entity_types, range(len(entity_types)), len(entity_types))[entity],
        "length": np.minimum(names.end - names.start, 4)[entity],
        "count": np.searchsorted([2, 3, 6], names.count[entity], side="right"),
        "agreement": np.select(
            [of_source == Agreement.ANY, of_entity == Agreement.ANY, of_entity == of_source],
            [0, 1, 2],
            3,
        ),
        "is_described": described_entity[attribution] == entity,
        "is_first": names.entity[names.article.searchsorted(names.article)][entity] == entity,
    }


def _are_subjects(context: SpeakerContext) -> Array:
    """Flag the mentions that are sources, or stand before a verb with no preposition."""
    words, sources, start, end = (
        context.words,
        context.sources,
        context.names.start,
        context.names.end,
    )
    is_verb = np.append(words.has_tag("VERB", "AUX") | words.is_speech_verb, False)
    is_possessive = np.append(words.lower.test("'s".__eq__), False)
    is_governed = sources.is_link[start - 1] & ~context.lexicon.follows_gap[start]
    precedes_verbs = RangeCounter(is_verb).within(words.sentences.start[start], start) == 0
    has_verb_next = is_verb[end] & (end < words.articles.end[start])
    is_subject = ~is_governed & ~is_possessive[end] & (precedes_verbs | has_verb_next)
    if context.has_name_model:
        # In "Lee, who met Ruiz, said", the verb after the comma is not Ruiz's.
        follows_verb = word_column(words, "past_major1").test(lambda label: "V" in label)
        has_gap = np.append(context.lexicon.follows_gap, True)
        is_subject &= ~(follows_verb[start] & has_gap[end] & ~precedes_verbs)
    is_subject &= ~sources.is_content[start]
    is_subject[sources.named[sources.named != NOBODY]] = True
    return is_subject


def _position_features(context: SpeakerContext, candidates: SpeakerCandidates) -> Features:
    words, lexicon, names, sources = context.words, context.lexicon, context.names, context.sources
    _, attribution, mention, entity = candidates
    start, end = names.start, names.end
    is_verb = np.append(words.has_tag("VERB", "AUX") | words.is_speech_verb, False)
    is_comma, is_gap = np.append(lexicon.follows_comma, False), np.append(lexicon.follows_gap, True)
    left_contexts = [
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
    right_contexts = [
        is_colon[end],
        is_comma[end],
        is_gap[end],
        is_verb[end],
        is_link[end],
        is_possessive[end],
    ]
    right = np.select(right_contexts, range(len(right_contexts)), len(right_contexts))
    is_subject = _are_subjects(context)

    mention_start = start[mention]
    source_start, source_end = sources.start[attribution], sources.end[attribution]
    is_beside = (
        (words.clauses[0][mention_start] == source_end)
        & ~sources.is_content[mention_start]
        & (mention_start - source_end < 4)
    )
    is_beside = (is_beside | (mention_start == source_end)) & sources.has_source[attribution]
    sides = [
        mention_start < source_start,
        mention_start < sources.phrase_end[attribution],
        mention_start < source_end,
        is_beside,
    ]
    side = np.select(sides, [BEFORE, IN_PHRASE, IN_SOURCE, BESIDE_SOURCE], AFTER)
    is_before = (side == BEFORE) & (mention != NOBODY)
    sentences, paragraphs = (
        np.abs(segments.of[mention_start] - segments.of[source_start])
        for segments in (words.sentences, words.paragraphs)
    )
    content_start, content_end = sources.first[attribution], sources.last[attribution]
    in_own_content = (content_start <= mention_start) & (mention_start < content_end)
    # A name fits if it is a person's whose pronoun may be the source's, or a body's for a body.
    wanted, agreement = sources.agreement[attribution], names.likely_agreement[entity]
    fits = (wanted == Agreement.ANY) | (agreement == Agreement.ANY) | (wanted == agreement)
    is_thing = np.isin(sources.form, (Form.ORGANISATION, Form.DOCUMENT))[attribution]
    fits &= names.is_person[entity] != (is_thing | (wanted == Agreement.IT))
    ranks = {
        "rank": is_before,
        "subject_rank": is_before & is_subject[mention],
        "person_rank": is_before & names.is_person[entity],
        "body_rank": is_before & (names.is_organisation | names.is_acronym)[entity],
        "fitting_rank": is_before & fits,
        "fitting_subject_rank": is_before & fits & is_subject[mention],
    }
    return {name: _rank(candidates, mention_start, among) for name, among in ranks.items()} | {
        "side": side - 1,
        "sentences": np.searchsorted([1, 2, 3, 5, 9], sentences, side="right"),
        "paragraphs": np.minimum(paragraphs, 3),
        "left": np.select(left_contexts, range(len(left_contexts)), len(left_contexts))[mention],
        "right": right[mention],
        "is_subject": is_subject[mention],
        "in_content": sources.is_content[mention_start] * (1 + in_own_content),
    }


def _rank(candidates: SpeakerCandidates, positions: Array, among: Array) -> Array:
    """Rank each attribution's flagged rows from the last in the text: 1, 2, or 3 for the rest."""
    sample, ranks = owners(candidates.offsets), among * 3
    for rank in (1, 2):
        unranked = np.where(ranks == 3, positions, -1)
        latest = np.maximum.reduceat(unranked, candidates.offsets[:-1])[sample]
        ranks[(unranked == latest) & (unranked >= 0)] = rank
    return ranks


def _turn_features(
    context: SpeakerContext,
    candidates: SpeakerCandidates,
    speakers: Array,
    last: Array,
    following: Array,
) -> Features:
    _, attribution, _, entity = candidates
    padded = np.append(speakers, NOBODY)
    times = np.bincount(speakers[speakers != NOBODY], minlength=len(context.names))
    return {
        "spoke_last": padded[last][attribution] == entity,
        "spoke_before": padded[np.append(last, -1)[last]][attribution] == entity,
        "speaks_next": padded[following][attribution] == entity,
        "times_quoted": np.minimum(times[entity], 2),
    }
