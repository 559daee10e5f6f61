import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote.tbl import Rule, Template, brill_templates, chunking_templates
from sklearn_quote.tbl._notation import read_rules, write_rules

AWKWARD = [*' "\\#[]=,\n\r\x85\u2028\ufeffé', "->", "<none>", "[0]", "# score 3", "a"]
texts = st.text(max_size=5) | st.lists(st.sampled_from(AWKWARD), max_size=3).map("".join)
offsets = st.lists(st.integers(-50, 50), min_size=1, max_size=3).map(tuple)


@st.composite
def rules(draw):
    tests = draw(st.lists(st.tuples(texts, offsets), min_size=1, max_size=3))
    values = tuple(draw(st.none() | texts) for _ in tests)
    score = draw(st.none() | st.integers(-9, 999))
    return Rule(Template(tuple(tests)), values, draw(texts), draw(texts), score)


@settings(max_examples=300)
@given(rules())
def test_any_characters_survive_printing_and_parsing(rule):
    assert Template.parse(str(rule.template)) == rule.template
    assert Rule.parse(str(rule)) == rule
    assert [(r, r.score) for r in read_rules(write_rules([rule] * 2))] == [(rule, rule.score)] * 2


def test_the_notation_is_the_plain_one():
    text = "pos[0]=ART pos[-2,-1]=V word[1]=<none> -> pos[0]=PREP"
    template = Template((("pos", (0,)), ("pos", (-2, -1)), ("word", (1,))))
    assert Rule.parse(text) == Rule(template, ("ART", "V", None), "pos", "PREP")
    assert str(Rule.parse(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "word[0]=a",
        "word[0]=a ->",
        "-> label[0]=B",
        "word[0] -> label[0]=B",
        "word[x]=a -> label[0]=B",
        "word[99]=a -> label[0]=B",
        'word[0]="a -> label[0]=B',
        r'word[0]="\q" -> label[0]=B',
        "word[0]=a -> label[1]=B",
        "word[0]=a -> label[0]=<none>",
        "word[0]=a -> label[0]=B label[0]=C",
    ],
)
def test_a_malformed_rule_is_named_with_its_line(text):
    with pytest.raises(ValueError, match=re.escape(f"line 3: malformed rule {text!r}")):
        read_rules(f"# mine\n\n{text}\n")


@pytest.mark.parametrize("text", ["", "word", "word[]", "word[0]=a", "word[51]", "word[0] pos"])
def test_a_malformed_template_is_named(text):
    with pytest.raises(ValueError, match=re.escape(f"malformed template {text!r}")):
        Template.parse(text)


def test_brills_templates_see_words_and_labels_within_three_tokens():
    templates = brill_templates(target="tag", word="form")
    assert len(set(templates)) == len(templates) == 27
    assert {template.tests[0] for template in templates} == {("tag", (0,))}
    seen = {(column, o) for each in templates for column, offsets in each.tests for o in offsets}
    assert seen == {(column, o) for column in ("tag", "form") for o in range(-3, 4)}


def test_the_chunking_templates_are_five_label_patterns_by_twenty_others():
    templates = chunking_templates()
    labels = {tuple(test for test in each.tests if test[0] == "label") for each in templates}
    others = {tuple(test for test in each.tests if test[0] != "label") for each in templates}
    assert (len(set(templates)), len(labels), len(others)) == (100, 5, 20)
    assert Template.parse("label[-1] label[0] pos[-3,-2,-1]") in templates
