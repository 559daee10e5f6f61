import gzip
import json

import pytest

from sklearn_quote import Quotation
from sklearn_quote.datasets import read_jsonl
from sklearn_quote.datasets._jsonl import format_record

TEXT = "Zé said the bridge is safe."
QUOTATION = Quotation([[8, 26]], [[3, 7]], [[0, 2]], "the bridge is safe", "said", "Zé", "indirect")
LINE = format_record("a", TEXT, [QUOTATION])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", f"{LINE}\n{LINE}".encode()),
        ("a.jsonl", f"\ufeff{LINE}\r\n\r\n \r\n\ufeff{LINE}\r\n".encode()),
        ("a.jsonl", f"{LINE}\r{LINE}\r".encode()),
        ("a.jsonl.GZ", gzip.compress(f"{LINE}\n{LINE}\n".encode(), mtime=0)),
        ("a.jsonl", f"{LINE}\n{LINE}".encode("cp1252")),
        ("a.jsonl", f"{LINE}\n{LINE}".encode("utf-16")),
    ],
    ids=["plain", "windows", "mac", "gzip", "cp1252", "utf-16"],
)
def test_what_is_written_is_read_back(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_jsonl(tmp_path / name) == ([TEXT] * 2, [[QUOTATION]] * 2)


def test_only_text_and_content_are_needed(tmp_path):
    quotations = [{"content": [[0, 1], [4, 5]], "cue": None}, {"content": []}]
    path = tmp_path / "a.jsonl"
    path.write_text('{"text": ""}\n' + json.dumps({"text": "a b c", "quotations": quotations}))
    assert read_jsonl(path)[1] == [[], [Quotation([[0, 1], [4, 5]], content_text="a c")]]


def test_any_text_is_written_as_one_printable_line():
    text = "é\n\x1b\x85\x9b\u2028\ud83d"
    line = format_record(1, text, [])
    assert line.isprintable()
    assert "é" in line
    assert json.loads(line)["text"] == text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "cut', "invalid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b'[{"text": "a"}]', "one JSON object"),
        (b'{"body": "a"}', 'no "text".*body'),
        (b'{"text": null}', "must be a string"),
        (b'{"text": "a", "quotations": 3}', "must be a list"),
        (b'{"text": "a", "quotations": [{"cue": [[0, 1]]}]}', 'with a "content"'),
        (b'{"text": "a", "quotations": [{"content": [0, 1]}]}', "pairs of whole numbers"),
        (b'{"text": "a", "quotations": [{"content": [[0, 2]]}]}', "not within the text"),
        (b'{"text": "\x81"}', "UTF-8"),
        ('{"text": "a"}'.encode("utf-16-le"), "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_named_by_file_and_line(tmp_path, line, message):
    path = tmp_path / "a.jsonl"
    path.write_bytes(b'{"text": "fine"}\n\n' + line)
    with pytest.raises(ValueError, match=f"a.jsonl, line 3: .*{message}"):
        read_jsonl(path)


def test_a_cut_off_archive_is_named(tmp_path):
    path = tmp_path / "a.jsonl.gz"
    path.write_bytes(gzip.compress(LINE.encode())[:-12])
    with pytest.raises(ValueError, match=r"a\.jsonl\.gz: cannot be read"):
        read_jsonl(path)


def test_extra_fields_are_written_but_overwrite_nothing():
    line = format_record("a", "b", [], {"id": 1, "text": 2, "quotations": 3, "day": None})
    assert json.loads(line) == {"id": "a", "text": "b", "quotations": [], "day": None}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"source":', '"sources":', "no \"source\", and 'sources' is ignored"),
        ('"quotations":', '"quotes":', "no \"quotations\", and 'quotes' is ignored"),
        ('"cue_text": "said"', '"cue_text": "says"', "'says' is ignored: its offsets give 'said'"),
        ('"text": "', '"text": "News. ', r"content_text .* \(and 2 more such faults\)"),
    ],
)
def test_a_correction_that_has_no_effect_is_pointed_out(tmp_path, old, new, message):
    (tmp_path / "a.jsonl").write_text(f"{LINE}\n{LINE.replace(old, new)}", "utf-8")
    with pytest.warns(UserWarning, match=f"a.jsonl, line 2: .*{message}"):
        read_jsonl(tmp_path / "a.jsonl")
