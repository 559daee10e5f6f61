"""Rewriting a share of the training articles in styles that the corpora seldom have.

Each is rewritten in place and not copied, or a fold would be tested on a twin of what it learned.
"""

import re
from dataclasses import replace
from random import Random

from benchmarks.corpora import Samples
from sklearn_quote import Quotation
from sklearn_quote._core.quotation import ROLES

Article = tuple[str, list[Quotation]]
# The share of articles, and the shares of those quotations that suit, that are rewritten.
IN_CAPITALS = 0.03
SIGNED, WITHOUT_THAT, UNKNOWN_VERB, DENIED = 0.2, 0.5, 0.08, 0.025
NEGATIONS = {"en": "never ", "pt": "não "}
PAST_ENDINGS = {"en": "ed", "pt": "ou"}


def spliced(article: Article, start: int, end: int, new: str) -> Article:
    """Replace a part of the text, and move the spans. One that starts inside it starts after it."""
    text, quotations = article

    def moved(offset: int) -> int:
        return offset if offset <= start else max(offset, end) + len(new) - (end - start)

    def with_moved_spans(quotation: Quotation) -> Quotation:
        spans = {
            role: [(moved(a), moved(b)) for a, b in getattr(quotation, role)] for role in ROLES
        }
        return replace(quotation, **spans)

    return text[:start] + new + text[end:], list(map(with_moved_spans, quotations))


def in_capitals(article: Article) -> Article:
    text, quotations = article
    if len(text.upper()) != len(text):
        return article
    return text.upper(), [replace(q, speaker=q.speaker and q.speaker.upper()) for q in quotations]


def signed(article: Article, number: int, random: Random) -> Article:
    """Turn a paragraph such as “Yes,” Lee said. into “Yes.” — Lee, or into Lee: “Yes.”"""
    text, quotation = article[0], article[1][number]
    if len(quotation.content) != 1 or not (quotation.cue and quotation.speaker):
        return article
    [(start, end)] = quotation.content
    if start > 0 and text[start - 1] in '“"':
        start -= 1
    stop = text.find("\n", end) % (len(text) + 1)
    said, rest = text[start:end].strip('“”",. '), text[end:stop]
    is_paragraph = text[start - 1 : start] in ("", "\n") and text[start] in '“"'
    is_alone = sum(start <= each.content[0][0] < stop for each in article[1]) == 1
    if not (is_paragraph and is_alone and re.fullmatch(r'[”",]* [^.“"]{4,60}\.', rest)):
        return article
    content, name = f"“{said}.”" if said[-1:].isalnum() else f"“{said}”", quotation.speaker
    new = random.choice([f"{content} — {name}", f"{content} – {name}", f"{name}: {content}"])
    spans = [
        [(start + (at := new.rindex(part)), start + at + len(part))] for part in (content, name)
    ]
    if new.startswith(name):
        spans[1] = [(start, start + len(name))]
    text, quotations = spliced(article, start, stop, new)
    quotations[number] = Quotation(spans[0], source=spans[1], speaker=name)
    return text, quotations


def without_that(article: Article, number: int) -> Article:
    """Drop "that" after an addressee, as in "told the paper that": the join is hard to see."""
    text, quotation = article[0], article[1][number]
    start = quotation.content[0][0]
    if not (quotation.cue and text.startswith("that ", start) and text[start - 2].isalnum()):
        return article
    has_addressee = start - quotation.cue[-1][1] > 1
    return spliced(article, start, start + len("that "), "") if has_addressee else article


def with_unknown_verb(article: Article, number: int, language: str, random: Random) -> Article:
    """Replace the verb after a direct quotation by a made-up one, so that its place must tell."""
    text, quotation = article[0], article[1][number]
    if len(quotation.cue) != 1 or not text[slice(*quotation.cue[0])].isalpha():
        return article
    (start, end), content_end = quotation.cue[0], quotation.content[0][1]
    if start < content_end or not re.search('[”"]', text[content_end - 1 : start][:3]):
        return article
    syllables = (random.choice("bdfglmprst") + random.choice("aeiou") for _ in range(2))
    verb = "".join(syllables) + random.choice("bdlmnrt") + PAST_ENDINGS[language]
    return spliced(article, start, end, verb)


def denied(article: Article, number: int, language: str) -> Article:
    """Put a negation before the verb of an indirect quotation, which then is none."""
    text, quotation = article[0], article[1][number]
    if not quotation.cue or not re.match(r"\w+ (that|que) ", text[quotation.cue[0][0] :][:30]):
        return article
    start = quotation.cue[0][0]
    if re.search('[“"]', text[start : quotation.content[-1][1]]) or text[start].isupper():
        return article
    text, quotations = spliced(article, start, start, NEGATIONS[language])
    return text, quotations[:number] + quotations[number + 1 :]


def transformed(samples: Samples, language: str) -> Samples:
    random, articles = Random(0), []
    for article in zip(*samples, strict=True):
        for number in reversed(range(len(article[1]))):
            if random.random() < SIGNED:
                article = signed(article, number, random)
            if random.random() < WITHOUT_THAT:
                article = without_that(article, number)
            if random.random() < UNKNOWN_VERB:
                article = with_unknown_verb(article, number, language, random)
            if random.random() < DENIED:
                article = denied(article, number, language)
        articles.append(in_capitals(article) if random.random() < IN_CAPITALS else article)
    return [text for text, _ in articles], [quotations for _, quotations in articles]
