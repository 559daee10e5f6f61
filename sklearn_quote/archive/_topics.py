"""Who is quoted on which topic."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sklearn_quote._core.quotation import check_articles, check_quotations, with_texts
from sklearn_quote._core.samples import Array, check_count
from sklearn_quote.archive._aliases import Aliases
from sklearn_quote.archive._merging import MergedNames
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.text import load_language, recognise_language

# Three letters or more, and not the first half of "didn't".
_WORD = re.compile(r"\b[^\W\d_]{3,}\b(?!['’]t\b)")
_SVD_COMPONENTS = 100


class Topic(NamedTuple):
    """A cluster of articles.

    Attributes
    ----------
    terms : list of str
        The words that set it apart, the most distinctive first.
    articles : list of int
        The positions of its articles in X.
    n_quotations : int
        The number of quotations in them, with or without a speaker.
    speakers : dict
        Each speaker's number of quotations, the most quoted first.
    """

    terms: list[str]
    articles: list[int]
    n_quotations: int
    speakers: dict[str, int]


def quoted_by_topic(
    X: Any,
    y: Any,
    *,
    n_topics: int = 8,
    n_terms: int = 5,
    language: str | None = None,
    random_state: Any = 0,
    aliases: Mapping[str, str] | None = None,
) -> list[Topic]:
    """Cluster articles by their words, and count each speaker's quotations in each cluster.

    Parameters
    ----------
    X : list of str
        The articles.
    y : list of lists of Quotation
        Their quotations, predicted or gold.
    n_topics : int, default=8
        The number of clusters. There are fewer if there are fewer different articles.
    n_terms : int, default=5
        The most terms to name a topic by.
    language : str, optional
        The language whose common words and speech verbs are the stop words. By default, each
        article's language is recognised.
    random_state : int, RandomState or None, default=0
        Seeds the clustering.
    aliases : dict, optional
        As for `count_speakers`, whose merged names these are.

    Returns
    -------
    list of Topic
        The largest first. Articles with only stop words come last, as a topic without terms.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> X = ["Reis said the bridge is safe.", "The bridge shut.", "Taxes rose."]
    >>> y = [[Quotation([[10, 28]], speaker="Reis")], [], []]
    >>> quoted_by_topic(X, y, n_topics=2, n_terms=1)[0]
    Topic(terms=['bridge'], articles=[0, 1], n_quotations=1, speakers={'Reis': 1})
    """
    check_count("n_topics", n_topics)
    check_count("n_terms", n_terms)
    texts = check_articles(X)
    pairs = zip(texts, check_quotations(texts, y), strict=True)
    articles = [
        (Article(None, text), [with_texts(text, each) for each in own]) for text, own in pairs
    ]
    names = MergedNames.of(articles, Aliases(aliases))
    speakers = [names.speakers_in(number, own) for number, (_, own) in enumerate(articles)]
    words = [_content_words(text, language or recognise_language(text)) for text in texts]
    with_words = np.flatnonzero([bool(found) for found in words])

    topics = []
    if len(with_words):
        weights, vocabulary = _tf_idf([words[position] for position in with_words])
        clusters = _cluster(weights, n_topics, random_state)
        for cluster in np.unique(clusters):
            inside = clusters == cluster
            terms = vocabulary[_ranked_terms(weights, inside)[:n_terms]]
            topics.append(_topic(terms.tolist(), with_words[inside].tolist(), speakers))
    topics.sort(key=lambda topic: (-len(topic.articles), topic.articles[0]))
    if without_words := [position for position, found in enumerate(words) if not found]:
        topics.append(_topic([], without_words, speakers))
    return topics


def _content_words(text: str, language: str) -> Counter[str]:
    ignored = _stop_words(language)
    words = _WORD.findall(unicodedata.normalize("NFC", text).lower())
    return Counter(word for word in words if word not in ignored)


@cache
def _stop_words(code: str) -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    language = load_language(code)
    phrases = (*language.common_words, *language.source_prepositions, *language.calendar_words)
    return frozenset(" ".join(phrases).split()).union(
        language.speech_verbs,
        language.pronouns,
        language.other_pronouns,
        language.indefinite_articles,
        ENGLISH_STOP_WORDS if language.code == "en" else (),
    )


def _tf_idf(counts: list[Counter[str]]) -> tuple[Any, Array]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer=Counter.elements, sublinear_tf=True)
    return vectorizer.fit_transform(counts), vectorizer.get_feature_names_out()


def _cluster(weights: Any, n_topics: int, random_state: Any) -> Array:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize

    points = weights
    if min(weights.shape) > _SVD_COMPONENTS:
        # Among thousands of sparse columns, k-means tends to give single articles a cluster each.
        svd = TruncatedSVD(_SVD_COMPONENTS, random_state=random_state)
        with np.errstate(divide="ignore", invalid="ignore"):  # Identical articles have no variance.
            points = normalize(svd.fit(weights).transform(weights))
    k_means = KMeans(min(n_topics, weights.shape[0]), n_init=10, random_state=random_state)
    with warnings.catch_warnings():
        # It warns when copies of an article leave fewer clusters than were asked for.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return k_means.fit_predict(points)


def _ranked_terms(weights: Any, inside: Array) -> Array:
    """Order a cluster's terms by their mean weight inside it less their mean weight outside."""
    own, others = (
        np.asarray(weights[rows].sum(axis=0)).ravel() / max(rows.sum(), 1)
        for rows in (inside, ~inside)
    )
    used = np.flatnonzero(own)
    return used[np.argsort((others - own)[used], kind="stable")]


def _topic(terms: list[str], articles: list[int], speakers: list[list[str]]) -> Topic:
    names = [name for position in articles for name in speakers[position]]
    return Topic(terms, articles, len(names), dict(Counter(filter(None, names)).most_common()))
