from sklearn_quote._core.table import Table, items


def test_values_whose_hashes_python_confuses_stay_apart(monkeypatch):
    monkeypatch.setattr(items, "ROWS_PER_BLOCK", 2)
    rows = [{"a": value} for value in ("", 0, -1, -2, "x", -1, "", "x")]
    assert Table.of([rows])[0] == rows
