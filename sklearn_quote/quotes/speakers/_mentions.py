"""Where articles name people and bodies."""

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._words import Tally, Words
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon, following, previous

MAX_NAME_WORDS = 9
MIN_HEADLINE_WORDS = 5
# Where nouns have capitals, a word this long before a name is a compound title.
MIN_COMPOUND_LETTERS = 11


def find_mentions(words: Words, lexicon: Lexicon) -> tuple[Array, Array]:
    """Return the first and end word of each name, without its article and titles."""
    is_name = _are_name_words(words, lexicon)
    # "Ann Major" and "Rui Lobo Filho" end in no title.
    is_surname = previous(is_name & lexicon.has(Kind.FIRST_NAME)) & ~lexicon.follows_gap
    is_surname |= previous(is_name) & lexicon.has(Kind.SUFFIX)
    is_title = lexicon.has(Kind.ROLE) & ~is_surname
    if not words.has_grammar:
        is_title |= _are_capitalised_nouns(words, lexicon, is_name)
    is_name |= _are_joints(lexicon, is_name, is_title)

    goes_on = is_name & previous(is_name) & ~lexicon.follows_gap
    start, end = np.flatnonzero(is_name & ~goes_on), np.flatnonzero(is_name & ~following(goes_on))
    # An employer's acronym serves as a title too, as does a noun before a first name.
    leads_two = following(goes_on & ~lexicon.is_acronym & following(goes_on))
    is_title |= lexicon.is_acronym & leads_two & ~lexicon.has(Kind.BODY) & _are_long(words, 3)
    is_title |= (
        words.has_tag("NOUN")
        & leads_two
        & following(lexicon.has(Kind.FIRST_NAME))
        & ~lexicon.has(Kind.FIRST_NAME)
    )
    # "Senate Leader Ann Lee" names whoever follows the title, but "General Motors" is whole.
    last_title, last_body = (_latest(flags)[end] for flags in (is_title, lexicon.has(Kind.BODY)))
    is_body = last_body > last_title
    start = np.where(is_body, start, np.maximum(start, last_title + 1))
    # In "Secretary of State Ann Lee", the word after the link belongs to the title.
    is_link = lexicon.has(Kind.LINK | Kind.PARTICLE) & ~lexicon.is_capital
    ends_title = previous(is_link & previous(is_title)) & following(lexicon.has(Kind.FIRST_NAME))
    start += (ends_title & ~lexicon.has(Kind.FIRST_NAME)).take(start, mode="clip") & (start < end)
    is_kept = (start <= end) & (end - start < MAX_NAME_WORDS)
    is_kept &= lexicon.is_capital.take(start, mode="clip")
    return start[is_kept], end[is_kept] + 1


def _are_long(words: Words, letters: int) -> Array:
    return words.lower.test(lambda word: len(word) >= letters and "." not in word)


def _are_name_words(words: Words, lexicon: Lexicon) -> Array:
    """Flag the words whose capital is their own, and is not owed to where they stand."""
    is_plain = lexicon.has(Kind.PRONOUN | Kind.ARTICLE | Kind.CALENDAR)
    is_capital = lexicon.is_capital & ~is_plain
    plain = np.flatnonzero(is_plain & lexicon.is_acronym)
    is_capital[plain] = [word.endswith(".") for word in words.word[plain].tolist()]
    opens = words.before.test(lambda gap: any(sign in gap for sign in "§¶“:"))
    is_inside = previous(lexicon.is_capital) & following(lexicon.is_capital) & ~lexicon.follows_gap
    is_capital &= ~(is_inside & lexicon.has(Kind.COMMON) & ~lexicon.is_acronym)
    in_headline = _are_in_headlines(words, lexicon)
    is_sure = is_capital & ~opens & ~in_headline
    doubtful = np.flatnonzero(is_capital & ~is_sure)
    is_known = _recur(words, doubtful, is_sure)
    leads_name = following(is_sure & ~lexicon.follows_gap)[doubtful]
    is_new = ~_recur(words, doubtful, ~lexicon.is_capital)
    if words.has_grammar:
        is_noun = words.has_tag("NOUN")[doubtful]
        is_likely = words.has_tag("PROPN")[doubtful] & (is_new | leads_name)
        is_likely |= is_noun & leads_name & lexicon.has(Kind.BODY, doubtful)
    else:
        is_likely = is_new & (leads_name | following(words.is_speech_verb)[doubtful])
    is_likely |= lexicon.has(Kind.FIRST_NAME, doubtful) & (is_new | leads_name)
    is_common = lexicon.has(Kind.COMMON, doubtful) & ~(is_known & is_likely & leads_name)
    is_sure[doubtful] = (is_known | (is_likely & ~in_headline[doubtful])) & ~is_common
    return is_sure


def _are_in_headlines(words: Words, lexicon: Lexicon) -> Array:
    """Flag the sentences that give a capital to all but their smallest words."""
    start, end = words.sentences.offsets[:-1], words.sentences.offsets[1:]
    is_lower = words.shape.test(str.islower)
    is_small = lexicon.has(Kind.COMMON | Kind.ARTICLE | Kind.PARTICLE | Kind.LINK)
    is_small |= words.lower.test(lambda word: word[0] == "'" or word == "n't")
    has_lower = Tally(is_lower & ~is_small).within(start, end) > 0
    return (~has_lower & (end - start >= MIN_HEADLINE_WORDS))[words.sentences.of]


def _are_capitalised_nouns(words: Words, lexicon: Lexicon, is_name: Array) -> Array:
    """Flag the nouns of articles that, as in German, give every noun a capital."""
    follows_article = previous(lexicon.has(Kind.ARTICLE)) & ~lexicon.follows_gap
    is_noun = follows_article & is_name & ~lexicon.is_acronym
    bounds = words.articles.offsets[:-1], words.articles.offsets[1:]
    capitalises = 2 * Tally(is_noun).within(*bounds) > Tally(follows_article).within(*bounds)
    rows = np.flatnonzero(is_name & capitalises[words.articles.of])
    leads = following(is_name & ~lexicon.follows_gap)
    is_compound = _are_long(words, MIN_COMPOUND_LETTERS) & leads
    leads_two = leads & following(leads) & ~following(lexicon.is_acronym)
    flags = np.zeros(len(words), dtype=bool)
    flags[rows] = _recur(words, rows, is_noun) | (is_compound | leads_two)[rows]
    return flags


def _are_joints(lexicon: Lexicon, is_name: Array, is_title: Array) -> Array:
    """Flag the one or two small words inside a name, as in "Bank of the West"."""
    is_tight = ~lexicon.follows_gap
    is_particle = lexicon.has(Kind.PARTICLE) & is_tight
    is_link = lexicon.has(Kind.PARTICLE | Kind.LINK) & is_tight
    before_name = following(is_name & is_tight)
    opens = is_particle & previous(is_name & ~is_title & ~lexicon.is_acronym)
    opens &= ~following(lexicon.is_acronym | lexicon.has(Kind.FIRST_NAME))
    is_body = is_name & lexicon.has(Kind.BODY)
    in_body = is_body | (is_name & is_tight & previous(is_body))
    of_body = (is_particle | (is_link & ~lexicon.has(Kind.ARTICLE))) & previous(in_body)
    # "Bureau of Land and Water" goes on where "the Bureau and Congress" does not.
    is_and = lexicon.has(Kind.CONJUNCTION) & is_tight & previous(is_name & previous(of_body))
    opens |= (of_body | is_and) & ~following(lexicon.has(Kind.FIRST_NAME))
    is_pair = opens & ~is_and & following(is_link & before_name)
    return (opens & before_name) | is_pair | previous(is_pair)


def _recur(words: Words, rows: Array, among: Array) -> Array:
    """Tell whether each row's word, in any case, is a flagged one somewhere in its article."""
    codes, size = words.lower.codes, len(words.lower.vocabulary.values)
    is_asked = np.zeros(size, dtype=bool)
    is_asked[codes[rows]] = True
    asked, flagged = (
        words.articles.of[part] * size + codes[part]
        for part in (rows, np.flatnonzero(among & is_asked[codes]))
    )
    return are_among(asked, flagged)


def are_among(keys: Array, known: Array) -> Array:
    """`np.isin` for keys from 0 up, and several times quicker on these sizes."""
    known = np.sort(np.append(known, -1))
    return known[known.searchsorted(keys, side="right") - 1] == keys


def _latest(flags: Array) -> Array:
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))
