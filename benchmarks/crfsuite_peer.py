"""python-crfsuite as a peer, and the usual features for CoNLL-2000."""

import tempfile
from pathlib import Path
from typing import Any, Self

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


class CRFsuite:
    """A tagger of feature dicts. By default, the averaged perceptron for 10 epochs."""

    def __init__(self, algorithm: str = "ap", max_iterations: int = 10, **settings: Any) -> None:
        self.algorithm = algorithm
        self.settings = {"max_iterations": max_iterations, **settings}

    def fit(self, X: list[Sentence], y: list[list[str]]) -> Self:
        import pycrfsuite

        trainer = pycrfsuite.Trainer(self.algorithm, self.settings, verbose=False)
        for sentence, labels in zip(X, y, strict=True):
            trainer.append(sentence, labels)
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder) / "model.crfsuite")
            trainer.train(path)
            self.tagger = pycrfsuite.Tagger()
            self.tagger.open(path)
        return self

    def predict(self, X: list[Sentence]) -> list[list[str]]:
        return [self.tagger.tag(sentence) for sentence in X]
