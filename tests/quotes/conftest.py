from functools import cache

import pytest

from sklearn_quote import RuleQuoteExtractor, load_extractor


@pytest.fixture(scope="session", params=["bundled", "rules"])
def extractor(request):
    """A function from a language to each kind of extractor that is ready to use."""
    return cache(load_extractor if request.param == "bundled" else RuleQuoteExtractor)
