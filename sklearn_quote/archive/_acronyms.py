"""The organisations that articles spell out their speakers' acronyms as."""

from collections import Counter, defaultdict

from sklearn_quote.archive._clues import spelled_out
from sklearn_quote.archive._evidence import Evidence
from sklearn_quote.archive._names import Name, words_of

# For an acronym's letters, the articles that spell it out as each name.
Meanings = dict[str, dict[Name, list[int]]]


def acronym_meanings(evidence: Evidence, type_scores: Counter[Name]) -> Meanings:
    meanings: Meanings = defaultdict(lambda: defaultdict(list))
    for acronym, places in evidence.bracketed.items():
        letters = "".join(words_of(acronym))
        if Name((letters,)) not in evidence.short_mentions:
            continue
        for article, words in places:
            name = spelled_out(letters, words)
            # In "Paulo Torres (PT)", the letters are a party.
            if name and type_scores[name] <= 0 and (name.has_body_word or not name.has_first_name):
                meanings[letters][name].append(article)
    return meanings
