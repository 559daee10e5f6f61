import pytest

from sklearn_quote.datasets import read_articles


@pytest.fixture
def read(tmp_path):
    """Save a text or some bytes under a name, and read the articles back."""

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_articles(tmp_path / name, **options))

    return read
