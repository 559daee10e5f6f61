"""The bundled model on the real encoder, which the first run downloads."""

import pytest

from sklearn_quote import load_extractor
from sklearn_quote.quotes._bundled import FOLDER
from tests.tiny_encoder import skip_without_the_real_encoder

# The text, then its content, source and speaker.
SENTENCES = [
    ("Mayor Ann Lee left early. She said it was late.", "it was late", "She", "Ann Lee"),
    ("“A ponte abre em maio”, disse Rita Sá.", "“A ponte abre em maio”", "Rita Sá", "Rita Sá"),
    (
        "Ayer Eva Ruiz afirmó que el puente es seguro.",
        "que el puente es seguro",
        "Eva Ruiz",
        "Eva Ruiz",
    ),
    (
        "Le maire Paul Morel est venu hier soir. « Le pont est sûr », a-t-il dit.",
        "« Le pont est sûr »",
        "il",
        "Paul Morel",
    ),
    (
        "„Die Brücke ist sicher“, sagte Anna Roth.",
        "„Die Brücke ist sicher“",
        "Anna Roth",
        "Anna Roth",
    ),
    (
        "🌉 Jose\u0301 Lima said the cafe\u0301 is open.",
        "the cafe\u0301 is open",
        "Jose\u0301 Lima",
        "Jose\u0301 Lima",
    ),
    (
        'Bridge opens\nIt rained.\nCars came.\n"It is safe," Lee said.\n"We tested it."\nHe left.',
        '"It is safe," "We tested it."',
        "Lee",
        "Lee",
    ),
]


@pytest.fixture(scope="module")
def extractor():
    skip_without_the_real_encoder()
    return load_extractor("encoder")


def test_the_file_is_small():
    assert (FOLDER / "encoder.model").stat().st_size < 10e6


def test_quotations_and_speakers_in_several_languages(extractor):
    found = extractor.predict([text for text, *_ in SENTENCES])
    rows = [[(q.content_text, q.source_text, q.speaker) for q in own] for own in found]
    assert rows == [[tuple(expected)] for _, *expected in SENTENCES]

    [[chinese]] = extractor.predict(["昨天下雨了。市长王明说：“这座桥很安全。”"])
    assert (chinese.content_text, chinese.cue_text) == ("“这座桥很安全。”", "说")
    assert "王明" in chinese.source_text

    said = "“" + "The bridge is safe, and the ferry will run again in May. " * 60 + "Thanks.”"
    [[long]] = extractor.predict([f"Ann Lee said: {said} Then it rained."])
    assert (long.content_text, long.source_text) == (said, "Ann Lee")
