"""The bundled models' part-of-speech taggers, learned from treebanks."""

from collections.abc import Iterator
from functools import cache
from random import Random

from sklearn.pipeline import make_pipeline

from benchmarks import corpora
from sklearn_quote import StructuredPerceptron, TokenFeatures
from sklearn_quote.datasets.corpora._conllu import Row, read_sentences
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger

# The corpora's tokens, as the package's own tokenizer would write them.
FORMS = {"«": "“", "»": "”", "--": "—", "–": "—", "’s": "'s", "n’t": "n't", "``": "“", "''": "”"}
FORMS |= {"-LRB-": "(", "-RRB-": ")", "-LCB-": "[", "-RCB-": "]"}
# The shares of sentences that are learned again in capitals, and as a headline in title case.
IN_CAPITALS, IN_TITLE_CASE = 0.08, 0.12
SMALL_WORDS = ("ADP", "DET", "CCONJ", "PART")
Tagged = tuple[list[str], list[str]]


def refined_tag(word: Row) -> str:
    """Add to the universal tag what tells clauses apart: verb forms, and kinds of pronoun."""
    features = dict(pair.split("=") for pair in word.feats.split("|") if "=" in pair)
    if word.upos in ("VERB", "AUX") and "VerbForm" in features:
        return f"{word.upos}:{features['VerbForm']}"
    if features.get("PronType") == "Rel":
        return f"{word.upos}:Rel"
    return f"{word.upos}:Poss" if "Poss" in features else word.upos


def treebank_sentences(language: str) -> Iterator[Tagged]:
    for sentence in read_sentences(corpora.treebank(language, "train")):
        # Our tokens split English clitics, as the treebank does, but not Portuguese contractions.
        if language == "en":
            tokens = [(word.form, [word]) for word in sentence.words]
        else:
            tokens = list(sentence.surface_tokens())
        forms, is_open = [], False
        for form, _ in tokens:
            is_open ^= form == '"'
            forms.append("”“"[is_open] if form == '"' else FORMS.get(form, form))
        yield forms, [refined_tag(parts[0]) for _, parts in tokens]


def newspaper_sentences() -> Iterator[Tagged]:
    """Convert CoNLL-2000's Penn tags, by a model of how the English treebank pairs the two sets."""
    treebank = [sentence.words for sentence in read_sentences(corpora.treebank("en", "train"))]
    X = [[{"word": word.form, "pos": word.xpos} for word in words] for words in treebank]
    converter = make_pipeline(TokenFeatures(affixes=0), StructuredPerceptron(max_iter=5))
    converter.fit(X, [list(map(refined_tag, words)) for words in treebank])
    sentences, _ = corpora.chunking("train")
    for tokens, tags in zip(sentences, converter.predict(sentences), strict=True):
        yield [FORMS.get(token["word"], token["word"]) for token in tokens], tags


def in_other_cases(sentences: list[Tagged], language: str) -> Iterator[Tagged]:
    random = Random(0)
    for forms, tags in sentences:
        if random.random() < IN_CAPITALS:
            yield [form.upper() for form in forms], tags
        if language == "en" and random.random() < IN_TITLE_CASE:
            pairs = zip(forms, tags, strict=True)
            yield [f if tag in SMALL_WORDS else f[0].upper() + f[1:] for f, tag in pairs], tags


@cache
def learn_tagger(language: str) -> PartOfSpeechTagger:
    sentences = list(treebank_sentences(language))
    if language == "en":
        sentences += newspaper_sentences()
    sentences += list(in_other_cases(sentences, language))
    return PartOfSpeechTagger.learn(*map(list, zip(*sentences, strict=True)))
