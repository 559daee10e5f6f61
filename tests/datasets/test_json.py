import gzip
import json
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sklearn_quote.datasets import read_articles
from sklearn_quote.datasets._jsonl import format_record

TEXT = "“The ferry is late,” said Ann Lee on Monday."
ITEMS = [{"id": number, "body": TEXT, "tags": [{"name": "ferry"}]} for number in range(3)]


@pytest.mark.parametrize(
    "value",
    [
        ITEMS,
        {"status": "ok", "articles": ITEMS},
        {"response": {"facets": [{"n": 1}], "docs": ITEMS}},
        {"my_export": ITEMS},
        [{"articles": ITEMS[:1]}, {"articles": ITEMS[1:]}],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_an_array_is_read_wherever_it_stands(read, value, indent, name):
    found = read(name, json.dumps(value, indent=indent))
    assert found == [(number, TEXT, {"tags": [{"name": "ferry"}]}) for number in range(3)]


@pytest.mark.parametrize(
    ("fields", "options", "text", "extra"),
    [
        (
            {"title": "Ferry is late once more", "fields": {"bodyText": TEXT}},
            {},
            TEXT,
            {"title": "Ferry is late once more"},
        ),
        ({"a": {"b": "One.", "c": 2}}, {"text_column": "A.b"}, "One.", {"a": {"c": 2}}),
        ({"content": ["One.", "", "Two."]}, {}, "One.\n\nTwo.", {}),
        ({"body": [{"text": "One."}, {"url": "x"}, {"text": "Two."}]}, {}, "One.\n\nTwo.", {}),
        (
            {"content": {"rendered": "<p><q>No</q> &amp;\n<b>so</b></p><script>x</script><p>on"}},
            {},
            "“No” & so\n\non",
            {},
        ),
        ({"text": "She wrote <br> and a < b."}, {}, "She wrote <br> and a < b.", {}),
        ({"text": "<p>a</p>", "quotations": []}, {}, "<p>a</p>", {}),
        ({"text": "a", "items": [{"text": "b"}]}, {}, "a", {"items": [{"text": "b"}]}),
    ],
)
def test_the_text_may_be_nested_a_list_or_html(read, fields, options, text, extra):
    assert read("a.json", json.dumps(fields), **options) == [("a", text, extra)]


def test_a_fault_in_an_array_names_its_line_and_spares_the_items_before_it(read):
    errors = []
    content = (
        b'[\n{"text": "a"},\n3,\n{"text": "\xff"},\n{"text": "b"},\n{"text" "c"},\n{"text": "d"}]'
    )
    found = read("a.json", content, on_error=errors.append, encoding="utf-8")
    assert [each.text for each in found] == ["a", "b"]
    assert [str(each).split("a.json, ")[1][:6] for each in errors] == ["line 3", "line 4", "line 6"]
    assert "the rest of the file is not read" in str(errors[-1])
    with pytest.raises(ValueError, match=r"a\.json\.gz: cannot be read"):
        read("a.json.gz", gzip.compress(json.dumps(ITEMS * 2000).encode())[:-20])


def test_a_number_too_large_for_a_float_is_still_json(read):
    [article] = read("a.jsonl", '{"text": "a", "n": [1e999, 1.5]}')
    assert format_record(1, "a", [], article.extra).endswith('"n": ["1e999", 1.5]}')


@pytest.mark.parametrize("form", ["%s", '{"n": 2, "response": {"found": %s, "more": false}}'])
def test_a_large_array_is_streamed(tmp_path, form):
    content = form % json.dumps([{"text": "word " * 1000}] * 8000)
    (tmp_path / "a.json").write_text(content)
    tracemalloc.start()
    n_articles = sum(1 for _ in read_articles(tmp_path / "a.json"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (n_articles, peak < len(content) / 3) == (8000, True)


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(VALUES, min_size=1, max_size=4), st.integers(1, 9), st.sampled_from([None, 1]))
def test_any_cut_between_chunks_gives_the_same(read, monkeypatch, values, size, indent):
    monkeypatch.setattr("sklearn_quote.datasets.articles._formats.BLOCK", size)
    monkeypatch.setattr("sklearn_quote.datasets.articles._formats.MAX_OPENING", size)
    content = json.dumps([{"text": "a", "value": value} for value in values], indent=indent)
    assert [each.extra["value"] for each in read("a.json", content)] == values


@pytest.mark.parametrize("key", ["tokens", "paragraphs"])
def test_one_large_article_is_not_taken_for_an_array(read, key):
    fields = {key: ["a word"] * 300_000, "text": "One."}
    assert [each.text for each in read("a.json", json.dumps(fields, indent=1))] == ["One."]


@pytest.mark.parametrize("own", [{"about": TEXT * 4}, {"query": {"text": "ferry"}}])
def test_an_answers_own_words_are_no_article(read, own):
    assert len(read("a.json", json.dumps(own | {"results": ITEMS}))) == 3


def test_a_line_with_no_text_among_articles_is_reported(read):
    errors, lines = [], [{"text": "a"}, {"items": []}, {"comments": [{"text": "b"}]}]
    assert len(read("a.jsonl", "\n".join(map(json.dumps, lines)), on_error=errors.append)) == 1
    assert len(errors) == 2


def test_html_keeps_what_only_looks_like_a_tag(read):
    text = "One.<br><br>She said <inaudible> to <a@b.org>.\n— Olá.<![odd x]>"
    expected = "One.\n\nShe said <inaudible> to <a@b.org>.\n\n— Olá."
    assert read("a.json", json.dumps({"text": text}))[0].text == expected


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
@pytest.mark.parametrize("n_rows", [2, 1500])
def test_each_layout_of_pandas(read, orient, n_rows):
    texts = [f"{TEXT * 20} {number}" for number in range(n_rows)]
    frame = pytest.importorskip("pandas").DataFrame({"desk": "city", "text": texts})
    assert [each.text for each in read("a.json", frame.to_json(orient=orient))] == texts


def test_a_text_that_an_api_cut_is_pointed_out(read):
    with pytest.warns(UserWarning, match="the API cut them short"):
        read("a.json", json.dumps([{"content": "Rain… [+3456 chars]"}]))
