"""Mention detection: find the names of people and organisations."""

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._flags import following, last_flagged, previous
from sklearn_quote.quotes._words import RangeCounter, Words, cached_per_batch
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon

MAX_NAME_WORDS = 9
MIN_HEADLINE_WORDS = 5
# In languages that capitalise nouns, a word this long before a name is a compound title.
MIN_COMPOUND_LETTERS = 11


def find_mentions(words: Words, lexicon: Lexicon) -> tuple[Array, Array]:
    """Return the first and end word of each name, without its article and titles."""
    is_name = _are_name_words(words, lexicon)
    # The last words of "Ann Major" and "Rui Lobo Filho" are surnames, though listed as titles.
    is_surname = previous(is_name & lexicon.has(Kind.FIRST_NAME)) & ~lexicon.follows_gap
    is_surname |= previous(is_name) & lexicon.has(Kind.SUFFIX)
    is_title = lexicon.has(Kind.ROLE) & ~is_surname
    if not words.has_tagger:
        is_title |= _are_capitalised_nouns(words, lexicon, is_name)
    is_name |= _are_connectors(lexicon, is_name, is_title)

    continues_name = is_name & previous(is_name) & ~lexicon.follows_gap
    start = np.flatnonzero(is_name & ~continues_name)
    end = np.flatnonzero(is_name & ~following(continues_name))
    # An employer's acronym also counts as a title, and so does a noun before a first name.
    precedes_two_names = following(continues_name & ~lexicon.is_acronym & following(continues_name))
    is_title |= (
        lexicon.is_acronym
        & precedes_two_names
        & ~lexicon.has(Kind.ORGANISATION)
        & _are_long(words, 3)
    )
    is_title |= (
        words.has_tag("NOUN")
        & precedes_two_names
        & following(lexicon.has(Kind.FIRST_NAME))
        & ~lexicon.has(Kind.FIRST_NAME)
    )
    # Drop the title from "Senate Leader Ann Lee", but keep all of "General Motors".
    last_title = last_flagged(is_title)[end]
    last_organisation = last_flagged(lexicon.has(Kind.ORGANISATION))[end]
    is_organisation = last_organisation > last_title
    start = np.where(is_organisation, start, np.maximum(start, last_title + 1))
    # In "Secretary of State Ann Lee", the word after "of" belongs to the title.
    is_link = lexicon.has(Kind.LINK | Kind.PARTICLE) & ~lexicon.is_capital
    ends_title = previous(is_link & previous(is_title)) & following(lexicon.has(Kind.FIRST_NAME))
    start += (ends_title & ~lexicon.has(Kind.FIRST_NAME)).take(start, mode="clip") & (start < end)
    is_kept = (start <= end) & (end - start < MAX_NAME_WORDS)
    is_kept &= lexicon.is_capital.take(start, mode="clip")
    return start[is_kept], end[is_kept] + 1


def _are_long(words: Words, letters: int) -> Array:
    return words.lower.test(lambda word: len(word) >= letters and "." not in word)


def _are_name_words(words: Words, lexicon: Lexicon) -> Array:
    """Flag the words that are capitalised as names, and not because of their position."""
    is_never_name = lexicon.has(Kind.PRONOUN | Kind.ARTICLE | Kind.CALENDAR)
    is_capital = lexicon.is_capital & ~is_never_name
    never_names = np.flatnonzero(is_never_name & lexicon.is_acronym)
    is_capital[never_names] = [word.endswith(".") for word in words.word[never_names].tolist()]
    is_first_word = words.before.test(lambda gap: any(sign in gap for sign in "§¶“:"))
    is_inside = previous(lexicon.is_capital) & following(lexicon.is_capital) & ~lexicon.follows_gap
    is_capital &= ~(is_inside & lexicon.has(Kind.COMMON) & ~lexicon.is_acronym)
    in_headline = are_in_headlines(words, lexicon)
    is_sure = is_capital & ~is_first_word & ~in_headline
    ambiguous = np.flatnonzero(is_capital & ~is_sure)
    is_name_elsewhere = _occurs_among(words, ambiguous, is_sure)
    precedes_name = following(is_sure & ~lexicon.follows_gap)[ambiguous]
    is_never_lowercase = ~_occurs_among(words, ambiguous, ~lexicon.is_capital)
    if words.has_tagger:
        is_noun = words.has_tag("NOUN")[ambiguous]
        is_likely = words.has_tag("PROPN")[ambiguous] & (is_never_lowercase | precedes_name)
        is_likely |= is_noun & precedes_name & lexicon.has(Kind.ORGANISATION, ambiguous)
    else:
        precedes_speech_verb = following(words.is_speech_verb)[ambiguous]
        is_likely = is_never_lowercase & (precedes_name | precedes_speech_verb)
    is_likely |= lexicon.has(Kind.FIRST_NAME, ambiguous) & (is_never_lowercase | precedes_name)
    is_common = lexicon.has(Kind.COMMON, ambiguous) & ~(
        is_name_elsewhere & is_likely & precedes_name
    )
    is_sure[ambiguous] = (is_name_elsewhere | (is_likely & ~in_headline[ambiguous])) & ~is_common
    return is_sure


def are_in_headlines(words: Words, lexicon: Lexicon) -> Array:
    """Flag the words of sentences in title case, where only function words are in lower case."""
    start, end = words.sentences.offsets[:-1], words.sentences.offsets[1:]
    is_lower = words.shape.test(str.islower)
    is_function_word = lexicon.has(Kind.COMMON | Kind.ARTICLE | Kind.PARTICLE | Kind.LINK)
    is_function_word |= _are_clitics(words)
    has_lower = RangeCounter(is_lower & ~is_function_word).within(start, end) > 0
    return (~has_lower & (end - start >= MIN_HEADLINE_WORDS))[words.sentences.of]


@cached_per_batch
def _are_clitics(words: Words) -> Array:
    return words.lower.test(lambda word: word[0] == "'" or word == "n't")


def _are_capitalised_nouns(words: Words, lexicon: Lexicon, is_name: Array) -> Array:
    """Flag the common nouns of articles that capitalise every noun, as German does."""
    follows_article = previous(lexicon.has(Kind.ARTICLE)) & ~lexicon.follows_gap
    is_noun = follows_article & is_name & ~lexicon.is_acronym
    bounds = words.articles.offsets[:-1], words.articles.offsets[1:]
    capitalises = 2 * RangeCounter(is_noun).within(*bounds) > RangeCounter(follows_article).within(
        *bounds
    )
    rows = np.flatnonzero(is_name & capitalises[words.articles.of])
    precedes_name = following(is_name & ~lexicon.follows_gap)
    is_compound = _are_long(words, MIN_COMPOUND_LETTERS) & precedes_name
    precedes_two_names = precedes_name & following(precedes_name) & ~following(lexicon.is_acronym)
    flags = np.zeros(len(words), dtype=bool)
    flags[rows] = _occurs_among(words, rows, is_noun) | (is_compound | precedes_two_names)[rows]
    return flags


def _are_connectors(lexicon: Lexicon, is_name: Array, is_title: Array) -> Array:
    """Flag the one or two function words inside a name, as in "Bank of the West"."""
    has_no_gap = ~lexicon.follows_gap
    is_particle = lexicon.has(Kind.PARTICLE) & has_no_gap
    is_link = lexicon.has(Kind.PARTICLE | Kind.LINK) & has_no_gap
    before_name = following(is_name & has_no_gap)
    is_first_connector = is_particle & previous(is_name & ~is_title & ~lexicon.is_acronym)
    is_first_connector &= ~following(lexicon.is_acronym | lexicon.has(Kind.FIRST_NAME))
    is_organisation = is_name & lexicon.has(Kind.ORGANISATION)
    in_organisation = is_organisation | (is_name & has_no_gap & previous(is_organisation))
    follows_organisation = (is_particle | (is_link & ~lexicon.has(Kind.ARTICLE))) & previous(
        in_organisation
    )
    # "Bureau of Land and Water" is one name, but "the Bureau and Congress" is two.
    is_and = (
        lexicon.has(Kind.CONJUNCTION)
        & has_no_gap
        & previous(is_name & previous(follows_organisation))
    )
    is_first_connector |= (follows_organisation | is_and) & ~following(lexicon.has(Kind.FIRST_NAME))
    is_pair = is_first_connector & ~is_and & following(is_link & before_name)
    return (is_first_connector & before_name) | is_pair | previous(is_pair)


def _occurs_among(words: Words, rows: Array, among: Array) -> Array:
    """Tell whether each row's word, ignoring case, is flagged anywhere in the same article."""
    codes, size = words.lower.codes, len(words.lower.vocabulary.values)
    is_queried = np.zeros(size, dtype=bool)
    is_queried[codes[rows]] = True
    queried, flagged = (
        words.articles.of[part] * size + codes[part]
        for part in (rows, np.flatnonzero(among & is_queried[codes]))
    )
    return are_among(queried, flagged)


def are_among(keys: Array, known: Array) -> Array:
    """`np.isin` for non-negative keys. It is several times faster on arrays of these sizes."""
    known = np.sort(np.append(known, -1))
    return known[known.searchsorted(keys, side="right") - 1] == keys
