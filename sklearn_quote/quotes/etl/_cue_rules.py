"""The baseline of the ETL models that version 0.1 saved. It goes by punctuation alone."""

from itertools import chain

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._attributions import Attribution, merged
from sklearn_quote.quotes._cue_features import gold_anchors
from sklearn_quote.quotes._rules import MAX_SOURCE_WORDS, Rules
from sklearn_quote.quotes._words import Words

MAX_WORDS_IN_REPORTING_CLAUSE = 4


class CueRules(Rules):
    """Less strict than `Rules`, which must also decide whether there is a quotation at all."""

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self.phrase_words = set(chain.from_iterable(self.phrases))
        self.is_finite = words.has_tag("VERB:Fin", "AUX:Fin")
        self.is_conjunction = words.has_tag("CCONJ")

    def anchors(self) -> Array:
        return gold_anchors(self.words, self.attributions())

    def possible_starts(self, words: list[int]) -> list[int]:
        return words

    possible_ends = possible_starts

    def possible_sources(self, words: list[int], cue: int) -> list[int]:
        return words

    def attribution_of(self, cue: int) -> Attribution:
        start, end = int(self.words.sentences.start[cue]), int(self.words.sentences.end[cue])
        first, stop = int(self.clause_start[cue]), int(self.clause_end[cue])
        anchor = ((cue, cue + 1),)
        subject = (max(first, cue - MAX_SOURCE_WORDS), cue)
        following = (cue + 1, min(stop, cue + 1 + MAX_SOURCE_WORDS))
        around = merged([self._whole_stretches(start, first), self._whole_stretches(stop, end)])
        if self.lower[cue] in self.phrase_words and cue - first <= 2 and around:
            return Attribution(around, anchor, merged([following]))

        opening, attribution = self._content_after(cue, end), self._by_verb(cue, start, end)
        is_introduced = opening is not None and (
            self.lower[opening] in self.language.complementizers or ":" in self.before[opening]
        )
        is_speech = self.words.is_speech_verb[cue]
        if attribution and attribution.content and opening is None and is_speech:
            if len(attribution.content) == 1 and not self.words.is_quoted[first - 1] and around:
                return attribution._replace(content=around)
            return attribution
        if attribution and attribution.content and not is_introduced and "”" in self.before[first]:
            return attribution
        is_reporting_clause = (
            is_speech and "," in self.before[first] and first > start and stop == end
        )
        if (
            is_reporting_clause
            and not is_introduced
            and self.is_finite[cue]
            and not self.after[cue]
        ):
            is_short = end - cue <= MAX_WORDS_IN_REPORTING_CLAUSE
            if (is_short or first == cue) and not self.is_finite[cue + 1 : end].any():
                return Attribution(around, anchor, merged([subject if first < cue else following]))

        if first == cue > start:  # as in "Lee, the mayor, said"
            subject = (start, min(int(self.clause_end[start]), start + MAX_SOURCE_WORDS))
        opening = cue + 1 if opening is None else opening
        if opening < end or is_introduced:
            content = self._whole_stretches(opening, self._statement_end(opening))
        else:
            content = (start, first)
        return Attribution(merged([content]), anchor, merged([subject]))

    def _statement_end(self, opening: int) -> int:
        """Find the content's end: the end of the sentence, a semicolon, or "and said"."""
        words, end = self.words, int(self.words.sentences.end[opening])
        for word in range(opening + 1, end - 1):
            if words.is_quoted[word]:
                continue
            is_next_cue = self.is_conjunction[word] and words.is_speech_verb[word + 1]
            if is_next_cue or ";" in self.before[word]:
                return word
        return end
