"""Small learnable problems. Each function makes one sample per size, and 0 makes an empty one."""

from random import Random

WORDS = {
    "DET": ["the", "a", "this"],
    "NOUN": ["bridge", "plan", "report", "mayor"],
    "VERB": ["opens", "fails", "report"],
}
CHUNKS = {"DET": "B-NP", "NOUN": "I-NP", "VERB": "B-VP"}


def sentences(sizes, seed=0):
    """Tokens with a word and a part of speech, and their chunk labels."""
    random, order = Random(seed), list(WORDS)
    starts = [random.choice([0, 2]) for _ in sizes]
    tags = [
        [order[(s + n) % 3] for n in range(size)] for s, size in zip(starts, sizes, strict=True)
    ]
    X = [[{"word": random.choice(WORDS[tag]), "pos": tag} for tag in each] for each in tags]
    return X, [[CHUNKS[tag] for tag in each] for each in tags]


def trees(sizes, seed=0):
    """The tokens of `sentences` and their heads: the next token, and the root for the last."""
    X, _ = sentences(sizes, seed)
    return X, [[(n + 2) % (size + 1) for n in range(size)] for size in sizes]


def choices(sizes, seed=0):
    """Candidates, and the index of the one that is near."""
    random = Random(seed)
    y = [random.randrange(size) if size else -1 for size in sizes]
    X = [
        [{"place": "near" if n == right else "far", "noise": random.random()} for n in range(size)]
        for size, right in zip(sizes, y, strict=True)
    ]
    return X, y


def intervals(sizes, seed=0):
    """Intervals that each overlap the next, and the indices of those that are quoted."""
    random = Random(seed)
    y = [list(range(random.randrange(min(size, 2) or 1), size, 2)) for size in sizes]
    X = [
        [
            {"start": 2 * n, "end": 2 * n + 3, "quoted": n in right, "word": random.choice("abc")}
            for n in range(size)
        ]
        for size, right in zip(sizes, y, strict=True)
    ]
    return X, y


def arc_tables(sizes, seed=0):
    """Tables of arcs, head by dependent, and heads that point towards the one verb."""
    random, X, y = Random(seed), [], []
    for size in sizes:
        verb = random.randint(1, size or 1)
        kinds = ["root", *["left"] * (verb - 1), "verb", *["right"] * (size - verb)]
        tokens = range(1, size + 1)
        X.append(
            [
                [{"arc": f"{kinds[h]} {kinds[d]} {h and d - h}"} for d in tokens]
                for h in range(size + 1)
            ]
        )
        y.append([0 if d == verb else d + 1 if d < verb else d - 1 for d in tokens])
    return X, y
