"""The choices that are sure enough to make with no model."""

import numpy as np

from sklearn_quote._core.samples import Array, owners
from sklearn_quote.quotes.speakers._clues import BEFORE, Clues
from sklearn_quote.quotes.speakers._sources import Form

# Values of clues, as `clues_of` numbers them.
YES, FIRST, PERSON, AGREES, DISAGREES = 2, 2, 1, 3, 4
NEXT_SENTENCE, THIRD_SENTENCE, DEFINITE = 2, 3, 1


def sure_rows(offsets: Array, clues: Clues) -> Array:
    """Flag the candidates that a rule picks, where the rules pick only one."""
    sample = owners(offsets)

    def count(flags: Array) -> Array:
        return np.add.reduceat(flags.astype(int), offsets[:-1])[sample]

    form, is_before = clues["form"], clues["side"] == BEFORE
    may_be = is_before & (clues["agreement"] != DISAGREES)
    is_near = may_be & (clues["sentences"] <= THIRD_SENTENCE)
    is_subject = is_near & (clues["subject_rank"] == FIRST)
    is_person = (clues["sort"] == PERSON) | (clues["times_quoted"] > 1)
    follows_on = np.isin(clues["lead"], (1, 2, 4, 5))

    goes_on = may_be & (clues["spoke_last"] == YES) & follows_on
    # A source with no name, just before, is as likely to be meant as any name.
    is_clear = ~(follows_on & (clues["last_source"] == 1))
    is_alone = is_near & is_person & (count(is_near & is_person) == 1) & (form == Form.PRONOUN)
    is_topic = is_subject & is_person & (form != Form.BARE)
    by_anaphor = (form >= Form.PRONOUN) & (goes_on | (is_clear & (is_alone | is_topic)))
    by_description = (clues["is_described"] == YES) & (clues["article"] == DEFINITE)
    by_description &= (form <= Form.BODY) & ~clues["has_complement"]
    is_picked = by_anaphor | by_description
    return is_picked & (count(is_picked) == 1)
