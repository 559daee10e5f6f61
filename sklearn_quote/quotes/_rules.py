"""Hand-written rules that find quotations from marks, speech verbs and punctuation."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from sklearn_quote.quotes._attributions import Attribution, merged
from sklearn_quote.quotes._words import Words

MAX_SOURCE_WORDS = 8
MAX_WORDS_TO_CONTENT = 6
MIN_WORDS_WITHOUT_CUE = 3
Span = tuple[int, int]


def drop_overlapping(proposals: Iterable[Attribution], n_words: int) -> list[Attribution]:
    """Keep each attribution whose content overlaps none that was kept before it."""
    is_taken, found = np.zeros(n_words, dtype=bool), []
    for attribution in proposals:
        start, end = attribution.content[0][0], attribution.content[-1][1]
        if not is_taken[start:end].any():
            is_taken[start:end] = True
            found.append(attribution)
    return found


class Rules:
    """Finds at most one quotation with a cue in each sentence, then the other quoted sentences."""

    def __init__(self, words: Words) -> None:
        self.words, self.language = words, words.language
        self.lower, self.lemma = words.lower.tolist(), words.lemma.tolist()
        self.before, self.after = words.before.tolist(), words.after.tolist()
        self.clause_start, self.clause_end = words.clauses
        self.phrases = sorted(map(str.split, self.language.source_prepositions), key=len)[::-1]
        openers = {phrase[0] for phrase in self.phrases}
        self.may_be_cue = words.is_speech_verb | words.lower.test(openers.__contains__)
        self.may_be_cue &= ~words.is_quoted

    def attributions(self) -> list[Attribution]:
        return drop_overlapping(self._proposals(), len(self.words))

    def quoted_sentences(self) -> Iterator[Attribution]:
        """Yield each quoted stretch made of whole sentences as a quotation with no cue."""
        for start, end in self.words.stretches.tolist():
            is_whole = self.words.sentences.start[start] == start or ":" in self.before[start]
            is_whole &= self.words.sentences.end[end - 1] == end
            if is_whole and end - start >= MIN_WORDS_WITHOUT_CUE:
                yield Attribution(((start, end),))

    def _proposals(self) -> Iterator[Attribution]:
        for start, end in pairwise(self.words.sentences.offsets.tolist()):
            for cue in (start + np.flatnonzero(self.may_be_cue[start:end])).tolist():
                rule = self._by_verb if self.words.is_speech_verb[cue] else self._by_preposition
                if (attribution := rule(cue, start, end)) and attribution.content:
                    yield attribution
                    break
        yield from self.quoted_sentences()

    def _by_preposition(self, cue: int, start: int, end: int) -> Attribution | None:
        """Match the pattern "According to X, ..."."""
        phrase = next((p for p in self.phrases if self.lower[cue : cue + len(p)] == p), None)
        stop = int(self.clause_end[cue])
        if phrase is None or self.clause_start[cue] != cue or cue + len(phrase) >= stop:
            return None
        source_start = cue + len(phrase)
        # A one-word preposition, such as "para", is a cue only if a person follows it.
        is_person = self.lower[source_start] in self.language.pronouns or any(
            word.istitle() for word in self.words.word[source_start:stop].tolist()
        )
        if len(phrase) == 1 and not is_person:
            return None
        content = merged([self._whole_stretches(start, cue), self._whole_stretches(stop, end)])
        return Attribution(content, ((cue, source_start),), ((source_start, stop),))

    def _by_verb(self, cue: int, start: int, end: int) -> Attribution | None:
        first, stop = int(self.clause_start[cue]), int(self.clause_end[cue])
        subject = (max(first, cue - MAX_SOURCE_WORDS), cue)
        opening = self._content_after(cue, end)
        is_reporting_clause = (
            opening is None and (first == cue or stop == cue + 1) and "," in self.before[first]
        )
        is_after_marks = "”" in self.before[first] and first > start
        if is_after_marks or (
            is_reporting_clause and self.words.word[cue : cue + 1].tolist()[0].islower()
        ):
            # Either '"...," X said' or '"...," said X'. More quoted content may follow.
            source = subject if first < cue else (cue + 1, min(stop, cue + 1 + MAX_SOURCE_WORDS))
            pieces = [self._whole_stretches(start, first), self._continuation(stop, end)]
            return Attribution(merged(pieces), ((cue, cue + 1),), merged([source]))
        if opening is None:
            return None
        if first == cue > start:  # as in "Lee, the mayor, said"
            subject = (start, min(int(self.clause_end[start]), start + MAX_SOURCE_WORDS))
        end = int(self.words.sentences.end[opening])
        return Attribution(
            (self._whole_stretches(opening, end),), ((cue, cue + 1),), merged([subject])
        )

    def _content_after(self, cue: int, end: int) -> int | None:
        """Find the content's start: at a complementizer, a colon, a mark, or just after the cue."""
        for word in range(cue + 1, min(cue + 1 + MAX_WORDS_TO_CONTENT, end)):
            gap = self.before[word]
            if ":" in gap or ("“" in gap and (word == cue + 1 or "," in gap)):
                return word
            if self.lower[word] in self.language.complementizers:
                return word
            if gap:
                break
        if ":" in self.after[cue] and cue + 1 < self.words.articles.end[cue]:
            return cue + 1
        takes_bare_clause = self.lemma[cue] in self.language.clause_verbs and not self.after[cue]
        has_subject = self.clause_start[cue] < cue or "”" not in self.before[cue]
        return cue + 1 if takes_bare_clause and has_subject and end - cue > 3 else None

    def _continuation(self, stop: int, end: int) -> Span:
        """Find the quoted stretch that continues a quotation just after its cue's clause."""
        words = self.words
        resumes = stop if stop < end and words.is_quoted[stop] else end
        if resumes < words.paragraphs.end[stop - 1] and words.is_quoted[resumes]:
            last = int(words.stretches[words.stretch[resumes], 1]) - 1
            if words.sentences.end[last] == last + 1 and words.stretch[resumes - 1] < 0:
                return resumes, last + 1
        return 0, 0

    def _whole_stretches(self, start: int, end: int) -> Span:
        """Widen a span so that it does not start or end inside a quoted stretch."""
        words = self.words
        if start < end and words.is_quoted[start]:
            start = int(words.stretches[words.stretch[start], 0])
        if start < end and words.is_quoted[end - 1]:
            stretch = words.stretch[end - 1]
            while words.continues[stretch] and stretch + 1 < len(words.stretches):
                stretch += 1
            end = int(words.stretches[stretch, 1])
        return start, end
