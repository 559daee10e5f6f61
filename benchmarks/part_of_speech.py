"""The bundled models' part-of-speech taggers, learned from treebanks."""

from benchmarks import corpora
from sklearn_quote.datasets.corpora._conllu import Row, read_sentences
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger

# The treebanks' tokens, as the package's own tokenizer would write them.
FORMS = {"«": "“", "»": "”", "--": "—", "–": "—", "’s": "'s", "n’t": "n't"}


def refined_tag(word: Row) -> str:
    """Add to the universal tag what tells clauses apart: verb forms, and kinds of pronoun."""
    features = dict(pair.split("=") for pair in word.feats.split("|") if "=" in pair)
    if word.upos in ("VERB", "AUX") and "VerbForm" in features:
        return f"{word.upos}:{features['VerbForm']}"
    if features.get("PronType") == "Rel":
        return f"{word.upos}:Rel"
    return f"{word.upos}:Poss" if "Poss" in features else word.upos


def learn_tagger(language: str) -> PartOfSpeechTagger:
    sentences, tags = [], []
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
        sentences.append(forms)
        tags.append([refined_tag(parts[0]) for _, parts in tokens])
    return PartOfSpeechTagger.learn(sentences, tags)
