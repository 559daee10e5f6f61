import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote import Quotation, StructuredPerceptron, WordListFeatures
from sklearn_quote.quotes._attributions import Attribution, gold_attributions
from sklearn_quote.quotes._preprocessor import Preprocessor
from sklearn_quote.quotes._pretrained import bundled_speaker_model, bundled_tagger
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._model import SpeakerModel
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._speaker_training import learn_speakers
from sklearn_quote.solvers import Enumeration
from sklearn_quote.storage._decoding import decode
from sklearn_quote.storage._encoding import encode
from sklearn_quote.text import load_language


def read(articles, language, speaker=None):
    """Read articles in which each line with a [content] may have a <cue> and a {source}."""
    y = []
    for article in articles:
        y.append([])
        for line in re.finditer(r".*\[.*", article):
            roles = [
                [
                    (found.start() - before, found.end() - before - 2)
                    for found in re.compile(pattern).finditer(article, *line.span())
                    for before in [len(re.findall(r"[][<>{}]", article[: found.start()]))]
                ]
                for pattern in (r"\[.*?\]", "<.*?>", r"\{.*?\}")
            ]
            y[-1].append(Quotation(*roles, speaker=speaker))
    texts = [re.sub(r"[][<>{}]", "", article) for article in articles]
    words = Words(texts, load_language(language), bundled_tagger(language))
    return words, gold_attributions(words, y)


def resolve_speakers(model, words, attributions):
    return [each.speaker for each in (model or SpeakerModel()).resolve(words, attributions)]


def learn(words, gold):
    ones = np.ones(len(words.texts))
    preprocessor = Preprocessor(words.language, None, WordListFeatures())
    corpus = Corpus(preprocessor, words, gold, weights=ones, is_auxiliary=ones < 0)
    return learn_speakers(corpus, StructuredPerceptron(Enumeration()), SpeakerModel(), True)


SAID = "\n\n[“It is late,”] {%s} <said>."
WRAPPED = """The ferry was late again on Monday, and among those waiting was Ada
Quill, who has made the crossing on every working day since the old
bridge was closed."""
CASES = [
    ("en", "The vote pleased Senator Ada Quill." + SAID % "Ms. Quill", "Ada Quill"),
    ("en", "We met Ada Quill at noon." + SAID % "Ada", "Ada Quill"),
    ("en", WRAPPED + SAID % "Quill", "Ada Quill"),
    ("en", "We met Maggie Howard at noon." + SAID % "Howard", "Maggie Howard"),
    ("en", "It fell to the National Water Board." + SAID % "the NWB", "National Water Board"),
    ("en", SAID % "Secretary of State Tom Reyes", "Tom Reyes"),
    ("en", SAID % "the Department of Roads and Bridges", "Department of Roads and Bridges"),
    ("en", "Tom Reyes Wins The Long Race\n\nWe met Tom Reyes." + SAID % "Reyes", "Tom Reyes"),
    ("en", "We met Tom Reyes and Mary Reyes." + SAID % "Mrs. Reyes", "Mary Reyes"),
    ("en", "We met Mary Reyes and Tom Reyes." + SAID % "Mr. Reyes", "Tom Reyes"),
    ("en", "We met Tom Reyes and Mary Reyes." + SAID % "Reyes", "Reyes"),
    (
        "en",
        "We met Tom Reyes.\n\nIt rained.\n\nThen Mary Reyes came." + SAID % "Reyes",
        "Mary Reyes",
    ),
    ("en", "We met Tom Reyes Jr. at noon." + SAID % "Tom Reyes", "Tom Reyes"),
    ("en", "Tom Reyes runs the Reyes Family Foundation." + SAID % "Reyes", "Tom Reyes"),
    ("en", "[“It is late,”] <said> {the coach}, Tom Reyes.", "Tom Reyes"),
    ("en", "Mary Quill thanked Tom Reyes." + SAID % "she", "Mary Quill"),
    ("en", "Mary Quill thanked Tom Reyes." + SAID % "he", "Tom Reyes"),
    ("en", "Tom Reyes thanked Mary Quill." + SAID % "she", "Mary Quill"),
    ("en", "Tom Reyes left early." + SAID % "she", None),
    ("en", "Tom Reyes left early." + SAID % "they", None),
    ("en", "Mayor Ada Quill thanked Tom Reyes." + SAID % "the mayor", "Ada Quill"),
    ("en", "Tom Reyes left early." + SAID % "a spokesman for Reyes", None),
    ("en", "Tom Reyes left early." + SAID % "Reyes's lawyer", None),
    ("en", SAID % "Tom Reyes and Mary Quill", None),
    ("en", "Tom Reyes left early.\n\n[The road] <is said> [to be shut].", None),
    ("en", "{Tom Reyes} <said>: [“We are late.]\n\n[“We are sorry.”]", "Tom Reyes"),
    ("pt", "O ministro Nuno de Sá chegou cedo. [«Está tudo bem»], <disse>.", "Nuno de Sá"),
    ("pt", "Rui Lobo recebeu Teresa Lins. [«Está tudo bem»], <disse> {ela}.", "Teresa Lins"),
    ("pt", "[«Está tudo bem»], <disse> {o advogado de Rui Lobo}.", None),
    ("pt", "[«Está tudo bem»], <disse> {Rui Lobo Filho}.", "Rui Lobo Filho"),
    ("en", SAID % "Ann Major", "Ann Major"),
    ("de", "[„Es ist spät“], <sagte> {der Minister}.", None),
    ("de", "[„Es ist spät“], <sagte> {der Minister Jan Vogt}.", "Jan Vogt"),
    ("de", "Die Stadt ehrt Bürgermeisterin Eva Roth.\n\n[„Danke“], <sagte> {Roth}.", "Eva Roth"),
    ("de", "Heute <sagte> {Jan Vogt}: [„Nein.“]\n\n[„Es ist spät“], <sagte> {er}.", "Jan Vogt"),
    ("es", "Ayer llegó Luz Vega a la ciudad.\n\n[«Es tarde»], <dijo> {Vega}.", "Luz Vega"),
]


@pytest.mark.parametrize(("language", "article", "speaker"), CASES)
def test_the_rules_settle_the_sure_cases(language, article, speaker):
    assert resolve_speakers(None, *read([article], language))[-1] == speaker


def test_a_name_never_comes_from_another_article():
    articles = ["We met Tom Reyes.", SAID % "he", SAID % "Reyes", "", "We met Luis Reyes."]
    assert resolve_speakers(None, *read(articles, "en")) == [None, "Reyes"]


def test_a_batch_gives_what_its_articles_give_alone():
    articles, speakers = zip(*(case[1:] for case in CASES if case[0] == "en"), strict=True)
    alone = [name for one in articles for name in resolve_speakers(None, *read([one], "en"))]
    assert resolve_speakers(None, *read(articles, "en")) == alone
    assert set(alone) == set(speakers)


@pytest.fixture(scope="module")
def learned():
    """A resolver for a corpus in which the speaker is named after the quotation."""
    article = "Es kam Jan Vogt.\n\n[„Gut“], <hieß> es. So sieht es Eva Roth."
    return learn(*read([article] * 30, "de", "Eva Roth"))


def test_a_model_learns_what_the_rules_do_not_know_and_can_be_stored(learned):
    batch = read(["Es kam Ida Kern.\n\n[„Nein“], <hieß> es. So sieht es Max Horn."], "de")
    assert resolve_speakers(decode(*encode(learned)), *batch) == ["Max Horn"]
    assert resolve_speakers(None, *batch) != ["Max Horn"]


def test_a_corpus_with_no_speakers_leaves_the_rules():
    batch = read(["We met Tom Reyes." + SAID % "he"] * 30, "en")
    assert learn(*batch) == SpeakerModel()


TOKENS = "Tom|Reyes|Mr.|of|the|Bank|and|NWB|(|)|,|.|“|”|he|who|'s|said|\n\n|de|&|Jr.|Mayor|-|By|:"


@given(
    st.lists(st.lists(st.sampled_from(TOKENS.split("|"))).map(" ".join), min_size=1, max_size=3),
    st.sampled_from(["en", "pt", "de"]),
    st.integers(0, 4),
)
def test_any_speaker_is_written_in_its_own_article(learned, texts, language, source_length):
    texts = [f"{text} end" for text in texts]
    words = Words(texts, load_language(language), bundled_tagger(language))
    attributions = []
    for word in range(len(words)):
        end = min(word + 1 + source_length, words.articles.end[word])
        attributions.append(
            Attribution(((word, word + 1),), (), ((word + 1, end),) * int(end > word + 1))
        )
    for model in (None, learned, bundled_speaker_model(language)):
        for word, name in enumerate(resolve_speakers(model, words, attributions)):
            assert name is None or name in " ".join(texts[words.articles.of[word]].split())
