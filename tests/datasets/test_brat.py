import pytest

from sklearn_quote import Quotation
from sklearn_quote.datasets import read_brat, read_jsonl

TEXT = "Rain, Zé said, is due.\nIt is late."
ANNOTATIONS = (
    "E1\tAttribution:T4 Content2:T5 Content:T1 Source:T2 Cue:T3\n"
    "T1\tContent 0 4;15 21\tRain is due\n"
    "T2\tSource 6 8\tZé\n"
    "T3\tCue 9 13\tsaid\n"
    "T4\tAttribution 9 13\tsaid\n"
    "T5\tContent 21 33\t.\nIt is late\n"
    "T6\tDiscuss 0 4\tRain\n"
    "#1\tAnnotatorNotes T6\tUnsure\n"
    "E2\tAttribution-no-source:T4 Cue:T3\n"
)
QUOTATION = Quotation(
    [[0, 4], [15, 21], [21, 33]], [[9, 13]], [[6, 8]], "Rain is due .\nIt is late", "said", "Zé"
)


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode())
    return folder


@pytest.mark.parametrize("annotations", [ANNOTATIONS, "\ufeff" + ANNOTATIONS.replace("\n", "\r\n")])
def test_files_side_by_side(tmp_path, annotations):
    save(tmp_path, {"a.txt": TEXT, "a.ann": annotations, "a_b.TXT": "No.", "a_b.ann": ""})
    assert read_brat(tmp_path) == ([TEXT, "No."], [[QUOTATION], []])


def test_the_first_annotator_is_read(tmp_path):
    files = {"text/a_1.txt": TEXT, "attributions/a_1_y.ann": ""}
    save(tmp_path, files | {"attributions/a_1_x.ann": ANNOTATIONS})
    assert read_brat(tmp_path) == ([TEXT], [[QUOTATION]])


def test_carriage_returns_count(tmp_path):
    annotations = "T1\tContent 4 7\tYes\nE1\tAttribution:T1 Content:T1"
    _, [[quotation]] = read_brat(save(tmp_path, {"a.txt": "No\r\nYes", "a.ann": annotations}))
    assert quotation.content_text == "Yes"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T9\tCue 1 5\tRain", "should hold 'Rain'"),
        ("T9\tCue 29 99\tlate.", "should hold"),
        ("T9\tCue nine 13\tsaid", "not a brat entry"),
        ("T3\tCue 9 13\tsaid", "defined twice"),
        ("E9\tAttribution:T4 Content:T9", "refers to no span"),
    ],
)
def test_a_bad_entry_is_named_by_file_and_line(tmp_path, line, message):
    with pytest.raises(ValueError, match=f"a.ann, line 11: .*{message}"):
        read_brat(save(tmp_path, {"a.txt": TEXT, "a.ann": ANNOTATIONS + line}))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.txt"], "no brat files"),
        (["a.ann"], "a.ann: there is no .txt"),
        (["a.txt", "a.ann", "b.txt"], "b.txt: no .ann"),
    ],
)
def test_a_missing_file_is_named(tmp_path, names, message):
    with pytest.raises(ValueError, match=message):
        read_brat(save(tmp_path, dict.fromkeys(names, "")))


def test_polnear_reads_as_its_json_lines_do(shared):
    polnear = shared / "corpora" / "polnear"
    assert read_brat(polnear / "dev") == read_jsonl(polnear / "dev.jsonl")
