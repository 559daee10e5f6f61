"""A learned correction of where each name starts and ends.

The rules take "Justice Ann Lee" or "Ann Lee Wins" for one name, and half of "Bureau for Land and
Water". Labelled speakers show how names are really cut, so two pointers learn it from them.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote._core.table import Column, Table, Vocabulary, templates
from sklearn_quote._core.table.hashing import factorize
from sklearn_quote.linear._adaptation import Task
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._flags import following, next_flagged, previous
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._words import RangeCounter, Segments, Words
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon
from sklearn_quote.quotes.speakers._mentions import are_in_headlines, find_mentions
from sklearn_quote.solvers import Enumeration

MAX_ADDED_WORDS = 7
# "in" is the word pointed to, and "out" its neighbour outside the name. "in2" and "out2" are one
# further. "other" is the word at the name's other end.
TEMPLATES = templates(
    """
    shift; shift headline; shift in.kind out.kind; shift gap; shift length; length other.kind
    in.lower; out.lower; in.kind; out.kind; in.shape out.shape gap; in.tag out.tag; in.ending
    out.ending out.shape; in.kind out.kind gap; in.kind in2.kind out.shape; in.kind in2.kind length
    out.kind out2.kind out.shape; out.lower out2.kind out2.shape; out.lower other.kind gap
    in.kind out.shape length; in.kind other.kind length; in.kind out.kind other.kind; gap gaps
    in2.lower other.kind; in2.lower in.kind; lower_words other.kind; gaps other.kind; out2.lower
    joined out.shape; joined out.shape headline; joined_inside; joined_inside in.kind; joined shift
    joined joined_inside length; at_edge in.kind; at_edge out.shape; at_edge joined_inside
    in.kind headline; out.kind headline; in.tag in.kind opens; out.kind out.shape out2.lower
    in.shape length; in.shape in2.kind; gap out.shape other.kind; titles; first_names length
    first_names in.kind; first_names in.kind other.kind; first_names in.kind in2.kind; in.beginning
    first_names out.tag out.shape; first_names shift; lower_words gap
    lower_words out.lower out2.kind
    """,
    within="edge",
)
_KINDS = {
    "title": Kind.ROLE,
    "body": Kind.ORGANISATION,
    "first name": Kind.FIRST_NAME,
    "link": Kind.PARTICLE | Kind.LINK,
    "and": Kind.CONJUNCTION,
    "article": Kind.ARTICLE,
    "suffix": Kind.SUFFIX,
    "place": Kind.PLACE,
    "ordinary": Kind.ORDINARY | Kind.COMMON | Kind.DOCUMENT | Kind.CALENDAR,
}
FIRST, LAST = 0, 1


@dataclass(frozen=True)
class Question:
    """For each mention, a sample with a row for each word that may be its first, or its last."""

    table: Table
    word: Array


class Boundaries:
    """Rough mentions, and the words at which each might start or end."""

    def __init__(self, words: Words, lexicon: Lexicon) -> None:
        start, end = _rough_mentions(words, lexicon)
        self._words, self._lexicon, self._start, self._end = words, lexicon, start, end
        is_capital = words.shape.test(lambda shape: "X" in shape)
        self._may_be_edge = {
            FIRST: is_capital | (lexicon.has(Kind.ORGANISATION) & _near_capital(words, is_capital)),
            LAST: is_capital | (words.shape.test(lambda s: s[0] == "d") & previous(is_capital)),
        }
        self._may_be_edge[FIRST][start] = self._may_be_edge[LAST][end - 1] = True
        # "Ex-champion", "Segundo" and the "Nurse" of "Nurse Ann Lee" start no name.
        # A mention's last word always may.
        is_modifier = words.lower.test(lambda word: "-" in word) & lexicon.has(Kind.ORDINARY)
        precedes_capital = following(lexicon.is_capital & ~lexicon.follows_gap)
        opens_sentence = words.sentences.start == np.arange(len(words))
        precedes_full_name = following(lexicon.has(Kind.FIRST_NAME) & precedes_capital)
        is_modifier |= opens_sentence & precedes_full_name & ~lexicon.has(Kind.PLACE)
        is_modifier &= precedes_capital & ~lexicon.has(Kind.ORGANISATION)
        is_modifier &= ~lexicon.has(Kind.FIRST_NAME)
        is_modifier |= words.lower.test(set(words.language.source_prepositions).__contains__)
        self._may_be_edge[FIRST] &= ~is_modifier
        self._may_be_edge[FIRST][end - 1] = True
        is_part = (
            self._may_be_edge[FIRST] | self._may_be_edge[LAST] | _near_capital(words, is_capital)
        )
        is_part &= is_capital | ~words.has_tag("VERB", "AUX")
        is_cut = layout_of(words).before.test(lambda gap: gap.strip("“”") != "")
        opens_run = is_cut | ~is_part | ~previous(is_part)
        self._runs = Segments(np.append(np.flatnonzero(opens_run), len(words)))
        self._columns = self._word_columns()

    def corrected(self, model: LinearModel) -> tuple[Array, Array]:
        """Return the mentions as the model cuts them, in order and with no overlap."""
        first = _best(model, self._first_words(np.arange(len(self._start))))
        last = _best(model, self._last_words(np.arange(len(first)), first))
        # A mention may take in another only if that one is corrected to the same span.
        following_mention = np.append(self._start[1:], len(self._words))
        agrees = (first[:-1] == first[1:]) & (last[:-1] == last[1:])
        is_disputed = (last >= following_mention) & ~np.append(agrees, False)
        last = np.where(is_disputed & np.append(first[1:] > first[:-1], False), self._end - 1, last)
        is_disputed = (first < np.append(0, self._end[:-1])) & ~np.append(False, agrees)
        first = np.where(is_disputed & np.append(False, last[:-1] < last[1:]), self._start, first)
        order = np.lexsort((-last, first))
        first, last = first[order], last[order]
        is_new = (first <= last) & (first > np.append(-1, np.maximum.accumulate(last)[:-1]))
        return first[is_new], last[is_new] + 1

    def task(self, gold: list[Attribution], weights: Array) -> tuple[Task, Array]:
        """Make samples of the mentions that spell a speaker. Also return each one's article."""
        spans = {mention: span for mention, *span in self._labelled(gold)}
        # A mention beside a speaker's shows what must not be joined to it.
        run = self._runs.of[self._start]
        for other in np.flatnonzero(np.isin(run, run[list(spans)])).tolist():
            spans.setdefault(other, [self._start[other], self._end[other] - 1])
        mention = np.array(list(spans), dtype=int)
        first, last = np.array(list(spans.values()), dtype=int).reshape(-1, 2).T
        both = np.repeat(mention, 2)
        edge = np.tile([FIRST, LAST], len(mention))
        question = self._question(both, edge, np.repeat(first, 2))
        table, sample = question.table, owners(question.table.offsets)
        is_right = question.word == np.column_stack([first, last]).ravel()[sample]
        rows = np.flatnonzero(is_right & (np.diff(table.offsets) > 1)[sample])
        kept = sample[rows]
        articles = self._words.articles.of[self._start[both[kept]]]
        answers = rows - table.offsets[kept]
        return Task(Enumeration(), table.take(kept), answers, weights[articles]), articles

    def _labelled(self, gold: list[Attribution]) -> Iterator[tuple[int, int, int]]:
        """Yield a mention, and the first and last word of the speaker's name that it overlaps."""
        words, speakers = self._words, defaultdict(set)
        for each in gold:
            if each.speaker:
                speakers[words.articles.of[each.content[0][0]]].add(" ".join(each.speaker.split()))
        starts, ends = words.token_starts[words.token], words.token_ends[words.token]
        for mention, (start, end) in enumerate(zip(self._start, self._end, strict=True)):
            article = words.articles.of[start]
            text, names = words.texts[article], speakers.get(article, ())
            low = max(self._runs.start[start], start - MAX_ADDED_WORDS)
            high = min(self._runs.end[end - 1], end + MAX_ADDED_WORDS)
            spans = [
                (first, last)
                for first in range(low, end if names else low)
                for last in range(max(first, start), max(high, end))
                if " ".join(text[starts[first] : ends[last]].split()) in names
            ]
            own = text[starts[start] : ends[end - 1]]
            if spans:
                yield mention, *max(spans, key=lambda span: span[1] - span[0])
            elif end - start == 1 and any(own in name.split() for name in names):
                yield mention, start, start

    def _first_words(self, mention: Array) -> Question:
        return self._question(mention, np.full(len(mention), FIRST), self._start[mention])

    def _last_words(self, mention: Array, first: Array) -> Question:
        return self._question(mention, np.full(len(mention), LAST), first)

    def _question(self, mention: Array, edge: Array, first: Array) -> Question:
        start, end, is_last = self._start[mention], self._end[mention], edge == LAST
        low = np.maximum(self._runs.start[start], start - MAX_ADDED_WORDS)
        high = np.minimum(self._runs.end[end - 1], end + MAX_ADDED_WORDS)
        word, offsets = ranges(
            np.where(is_last, np.maximum(first, start), low), np.where(is_last, high, end)
        )
        sample = owners(offsets)
        is_kept = np.where(is_last[sample], *(self._may_be_edge[e][word] for e in (LAST, FIRST)))
        word, sample, offsets = word[is_kept], sample[is_kept], offsets_of(is_kept)[offsets]
        by_rule = np.where(is_last, end - 1, start)[sample]
        other = np.where(is_last, first, end - 1)[sample]
        columns = self._option_columns(word, by_rule, other, is_last[sample])
        return Question(Table.from_columns(offsets, columns, TEMPLATES), word)

    def _option_columns(
        self, word: Array, by_rule: Array, other: Array, is_last: Array
    ) -> dict[str, Column]:
        words, lexicon, own = self._words, self._lexicon, self._columns
        outwards, sentences = np.where(is_last, 1, -1), layout_of(words).sentences

        def near(steps: int) -> Array:
            rows = word + steps * outwards
            return np.where(
                (sentences.start[word] <= rows) & (rows < sentences.end[word]), rows, -1
            )

        places = {"in": word, "in2": near(-1), "out": near(1), "out2": near(2), "other": other}
        names = {name for template in TEMPLATES for name in template if "." in name}
        columns = {name: own[name.split(".")[1]].at(places[name.split(".")[0]]) for name in names}
        low, high = np.minimum(word, other), np.maximum(word, other) + 1

        def count(flags: Array, start: Array = low) -> Column:
            return Column.clipped(RangeCounter(flags).within(start, high), 2)

        def either(at_last: str, at_first: str) -> Column:
            codes = np.where(is_last, own[at_last].codes[word], own[at_first].codes[word])
            return Column(codes, own[at_last].vocabulary)

        return columns | {
            "edge": Column.clipped(is_last),
            "shift": Column.clipped((word - by_rule) * outwards, 3, -3),
            "length": Column.clipped(high - low, 6),
            "gap": own["before"].at(np.where(is_last, near(1), word)),
            "gaps": count(lexicon.follows_gap, low + 1),
            "lower_words": count(~lexicon.is_capital),
            "titles": count(lexicon.has(Kind.ROLE)),
            "first_names": count(lexicon.has(Kind.FIRST_NAME), low + 1),
            "joined": either("joined_right", "joined_left"),
            "joined_inside": either("joined_left", "joined_right"),
            "at_edge": either("ends_others", "starts_others"),
            "headline": own["headline"][word],
            "opens": Column.clipped(sentences.start[word] == word),
        }

    def _word_columns(self) -> dict[str, Column]:
        words, lexicon = self._words, self._lexicon
        kinds = np.select([lexicon.has(kind) for kind in _KINDS.values()], range(len(_KINDS)), -1)
        word, uses = _counted(words.articles.of * len(words.tokens.codes) + words.lower.codes)

        def elsewhere(flags: Array) -> Column:
            """Give 0 if an article has a word once, and else 1 plus its other flagged uses."""
            count = np.bincount(word, flags)[word] - flags
            return Column.clipped(count + (uses > 1), 3)

        def joined(neighbour: Array) -> Column:
            """Say whether the word recurs, and if so, how often with this same neighbour."""
            _, together = _counted(word * (len(words) + 1) + neighbour)
            cases = [uses == 1, together == 1, 2 * together < uses, together < uses]
            return Column.clipped(np.select(cases, range(4), 4), 4)

        precedes_gap = ~following(~lexicon.follows_gap)
        is_inside = lexicon.is_capital & previous(lexicon.is_capital) & ~lexicon.follows_gap
        return {
            "lower": words.lower,
            "beginning": words.lower.map(lambda form: form[:3]),
            "ending": words.lower.map(lambda form: form[-3:]),
            "shape": words.shape,
            "tag": words.tag,
            "kind": Column(kinds.astype(np.int32), Vocabulary(list(_KINDS))),
            "before": layout_of(words).before,
            "headline": Column.clipped(are_in_headlines(words, lexicon)),
            "joined_left": joined(np.where(lexicon.follows_gap, -1, np.roll(word, 1))),
            "joined_right": joined(np.where(precedes_gap, -1, np.roll(word, -1))),
            "starts_others": elsewhere(lexicon.is_capital & ~is_inside),
            "ends_others": elsewhere(lexicon.is_capital & ~following(is_inside)),
        }


def _rough_mentions(words: Words, lexicon: Lexicon) -> tuple[Array, Array]:
    """Add to the rules' mentions the words that they pass over but that may be names."""
    start, end = find_mentions(words, lexicon)
    is_known = lexicon.has(Kind.ORDINARY | Kind.COMMON | Kind.ROLE | Kind.CALENDAR | Kind.PRONOUN)
    is_unknown = ~is_known & ~words.has_tag("VERB", "AUX") & ~are_in_headlines(words, lexicon)
    is_body = lexicon.has(Kind.ORGANISATION) & _near_capital(
        words, lexicon.is_capital & ~lexicon.follows_gap
    )
    is_added = lexicon.is_capital & ((is_unknown & lexicon.has_gazetteer) | is_body)
    is_added |= words.shape.test(lambda shape: shape.startswith("xX"))
    is_free = np.ones(len(words), dtype=bool)
    is_free[ranges(start, end)[0]] = False
    # Where all words have capitals, a first name and the proper nouns after it are a name.
    is_part = are_in_headlines(words, lexicon) & is_free & lexicon.is_capital
    is_part &= lexicon.has(Kind.FIRST_NAME) | (words.has_tag("PROPN") & ~lexicon.has(Kind.ROLE))
    is_part &= ~words.is_speech_verb
    joins = is_part & previous(is_part) & ~lexicon.follows_gap
    first = np.flatnonzero(is_part & ~joins)
    stop = next_flagged(~joins, first + 1)
    is_name = lexicon.has(Kind.FIRST_NAME, first) & (stop - first > 1)
    first, stop = first[is_name], stop[is_name]
    is_free[ranges(first, stop)[0]] = False
    single = np.flatnonzero(is_added & is_free)
    return np.sort(np.r_[start, first, single]), np.sort(np.r_[end, stop, single + 1])


def _counted(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys, and tell for each row how many have its key."""
    numbers = factorize(keys.astype(np.uint64))[0].astype(np.int64)
    return numbers, np.bincount(numbers)[numbers]


def _near_capital(words: Words, is_capital: Array) -> Array:
    """Flag the words that have a capitalised one among the next two of their sentence."""
    rows = np.arange(len(words))
    return next_flagged(is_capital, rows + 1) < np.minimum(rows + 3, words.sentences.end)


def _best(model: LinearModel, question: Question) -> Array:
    offsets = question.table.offsets
    order = np.lexsort((-model.scores(question.table)[:, 0], owners(offsets)))
    return question.word[order[offsets[:-1]]]
