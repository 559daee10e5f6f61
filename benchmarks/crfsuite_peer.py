"""python-crfsuite as a peer, and the usual features for CoNLL-2000."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from sklearn_quote.features._token_features import shape_of

Sentence = list[dict[str, str]]

# The templates of CRFsuite's chunking tutorial, as offsets.
_ALONE = [(-2,), (-1,), (0,), (1,), (2,)]
WINDOWS = {
    "word": [*_ALONE, (-1, 0), (0, 1)],
    "pos": [*_ALONE, (-2, -1), (-1, 0), (0, 1), (1, 2), (-2, -1, 0), (-1, 0, 1), (0, 1, 2)],
}


def chunking_features(sentence: Sentence) -> Sentence:
    """Describe each token by the words and tags within two places, alone and in n-grams."""
    features: Sentence = [{} for _ in sentence]
    for column, windows in WINDOWS.items():
        padded = ["<s>"] * 2 + [token[column] for token in sentence] + ["</s>"] * 2
        for offsets in windows:
            name = "|".join(f"{column}[{offset}]" for offset in offsets)
            for place, token in enumerate(features, 2):
                token[name] = "|".join(padded[place + offset] for offset in offsets)
    return features


def token_features(sentence: Sentence) -> Sentence:
    """Build what `TokenFeatures()` does, in the manner of sklearn-crfsuite's tutorial."""
    edge = ["<none>"] * 2
    words = [token["word"] for token in sentence]
    lowers = [word.lower() for word in words]
    w, s, p, endings = (
        edge + column + edge
        for column in (
            lowers,
            [shape_of(word) for word in words],
            [token["pos"] for token in sentence],
            [lower[-3:] for lower in lowers],
        )
    )
    return [
        {
            "word": word,
            "lower[-2]": w[i - 2],
            "lower[-1]": w[i - 1],
            "lower": w[i],
            "lower[1]": w[i + 1],
            "lower[2]": w[i + 2],
            "shape[-2]": s[i - 2],
            "shape[-1]": s[i - 1],
            "shape": s[i],
            "shape[1]": s[i + 1],
            "shape[2]": s[i + 2],
            "pos[-2]": p[i - 2],
            "pos[-1]": p[i - 1],
            "pos": p[i],
            "pos[1]": p[i + 1],
            "pos[2]": p[i + 2],
            "prefix1": w[i][:1],
            "prefix2": w[i][:2],
            "prefix3": w[i][:3],
            "prefix4": w[i][:4],
            "prefix5": w[i][:5],
            "prefix6": w[i][:6],
            "suffix1": w[i][-1:],
            "suffix2": w[i][-2:],
            "suffix3": w[i][-3:],
            "suffix4": w[i][-4:],
            "suffix5": w[i][-5:],
            "suffix6": w[i][-6:],
            "suffix3[-1]": endings[i - 1],
            "suffix3[1]": endings[i + 1],
            "lower[-1]|lower": f"{w[i - 1]}|{w[i]}",
            "lower|lower[1]": f"{w[i]}|{w[i + 1]}",
            "lower[-2]|lower[-1]": f"{w[i - 2]}|{w[i - 1]}",
            "lower[1]|lower[2]": f"{w[i + 1]}|{w[i + 2]}",
            "lower[-1]|lower[1]": f"{w[i - 1]}|{w[i + 1]}",
            "shape[-1]|lower": f"{s[i - 1]}|{w[i]}",
            "lower|shape[1]": f"{w[i]}|{s[i + 1]}",
            "shape|lower[-1]": f"{s[i]}|{w[i - 1]}",
            "shape|lower[1]": f"{s[i]}|{w[i + 1]}",
            "suffix2|lower[-1]": f"{w[i][-2:]}|{w[i - 1]}",
            "suffix2|lower[1]": f"{w[i][-2:]}|{w[i + 1]}",
            "shape|suffix3": f"{s[i]}|{w[i][-3:]}",
            "shape[-1]|shape|shape[1]": f"{s[i - 1]}|{s[i]}|{s[i + 1]}",
            "pos[-2]|pos[-1]": f"{p[i - 2]}|{p[i - 1]}",
            "pos[-1]|pos": f"{p[i - 1]}|{p[i]}",
            "pos|pos[1]": f"{p[i]}|{p[i + 1]}",
            "pos[1]|pos[2]": f"{p[i + 1]}|{p[i + 2]}",
            "pos[-2]|pos[-1]|pos": f"{p[i - 2]}|{p[i - 1]}|{p[i]}",
            "pos[-1]|pos|pos[1]": f"{p[i - 1]}|{p[i]}|{p[i + 1]}",
            "pos|pos[1]|pos[2]": f"{p[i]}|{p[i + 1]}|{p[i + 2]}",
            "lower|pos[-1]": f"{w[i]}|{p[i - 1]}",
            "lower|pos": f"{w[i]}|{p[i]}",
            "lower|pos[1]": f"{w[i]}|{p[i + 1]}",
            "lower[-1]|pos": f"{w[i - 1]}|{p[i]}",
            "lower[1]|pos": f"{w[i + 1]}|{p[i]}",
        }
        for i, word in enumerate(words, 2)
    ]


class CRFsuite:
    """A tagger of feature dicts. By default, the averaged perceptron for 10 epochs."""

    def __init__(self, algorithm: str = "ap", max_iterations: int = 10, **settings: Any) -> None:
        self.algorithm = algorithm
        self.settings = {"max_iterations": max_iterations, **settings}

    def fit(self, X: Iterable[Sentence], y: list[list[str]]) -> Self:
        import pycrfsuite

        trainer = pycrfsuite.Trainer(self.algorithm, self.settings, verbose=False)
        for sentence, labels in zip(X, y, strict=True):
            trainer.append(sentence, labels)
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder) / "model.crfsuite")
            trainer.train(path)
            self.iterations = trainer.logparser.iterations
            self.tagger = pycrfsuite.Tagger()
            self.tagger.open(path)
        return self

    def predict(self, X: Iterable[Sentence]) -> list[list[str]]:
        return [self.tagger.tag(sentence) for sentence in X]


class CRFsuiteOnColumns(CRFsuite):
    """Builds `token_features` a sentence at a time, so that the dicts are never all held."""

    def fit(self, X: Iterable[Sentence], y: list[list[str]]) -> Self:
        return super().fit(map(token_features, X), y)

    def predict(self, X: Iterable[Sentence]) -> list[list[str]]:
        return super().predict(map(token_features, X))
