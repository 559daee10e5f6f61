"""Rules that resolve the clear cases without a model."""

import numpy as np

from sklearn_quote._core.samples import Array, owners
from sklearn_quote.quotes.speakers._features import BEFORE, Features
from sklearn_quote.quotes.speakers._sources import Form

# Feature values, as `candidate_features` numbers them.
YES, FIRST, PERSON, AGREES, DISAGREES = 2, 2, 1, 3, 4
NEXT_SENTENCE, THIRD_SENTENCE, DEFINITE = 2, 3, 1


def select_by_rules(offsets: Array, features: Features) -> Array:
    """Flag the candidate that the rules pick for each attribution, if they pick exactly one."""
    sample = owners(offsets)

    def count(flags: Array) -> Array:
        return np.add.reduceat(flags.astype(int), offsets[:-1])[sample]

    form, is_before = features["form"], features["side"] == BEFORE
    is_possible = is_before & (features["agreement"] != DISAGREES)
    is_near = is_possible & (features["sentences"] <= THIRD_SENTENCE)
    is_subject = is_near & (features["subject_rank"] == FIRST)
    is_person = (features["sort"] == PERSON) | (features["times_quoted"] > 1)
    # The previous quotation ends in this sentence or in the one before it.
    follows_closely = np.isin(features["lead"], (1, 2, 4, 5))

    is_last_speaker = is_possible & (features["spoke_last"] == YES) & follows_closely
    # An unnamed source just before is as likely to be the antecedent as any name.
    has_no_unnamed_rival = ~(follows_closely & (features["last_source"] == 1))
    is_near_person = is_near & is_person
    is_only_person = is_near_person & (count(is_near_person) == 1) & (form == Form.PRONOUN)
    is_subject_person = is_subject & is_person & (form != Form.CONTENT_ONLY)
    is_salient = has_no_unnamed_rival & (is_only_person | is_subject_person)
    by_anaphor = (form >= Form.PRONOUN) & (is_last_speaker | is_salient)
    by_description = (features["is_described"] == YES) & (features["article"] == DEFINITE)
    by_description &= (form <= Form.ORGANISATION) & ~features["has_complement"]
    is_picked = by_anaphor | by_description
    return is_picked & (count(is_picked) == 1)
