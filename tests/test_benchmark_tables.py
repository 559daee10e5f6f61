import re

import pytest

from benchmarks.__main__ import ON_REQUEST, PAGE, ROOT, chosen_parts, parts_of, rewritten

OLD = "Text.\n\n<!-- a.x -->\n| 1 |\n| 2 |\n\n<!-- a.y -->\n| 3 |\n\nMore.\n\n<!-- a.x -->\n| 4 |\n"


def test_a_part_replaces_its_own_tables_in_order_and_nothing_else():
    new = rewritten(OLD, "a.x", "A remark.\n\n| \\1 |\n\n| 8 |\n| 9 |\n")
    assert new == OLD.replace("| 1 |\n| 2 |", "| \\1 |").replace("| 4 |", "| 8 |\n| 9 |")


def test_a_missing_table_changes_nothing():
    with pytest.raises(ValueError, match="printed 1 tables"):
        rewritten(OLD, "a.x", "| 7 |\n")


def test_parts_are_chosen_by_name_or_by_module():
    parts = ["encoder.speed", "encoder.polnear", "lanes", "build_models"]
    assert chosen_parts(parts, []) == ["encoder.speed", "lanes"]
    assert chosen_parts(parts, ["encoder", "build_models"]) == ["encoder.speed", "build_models"]
    assert chosen_parts(parts, ["encoder.polnear"]) == ["encoder.polnear"]
    with pytest.raises(ValueError, match="no benchmark 'lane'"):
        chosen_parts(parts, ["lane"])


def test_the_page_has_a_place_for_each_part_and_for_no_other():
    parts = set(ON_REQUEST)
    for path in ROOT.glob("benchmarks/[a-z]*.py"):
        main = path.read_text("utf-8").partition('if __name__ == "__main__":')[2]
        if call := re.search(r"run_parts\((.*?)\)", main, flags=re.S):
            parts |= {f"{path.stem}.{name}" for name in re.findall(r"\w+", call[1])}
        elif main:
            parts.add(path.stem)
    assert set(parts_of(PAGE.read_text("utf-8"))) == parts
