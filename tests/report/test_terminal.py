import io

from rich.console import Console

from sklearn_quote import Quotation
from sklearn_quote.report._terminal import quotation_table


def show(title, *contents, width=200):
    quotations = [Quotation([[0, 1]], content_text=content) for content in contents]
    console = Console(file=io.StringIO(), width=width, force_terminal=False)
    console.print(quotation_table(title, quotations))
    return console.file.getvalue()


def test_the_heading_counts_the_quotations():
    assert show("news") == "news: no quotations found\n"
    assert show("news", "a").startswith("news: 1 quotation\n")
    assert show("news", "a", "b").startswith("news: 2 quotations\n")


def test_markup_and_control_characters_are_shown_not_obeyed():
    text = "[/b] [red]:smile: \x1b[2J\x9b\u202e\ud83d\r\nend"
    assert show(text, text).count(r"[/b] [red]:smile: \x1b[2J\x9b\u202e\ud83d end") == 2


def test_a_narrow_terminal_cuts_nothing_off():
    assert show("a", "z" * 300, width=50).count("z") == 300


def words_shown(**fields):
    console = Console(file=io.StringIO(), width=80, force_terminal=False)
    console.print(quotation_table("news", [Quotation([[0, 1]], **fields)]))
    return console.file.getvalue().split()


def test_the_source_stands_under_a_speaker_that_differs():
    words = words_shown(speaker="Norton", source_text="she", confidence=0.5)
    assert words.index("Norton") < words.index("(she)") < words.index("0.50")
    words = words_shown(speaker="Norton", source_text="Norton")
    assert "Norton" in words
    assert not {"(Norton)", "Confidence"} & set(words)


def test_no_word_is_broken_at_80_columns():
    texts = {
        "speaker": "Telecommunications Workers Union",
        "cue_text": "According to acknowledgements",
        "content_text": "the reorganisation was straightforward and uncontroversial",
        "kind": "indirect",
    }
    assert set(" ".join(texts.values()).split()) <= set(words_shown(**texts, confidence=0.9))
