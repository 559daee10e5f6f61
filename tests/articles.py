"""Invented articles with their gold quotations."""

import re
from random import Random
from string import Formatter

from sklearn_quote import Quotation

CHOICES = {
    "source": ["Ana Reis", "Tom Okafor", "Mayor Lind", "Judge Varga", "Mina Patel"],
    "cue": ["said", "added", "argued", "warned"],
    "claim": [
        "the bridge is safe",
        "the ferry will run again in May",
        "we need a larger library",
        "the harbour cannot take more ships",
        "nobody has seen the new budget",
    ],
}
PATTERNS = [
    ("direct", "“{Claim},”", "{content} {source} {cue}."),
    ("direct", '"{Claim},"', "{content} {cue} {source}."),
    ("direct", "“{Claim}.”", "{source} {cue}: {content}"),
    ("indirect", "{claim}", "{source} {cue} {content}."),
]
NARRATION = ["The council met on Tuesday.", "Rain fell all week.", "The vote is due in June."]


def articles(sizes, seed=0):
    """Make an article per size, with that many quotations; size 0 gives an empty text.

    Examples
    --------
    >>> X, y = articles([2, 0])
    >>> len(y[0]), X[1], y[1]
    (2, '', [])
    """
    random = Random(seed)
    X, y = [], []
    for size in sizes:
        text, quotations = "", []
        for _ in range(size):
            text, quotation = _add_quotation(text + random.choice(NARRATION) + " ", random)
            text += "\n\n"
            quotations.append(quotation)
        X.append(text)
        y.append(quotations)
    return X, y


def candidate_pairs(sizes, seed=0):
    """Pair each article with its quotations, and with wrong ones that lack a source."""
    X, y = articles(sizes, seed)
    candidates = [[*own, *(Quotation(each.content, each.cue) for each in own)] for own in y]
    return list(zip(X, candidates, strict=True)), y


def speaker_pairs(sizes, seed=0):
    """Pair each article with its quotations, whose speakers are their sources less any title."""
    X, y = articles(sizes, seed)
    names = [[re.sub("Mayor |Judge ", "", each.source_text) for each in own] for own in y]
    return list(zip(X, y, strict=True)), names


def _add_quotation(text, random):
    kind, content, pattern = random.choice(PATTERNS)
    words = {role: random.choice(options) for role, options in CHOICES.items()}
    claim = words["claim"]
    words["content"] = content.format(claim=claim, Claim=claim[0].upper() + claim[1:])
    fields = {}
    for literal, role, _, _ in Formatter().parse(pattern):
        text += literal
        if role:
            fields[role] = [(len(text), len(text) + len(words[role]))]
            fields[f"{role}_text"] = words[role]
            text += words[role]
    return text, Quotation(**fields, kind=kind)
