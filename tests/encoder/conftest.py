import pytest

from tests import tiny_encoder
from tests.articles import articles


@pytest.fixture(scope="session")
def fitted():
    """An extractor on the tiny encoder, which tests must leave as it is."""
    if not tiny_encoder.HAS_EXTRA:
        pytest.skip(tiny_encoder.NO_EXTRA)
    return tiny_encoder.extractor().fit(*articles([4] * 16))
