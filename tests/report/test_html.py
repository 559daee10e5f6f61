import html
import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote import Quotation, load_extractor
from sklearn_quote.quotes._markup import article_html, marks_style
from sklearn_quote.report import highlight

TEXT = 'a<b> &amp; "c" 😀 $articles\n'
SPANS = st.lists(
    st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2).map(sorted), max_size=2
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.builds(Quotation, SPANS, SPANS, SPANS), max_size=4))
def test_overlapping_spans_mark_exactly_their_characters(quotations):
    markup, labels = re.subn(
        '<span class="label.*?</span>', "", article_html(None, TEXT, quotations, {})
    )
    shown, open_marks = [], []
    for token in re.findall("<[^>]*>|[^<]+", markup):
        if mark := re.match(r'<mark class="(\w+) c\d" data-q="(\d)"', token):
            open_marks.append((int(mark[2]), mark[1]))
        elif token == "</mark>":
            open_marks.pop()
        elif not token.startswith("<"):
            shown += [(character, set(open_marks)) for character in html.unescape(token)]

    expected = [(character, set()) for character in TEXT + "\n"]
    for number, quotation in enumerate(quotations):
        for role in ("content", "cue", "source"):
            for start, end in getattr(quotation, role):
                for _, marks in expected[start:end]:
                    marks.add((number, role))
    assert shown == expected
    assert labels == len(quotations)


def test_seven_speakers_in_an_article_get_seven_colours():
    quotations = [Quotation([(n, n + 1)], speaker=f"Name {n}") for n in range(7)]
    assert len(set(re.findall(r"content (c\d)", article_html("a", TEXT, quotations, {})))) == 7


def test_every_colour_has_good_contrast():
    def luminance(colour):
        channels = [((value / 255 + 0.055) / 1.055) ** 2.4 for value in bytes.fromhex(colour)]
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2]

    pairs = re.findall(r"--ink: #(\w+); --tint: #(\w+)", marks_style())
    assert min((luminance(tint) + 0.05) / (luminance(ink) + 0.05) for ink, tint in pairs) >= 4.5


def test_a_notebook_gets_scoped_styles_no_script_and_the_first_articles():
    markup = highlight(["<script>"] * 52, [[]] * 52)._repr_html_()
    assert "<script" not in markup
    assert markup.count("<article>") == 50
    assert "2 more articles" in markup
    rules = [line for line in marks_style().splitlines() if "{" in line]
    assert all(rule.startswith(".sklearn-quote") for rule in rules)


def test_characters_that_html_cannot_hold_are_replaced_or_escaped(tmp_path):
    report = highlight(["a\x00\ud800b"], [[]])
    report.save(tmp_path / "report.html")
    assert "a\ufffd\ufffdb" in report._repr_html_()
    assert r"a\u0000\ud800b" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_numpy_confidences_are_saved_as_json(tmp_path):
    found = Quotation([(0, 2)], confidence=np.float32(0.5), speaker_confidence=np.nan)
    highlight(["No."], [[found]]).save(tmp_path / "report.html")
    assert "null, 0.5, null" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="ids has 2"):
        highlight(["a"], [[]], ids=[1, 2])
    with pytest.raises(ValueError, match="sample 0: the content span"):
        highlight(["a"], [[Quotation([(0, 5)])]])


def test_a_prediction_shows_highlighted_and_pickles_as_a_list():
    [found] = load_extractor("en").predict(["“The bridge is safe,” Ann Lee said."])
    assert re.search('<mark class="cue c[^>]*>said</mark>', found._repr_html_())
    restored = pickle.loads(pickle.dumps(found))
    assert type(restored) is list
    assert restored == found
