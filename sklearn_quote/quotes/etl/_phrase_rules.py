"""The baseline that ETL corrects: rules over the phrases of a cue's sentence."""

import numpy as np

from sklearn_quote._core.quotation import Spans
from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._attributions import Attribution, merged
from sklearn_quote.quotes._flags import following, last_flagged, next_flagged
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._phrases import PhraseKind, phrases_of
from sklearn_quote.quotes._rules import Rules, Span
from sklearn_quote.quotes._word_columns import Edge, stretch_edges, word_column
from sklearn_quote.quotes._words import Words

NOTHING = (0, 0)
MAX_WORDS_TO_CONTENT, MAX_WORDS_TO_SUBJECT = 20, 60


class PhraseRules(Rules):
    """Finds the cues of a batch, and the content and source of any word taken as a cue."""

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self._layout, self._phrases = layout, phrases = layout_of(words), phrases_of(words)
        self._gap, is_unquoted = layout.before.tolist(), ~words.is_quoted
        self._is_finite = phrases.are(PhraseKind.FINITE) & is_unquoted
        self._is_that = words.lower.test(self.language.complementizers.__contains__) & is_unquoted
        self._is_that &= ~phrases.are(PhraseKind.RELATIVE, PhraseKind.NOUN) | (not words.has_tagger)
        links = PhraseKind.COORDINATOR, PhraseKind.SUBORDINATOR, PhraseKind.RELATIVE
        self._is_link = phrases.are(*links) & is_unquoted
        self._is_noun = phrases.are(PhraseKind.NOUN)
        self._opens_subject = phrases.opens & self._is_noun
        self._opens_subject &= ~phrases.is_governed[phrases.of] & ~layout.before.test("(".__eq__)
        self._opens_subject &= ~words.lower.test(self.language.complementizers.__contains__)
        self._opens_subject &= ~word_column(words, "head_list").test("date".__eq__)
        # Of a phrase such as "de acordo com", the longest word is the cue.
        prepositions = {max(phrase, key=len) for phrase in self.phrases}
        self._is_preposition = words.lower.test(prepositions.__contains__) & ~words.is_speech_verb
        is_major = phrases.opens & ~phrases.is_minor[phrases.of]
        self._major_end = next_flagged(is_major, np.arange(len(words)) + 1)
        self._last_closing = last_flagged(layout.before.test(lambda gap: gap.startswith("”")))
        self._stops_statement = self._statement_stops()

    def anchors(self) -> Array:
        """Find the speech verbs that have a content, and the prepositions that have a source."""
        words = self.words
        follows_content = self._layout.before.test("”,".__eq__) & self._is_finite
        is_verb = (words.is_speech_verb | follows_content) & ~words.is_quoted
        is_verb &= ~self._phrases.are(PhraseKind.PARTICIPLE, PhraseKind.NOUN)
        verbs = np.flatnonzero(is_verb).tolist()
        found = [cue for cue in verbs if self._opening(cue) or self._left_piece(cue) != NOTHING]
        for word in np.flatnonzero(self.may_be_cue & ~words.is_speech_verb).tolist():
            bounds = words.sentences.start[word], words.sentences.end[word]
            if each := self._by_preposition(word, *bounds):
                found.append(max(range(*each.cue[0]), key=lambda at: len(self.lower[at])))
        return np.array(sorted(found), dtype=np.int64)

    def attribution_of(self, cue: int) -> Attribution:
        left, right = self._left_piece(cue), NOTHING
        if left != NOTHING or self._is_preposition[cue]:
            right = self._after_reporting_clause(cue, left)
        elif start := self._opening(cue) or self._next_in_sentence(cue):
            right = start, self._statement_end(start)
        content = merged([left, right, self._quoted_sentences_after(cue, right)])
        return Attribution(content, ((cue, cue + 1),), self._source(cue, left))

    def possible_starts(self, words: list[int]) -> list[int]:
        """Keep the tagged words that do not cut a quoted stretch."""
        edges, is_quoted = stretch_edges(self.words), self.words.is_quoted
        return [w for w in words if not is_quoted[w] or edges[w] in (Edge.FIRST, Edge.ONLY)]

    def possible_ends(self, words: list[int]) -> list[int]:
        edges, is_quoted = stretch_edges(self.words), self.words.is_quoted
        return [w for w in words if not is_quoted[w] or edges[w] in (Edge.LAST, Edge.ONLY)]

    def possible_sources(self, words: list[int], cue: int) -> list[int]:
        """Keep the tagged words that are in the cue's sentence, and not in a party's tag."""
        sentence, is_label = self._layout.sentences.of, self._layout.is_bracketed_label
        return [word for word in words if sentence[word] == sentence[cue] and not is_label[word]]

    def _next_in_sentence(self, word: int) -> int | None:
        return word + 1 if word + 1 < self._layout.sentences.end[word] else None

    def _opening(self, cue: int) -> int | None:
        """Find where content starts after a verb: at "that", a colon, a mark or a bare clause."""
        end = min(self._layout.sentences.end[cue] + 1, self.words.articles.end[cue])
        subject = None
        for word in range(cue + 1, min(end, cue + MAX_WORDS_TO_CONTENT)):
            gap = self._gap[word]
            if ":" in gap or (word > cue + 1 and ":" in self.after[word - 1]):
                return word
            if word == self._layout.sentences.end[cue]:
                break
            if self._is_that[word] or (gap.startswith("“") and (word == cue + 1 or "," in gap)):
                return word
            if self._is_finite[word] or self._is_link[word]:
                return subject if self._is_finite[word] else None
            if self._opens_subject[word] and not gap.strip("“”"):
                subject = word
        return None

    def _left_piece(self, cue: int) -> Span:
        """Find the content before a reporting clause, as in "It is late, she said"."""
        first, start = int(self.clause_start[cue]), int(self._layout.sentences.start[cue])
        closing = int(self._last_closing[cue])
        if closing > start and "," in self._gap[closing] and not self._n_finite(closing, cue):
            first = closing
        elif not self._may_follow_content(cue):
            return NOTHING
        while start > 0 and self.words.is_quoted[start] and self._continues_stretch(start):
            start = int(self._layout.sentences.start[start - 1])
        return start, first

    def _may_follow_content(self, cue: int) -> bool:
        """Tell whether a cue stands between punctuation, after the start of a statement."""
        first, stop = self.clause_start[cue], self.clause_end[cue]
        start = self._layout.sentences.start[cue]
        if first <= start or self._is_link[first] or self._is_link[first - 1]:
            return False
        if self._is_preposition[cue]:
            return True
        is_only_verb = self._is_finite[cue] and self._n_finite(first, stop) == 1
        return bool(is_only_verb and self._n_finite(start, first)) and self._opening(cue) is None

    def _n_finite(self, start: int, end: int) -> int:
        return int(np.count_nonzero(self._is_finite[start:end]))

    def _continues_stretch(self, word: int) -> bool:
        earlier, own = self.words.stretch[word - 1 : word + 1]
        return earlier >= 0 and (earlier == own or bool(self.words.continues[earlier]))

    def _after_reporting_clause(self, cue: int, left: Span) -> Span:
        """Find the content that goes on after a reporting clause and its appositions."""
        start, end = int(self.clause_end[cue]), int(self._layout.sentences.end[cue])
        is_complete = left != NOTHING and bool(self.words.is_quoted[left[1] - 1])
        is_complete |= self._n_finite(*left) > 0 and not self._is_preposition[cue]
        while start < end and not self.words.is_quoted[start]:
            stop = int(self.clause_end[start])
            is_apposition = self._is_noun[start] and not self._n_finite(start, stop)
            if not (is_complete or is_apposition or self._layout.is_bracketed_label[start]):
                break
            start = stop
        if start == end and left == NOTHING:
            start = int(self.clause_end[cue])
        return (start, self._statement_end(start)) if start < end else NOTHING

    def _statement_stops(self) -> Array:
        """Flag where the writer takes over: at "and said", ", adding" or a semicolon."""
        words, before = self.words, self._layout.before
        is_cue = words.is_speech_verb & ~words.is_quoted
        stops = self._phrases.are(PhraseKind.COORDINATOR) & following(is_cue)
        stops |= before.test(lambda gap: "," in gap) & is_cue & ~self._is_finite
        stops |= before.test(lambda gap: ";" in gap)
        return stops & ~words.is_quoted

    def _statement_end(self, start: int) -> int:
        end = int(self._layout.sentences.end[start])
        stops = np.flatnonzero(self._stops_statement[start + 1 : end])
        return start + 1 + int(stops[0]) if len(stops) else self._whole_stretches(start, end)[1]

    def _quoted_sentences_after(self, cue: int, right: Span) -> Span:
        """Find the quoted sentences that follow in the paragraph, with no cue of their own."""
        sentences, words = self._layout.sentences, self.words
        start = end = int(sentences.end[max(cue, right[1] - 1)])
        if right != NOTHING and right[1] < start:
            return NOTHING
        while end < self._layout.paragraphs.end[end - 1] and words.is_quoted[end]:
            stop = self._whole_stretches(end, end + 1)[1]
            if sentences.end[stop - 1] > stop:
                break
            end = stop
        return start, end

    def _source(self, cue: int, left: Span) -> Spans:
        """Find a preposition's object, or a verb's subject."""
        first, stop = int(self.clause_start[cue]), int(self.clause_end[cue])
        if self._is_preposition[cue]:
            nouns = cue + 1 + np.flatnonzero(self._is_noun[cue + 1 : stop])
            return merged([(int(nouns[0]), stop)]) if len(nouns) else ()
        low = max(self._layout.sentences.start[cue], left[1], cue - MAX_WORDS_TO_SUBJECT)
        is_subject = self._opens_subject[low:cue] & ~self.words.is_quoted[low:cue]
        subjects = low + np.flatnonzero(is_subject)
        if len(subjects) == 0 and left != NOTHING:
            subjects = cue + 1 + np.flatnonzero(self._opens_subject[cue + 1 : stop])
            return merged([(int(subjects[0]), stop)]) if len(subjects) else ()
        if len(subjects) == 0:  # the tagger takes some names for verbs
            is_name = cue == first + 1 and self.words.word[first:cue].tolist()[0].istitle()
            is_name &= self.lower[first] not in self.language.common_words
            return ((first, cue),) if is_name else ()
        start, verb_group = int(subjects[-1]), self._phrases.first[self._phrases.of[cue]]
        is_apart = self._major_end[start] < verb_group or "," in self._gap[verb_group]
        if is_apart or (start < first and not self._layout.is_bracketed_label[first - 1]):
            start = int(subjects[0])  # the cue shares the subject of the main clause
        return merged([(start, min(int(self._major_end[start]), cue))])
