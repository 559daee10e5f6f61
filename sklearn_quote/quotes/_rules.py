"""Hand-written rules that read quotations from marks, speech verbs and punctuation."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from sklearn_quote.quotes._readings import Reading, merged
from sklearn_quote.quotes._words import Words

MAX_SOURCE_WORDS = 8
MAX_WORDS_TO_CONTENT = 6
MIN_WORDS_WITHOUT_CUE = 3
Span = tuple[int, int]


def first_come(proposals: Iterable[Reading], n_words: int) -> list[Reading]:
    """Keep each reading whose content overlaps none that was kept before it."""
    is_taken, found = np.zeros(n_words, dtype=bool), []
    for reading in proposals:
        start, end = reading.content[0][0], reading.content[-1][1]
        if not is_taken[start:end].any():
            is_taken[start:end] = True
            found.append(reading)
    return found


class Rules:
    """Reads one quotation a sentence at most, and then the quoted sentences that are left."""

    def __init__(self, words: Words) -> None:
        self.words, self.language = words, words.language
        self.lower, self.lemma = words.lower.tolist(), words.lemma.tolist()
        self.before, self.after = words.before.tolist(), words.after.tolist()
        self.clause_start, self.clause_end = words.clauses
        self.phrases = sorted(map(str.split, self.language.source_prepositions), key=len)[::-1]
        openers = {phrase[0] for phrase in self.phrases}
        self.may_report = words.is_speech_verb | words.lower.test(openers.__contains__)
        self.may_report &= ~words.is_quoted

    def readings(self) -> list[Reading]:
        return first_come(self._proposals(), len(self.words))

    def quoted_sentences(self) -> Iterator[Reading]:
        """Read each stretch that is whole sentences as a quotation with no cue."""
        for start, end in self.words.stretches.tolist():
            is_whole = self.words.sentences.start[start] == start or ":" in self.before[start]
            is_whole &= self.words.sentences.end[end - 1] == end
            if is_whole and end - start >= MIN_WORDS_WITHOUT_CUE:
                yield Reading(((start, end),))

    def _proposals(self) -> Iterator[Reading]:
        for start, end in pairwise(self.words.sentences.offsets.tolist()):
            for cue in (start + np.flatnonzero(self.may_report[start:end])).tolist():
                rule = self._by_verb if self.words.is_speech_verb[cue] else self._by_preposition
                if (reading := rule(cue, start, end)) and reading.content:
                    yield reading
                    break
        yield from self.quoted_sentences()

    def _by_preposition(self, cue: int, start: int, end: int) -> Reading | None:
        """According to X, ..."""
        phrase = next((p for p in self.phrases if self.lower[cue : cue + len(p)] == p), None)
        stop = int(self.clause_end[cue])
        if phrase is None or self.clause_start[cue] != cue or cue + len(phrase) >= stop:
            return None
        author = cue + len(phrase)
        # One word, such as "para", has other uses unless a person follows it.
        is_person = self.lower[author] in self.language.pronouns or any(
            word.istitle() for word in self.words.word[author:stop].tolist()
        )
        if len(phrase) == 1 and not is_person:
            return None
        content = merged([self._whole_stretches(start, cue), self._whole_stretches(stop, end)])
        return Reading(content, ((cue, author),), ((author, stop),))

    def _by_verb(self, cue: int, start: int, end: int) -> Reading | None:
        first, stop = int(self.clause_start[cue]), int(self.clause_end[cue])
        subject = (max(first, cue - MAX_SOURCE_WORDS), cue)
        opening = self._content_after(cue, end)
        is_tag = opening is None and (first == cue or stop == cue + 1) and "," in self.before[first]
        is_after_marks = "”" in self.before[first] and first > start
        if is_after_marks or (is_tag and self.words.word[cue : cue + 1].tolist()[0].islower()):
            # "...," X said, or "...," said X, perhaps with more in marks after it.
            source = subject if first < cue else (cue + 1, min(stop, cue + 1 + MAX_SOURCE_WORDS))
            pieces = [self._whole_stretches(start, first), self._resumed(stop, end)]
            return Reading(merged(pieces), ((cue, cue + 1),), merged([source]))
        if opening is None:
            return None
        if first == cue > start:  # X, an apposition, said
            subject = (start, min(int(self.clause_end[start]), start + MAX_SOURCE_WORDS))
        end = int(self.words.sentences.end[opening])
        return Reading((self._whole_stretches(opening, end),), ((cue, cue + 1),), merged([subject]))

    def _content_after(self, cue: int, end: int) -> int | None:
        """Find where the content opens: at a complementizer, a colon or a mark, or at once."""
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
        is_bare = self.lemma[cue] in self.language.clause_verbs and not self.after[cue]
        has_subject = self.clause_start[cue] < cue or "”" not in self.before[cue]
        return cue + 1 if is_bare and has_subject and end - cue > 3 else None

    def _resumed(self, stop: int, end: int) -> Span:
        """Find the stretch that takes a quotation up again, straight after its cue's clause."""
        words = self.words
        resumes = stop if stop < end and words.is_quoted[stop] else end
        if resumes < words.paragraphs.end[stop - 1] and words.is_quoted[resumes]:
            last = int(words.stretches[words.stretch[resumes], 1]) - 1
            if words.sentences.end[last] == last + 1 and words.stretch[resumes - 1] < 0:
                return resumes, last + 1
        return 0, 0

    def _whole_stretches(self, start: int, end: int) -> Span:
        """Widen a span until it cuts no quoted stretch."""
        words = self.words
        if start < end and words.is_quoted[start]:
            start = int(words.stretches[words.stretch[start], 0])
        if start < end and words.is_quoted[end - 1]:
            stretch = words.stretch[end - 1]
            while words.continues[stretch] and stretch + 1 < len(words.stretches):
                stretch += 1
            end = int(words.stretches[stretch, 1])
        return start, end
