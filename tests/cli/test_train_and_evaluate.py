import json
from itertools import product
from pathlib import Path

import pytest

import sklearn_quote


def save_corpus(cue):
    lines = []
    contents = ["the bridge is safe", "the work is late", "it is time for the vote"]
    for name, content in product(["Ana", "Bruno", "Carla", "Davi"], contents):
        text = f"“{content},” {name} {cue}."
        quotation = {
            role: [[text.index(words), text.index(words) + len(words)]]
            for role, words in {"content": content, "cue": cue, "source": name}.items()
        }
        lines.append(json.dumps({"text": text, "quotations": [quotation]}))
    Path("corpus.jsonl").write_text("\n".join(lines))


def figures(output, measure):
    [row] = [row for row in map(str.split, output.splitlines()) if row[:1] == [measure]]
    return [float(figure) for figure in row[1:]]


def test_a_model_for_a_new_language_is_trained_and_scored(run):
    save_corpus("diris")
    Path("verbs.txt").write_bytes("\ufeffDiris\r\n\r\n# rarer\r\naldonis \r\n".encode())
    result = run("train corpus.jsonl --output eo.model --language eo --speech-verbs verbs.txt")
    assert (result.status, result.out) == (0, "")
    extractor = sklearn_quote.load_extractor("eo.model")
    assert (extractor.language, extractor.speech_verbs) == ("eo", ["diris", "aldonis"])

    result = run("evaluate corpus.jsonl --model eo.model --language en")
    assert "warning: --language is ignored" in result.err
    assert figures(result.out, "whole") == [100, 100, 100, 12]


@pytest.mark.parametrize(
    ("option", "kind"),
    [
        ("", sklearn_quote.PerceptronQuoteExtractor),
        ("--learner etl", sklearn_quote.ETLQuoteExtractor),
    ],
)
def test_the_learner_is_chosen(run, option, kind):
    save_corpus("said")
    assert run(f"train corpus.jsonl --output en.model {option}").status == 0
    assert type(sklearn_quote.load_extractor("en.model")) is kind
    assert figures(run("evaluate corpus.jsonl --model en.model").out, "whole")[2] == 100


def test_several_corpora_are_learned_together(run):
    save_corpus("said")
    Path("brat").mkdir()
    Path("brat/a.txt").write_text("«Não vai chover», disse a prefeita.", "utf-8")
    Path("brat/a.ann").write_text(
        "T1\tContent 1 15\tNão vai chover\nE1\tAttribution:T1 Content:T1", "utf-8"
    )
    result = run("train corpus.jsonl brat --output en.model")
    assert result.status == 0
    assert "articles: 13, quotations: 13" in result.err
    assert "warning: brat seems to be in pt, and the model is for en" in result.err


def test_extract_correct_and_adapt(run):
    Path("a.txt").write_text("Ana faxed the road is open.")
    assert run("extract a.txt --output a.jsonl").status == 0
    record = json.loads(Path("a.jsonl").read_text())
    assert record["quotations"] == []
    record["quotations"] = [{"content": [[10, 26]], "cue": [[4, 9]], "source": [[0, 3]]}]
    Path("a.jsonl").write_text(json.dumps(record))

    assert "Adapting en" in run("train a.jsonl --from en --output one.model").err
    assert run("train a.jsonl --from one.model --output two.model").status == 0
    output = run("evaluate a.jsonl --model two.model").out
    assert figures(output, "whole") == [100, 100, 100, 1]
    assert "Candidate recall: 100.0 (of 1)" in output


def test_only_a_perceptron_is_adapted(run):
    save_corpus("said")
    assert run("train corpus.jsonl --output etl.model --learner etl").status == 0
    assert "Candidate recall" not in run("evaluate corpus.jsonl --model etl.model").out
    assert "only a perceptron model" in run("train corpus.jsonl --output m --from etl.model").err
    assert run("train corpus.jsonl --output m --from en --learner etl").status == 2


def test_the_language_of_a_corpus_is_recognised(run):
    save_corpus("said")
    assert "language en" in run("train corpus.jsonl --output en.model").err
    assert sklearn_quote.load_extractor("en.model").language == "en"


def test_a_brat_folder_is_scored_with_the_bundled_model(run):
    Path("a.txt").write_text("“The bridge is safe,” the mayor said.", "utf-8")
    Path("a.ann").write_text("T1\tContent 1 19\tThe bridge is safe\nE1\tAttribution:T1 Content:T1")
    output = run("evaluate .").out
    assert figures(output, "content") == [100, 100, 100, 1]
    assert figures(output, "whole") == [0, 0, 0, 1]
    assert "Candidate recall: 100.0 (of 1)" in output
    Path("a.ann").write_text("T1\tContent 5 11\tbridge\nE1\tAttribution:T1 Content:T1")
    assert "Candidate recall: 0.0 (of 1)" in run("evaluate .").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate missing.jsonl", "missing.jsonl: No such file"),
        ("evaluate bare.jsonl", "no article has labelled quotations"),
        ("train bare.jsonl --output m", "no article has labelled quotations"),
        ("train corpus.jsonl --output corpus.jsonl", "also an input"),
        ("train corpus.jsonl bare.jsonl --output m", "bare.jsonl: no article has labelled"),
        ("train corpus.jsonl --output m --from gone.model", "gone.model: No such file"),
        ("train corpus.jsonl --output m --from fr", "neither a model file nor a bundled model"),
        ("train corpus.jsonl --output m --from en --language pt", "a model for en, not for pt"),
        ("train corpus.jsonl --output .", "this is a folder"),
        ("train corpus.jsonl --output m --speech-verbs verbs", "verbs, line 1: expected one"),
    ],
)
def test_a_mistake_gets_one_line(run, command, message):
    save_corpus("said")
    Path("bare.jsonl").write_text('{"text": "No labels."}')
    Path("verbs").write_text("said, told")
    result = run(command)
    assert result.status == 1
    [line] = result.err.splitlines()
    assert message in line


def test_train_explains_corpora_that_were_given_by_mistake(run):
    save_corpus("said")
    assert "12 of 24 articles repeat" in run("train corpus.jsonl corpus.jsonl --output m").err
    assert "a table is not a corpus" in run("train results.CSV --output m").err
    assert "list its JSON Lines files" in run("train . --output ../other").err


def test_evaluate_scores_names_only_where_the_corpus_has_them(run):
    save_corpus("said")
    assert "named" not in run("evaluate corpus.jsonl").out
    records = list(map(json.loads, Path("corpus.jsonl").read_text().splitlines()))
    for number, record in enumerate(records):
        [(start, end)] = record["quotations"][0]["source"]
        record["quotations"][0]["speaker"] = record["text"][start:end] if number % 2 else "Zé"
    Path("named.jsonl").write_text("\n".join(map(json.dumps, records)))
    output = run("evaluate named.jsonl").out
    assert figures(output, "named") == [50, 50, 50, 12]
    assert "Calibration error of speakers" in output


def test_train_takes_auxiliary_corpora(run):
    save_corpus("added")
    Path("corpus.jsonl").rename("other.jsonl")
    save_corpus("said")
    assert "articles: 24" in run("train corpus.jsonl --auxiliary other.jsonl --output m").err
    result = run("train corpus.jsonl --auxiliary other.jsonl --output m --learner etl")
    assert result.status == 2
