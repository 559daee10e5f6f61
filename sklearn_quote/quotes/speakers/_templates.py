"""The feature templates of the model that chooses speakers.

``source:lower`` is a column of the word at a place. Saved models use these names.
"""

from sklearn_quote._core.table import templates

_OF_CANDIDATE = (
    "side", "rank", "sentences", "paragraphs", "left", "right", "sort", "length", "count",
    "is_subject", "subject_rank", "person_rank", "spoke_last", "spoke_before", "speaks_next",
    "times_quoted", "agreement", "is_described", "in_content", "is_first",
    "type", "body_rank", "fitting_rank", "fitting_subject_rank", "subject_distance", "turns_since",
    "times_subject", "count_rank", "in_headline", "tie", "shared_words", "is_named",
)  # fmt: skip
_OF_ATTRIBUTION = (
    "article", "is_plural", "has_complement", "last_source", "has_described", "lead",
    "repeats_head", "follows_colon", "names_in_source", "source_in_headline", "is_direct",
)  # fmt: skip
_CONJUNCTIONS = templates("""
    form side sort; form side left; side left right; is_anaphor side is_subject sentences
    is_anaphor spoke_last last_source subject_rank; is_anaphor spoke_last lead
    spoke_last repeats_head; follows_colon side is_subject sentences; form sort is_plural
    is_anaphor sort is_subject; form side type; form type tie; form type article; wanted type
    wanted pronoun form; form type count_rank; form turns_since subject_distance; is_named type
    is_named article length count; form fitting_subject_rank turns_since; tie side
    form source_in_headline times_quoted speaks_next; form lead last_source turns_since
    source:lower is_nobody; source:lower type; source:lower side; source:ending type
    source_first:lower type; source_first:lower pronoun; source_first:lower is_nobody
    source:lower is_nobody names_in_source; cue:lemma is_nobody form
    has_name has_last_word is_named; has_name has_last_word length; has_name has_last_word type
    has_name has_last_word turns_since; has_name has_last_word side; has_name is_nobody article
    is_anaphor side mention:past_major1; is_anaphor side mention:major1
    is_anaphor side mention:governed mention:verbs_behind; is_anaphor side mention:run
    is_anaphor side sentences mention:governed mention:verbs_behind; form mention:previous1
    is_anaphor side mention:past_major1 mention:phrase mention:major1; side mention:has_cue
    form article type subject_distance; form article fitting_subject_rank; form article body_rank
    is_anaphor side mention:verb_list; source:list type; source:list is_nobody article
""")
TEMPLATES = (
    *((name,) for name in _OF_CANDIDATE),
    *(("form", name) for name in _OF_CANDIDATE),
    *(("is_anaphor", "side", name) for name in (*_OF_CANDIDATE[1:], *_OF_ATTRIBUTION)),
    *(("form", "is_nobody", name) for name in _OF_ATTRIBUTION),
    *_CONJUNCTIONS,
)
