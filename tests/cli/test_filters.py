import json

import pytest

from sklearn_quote import Quotation, RuleQuoteExtractor, save_model

TEXT = "“The road is open,” Ana said.\n\nBen said that it rains.\n\nEva believes that it snows."


@pytest.mark.parametrize(
    ("options", "sources"),
    [
        ("", "Ana Ben Eva"),
        ("--kind direct", "Ana"),
        ("--kind mixed", ""),
        ("--kind Mixed,indirect", "Ben Eva"),
        ("--kind direct --kind indirect", "Ana Ben Eva"),
        ("--medium thought", "Eva"),
        ("--medium speech --kind indirect", "Ben"),
        ("--min-confidence 0.5", "Ana"),
    ],
)
def test_filters(run, options, sources):
    gold = [Quotation([[0, 19]], source=[[20, 23]])]
    save_model(RuleQuoteExtractor().fit([TEXT], [gold]), "rules.model")
    record = json.loads(run(f"extract - --model rules.model --format jsonl {options}", TEXT).out)
    assert [quotation["source_text"] for quotation in record["quotations"]] == sources.split()


@pytest.mark.parametrize("option", ["--kind direct,loud", "--medium song", "--min-confidence 80"])
def test_a_bad_filter_is_a_usage_error(run, option):
    result = run(f"extract - {option}", TEXT)
    assert (result.status, result.out) == (2, "")
    assert option.split()[0] in result.err


def test_a_threshold_needs_a_model_with_confidences(run):
    save_model(RuleQuoteExtractor(), "rules.model")
    result = run("extract - --model rules.model --min-confidence 0.5", TEXT)
    assert result.status == 1
    assert "needs confidences" in result.err
