"""What rules would say of a word that is known to be a cue."""

from itertools import chain

from sklearn_quote.quotes._readings import Reading, merged
from sklearn_quote.quotes._rules import MAX_SOURCE_WORDS, Rules
from sklearn_quote.quotes._words import Words

MAX_WORDS_IN_TAG = 4


class CueRules(Rules):
    """Bolder than the baseline, which must also decide whether there is a quotation at all."""

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self.phrase_words = set(chain.from_iterable(self.phrases))
        self.is_finite = words.has_tag("VERB:Fin", "AUX:Fin")
        self.is_conjunction = words.has_tag("CCONJ")

    def reading_of(self, cue: int) -> Reading:
        start, end = int(self.words.sentences.start[cue]), int(self.words.sentences.end[cue])
        first, stop = int(self.clause_start[cue]), int(self.clause_end[cue])
        anchor = ((cue, cue + 1),)
        subject = (max(first, cue - MAX_SOURCE_WORDS), cue)
        following = (cue + 1, min(stop, cue + 1 + MAX_SOURCE_WORDS))
        around = merged([self._whole_stretches(start, first), self._whole_stretches(stop, end)])
        if self.lower[cue] in self.phrase_words and cue - first <= 2 and around:
            return Reading(around, anchor, merged([following]))

        opening, reading = self._content_after(cue, end), self._by_verb(cue, start, end)
        is_announced = opening is not None and (
            self.lower[opening] in self.language.complementizers or ":" in self.before[opening]
        )
        is_speech = self.words.is_speech_verb[cue]
        if reading and reading.content and opening is None and is_speech:
            if len(reading.content) == 1 and not self.words.is_quoted[first - 1] and around:
                return reading._replace(content=around)
            return reading
        if reading and reading.content and not is_announced and "”" in self.before[first]:
            return reading
        is_tag = is_speech and "," in self.before[first] and first > start and stop == end
        if is_tag and not is_announced and self.is_finite[cue] and not self.after[cue]:
            is_short = end - cue <= MAX_WORDS_IN_TAG
            if (is_short or first == cue) and not self.is_finite[cue + 1 : end].any():
                return Reading(around, anchor, merged([subject if first < cue else following]))

        if first == cue > start:  # X, an apposition, said
            subject = (start, min(int(self.clause_end[start]), start + MAX_SOURCE_WORDS))
        opening = cue + 1 if opening is None else opening
        if opening < end or is_announced:
            content = self._whole_stretches(opening, self._statement_end(opening))
        else:
            content = (start, first)
        return Reading(merged([content]), anchor, merged([subject]))

    def _statement_end(self, opening: int) -> int:
        """Stop at the sentence's end, or where the reporter goes on with "and said"."""
        words, end = self.words, int(self.words.sentences.end[opening])
        for word in range(opening + 1, end - 1):
            if words.is_quoted[word]:
                continue
            goes_on = self.is_conjunction[word] and words.is_speech_verb[word + 1]
            if goes_on or ";" in self.before[word]:
                return word
        return end
