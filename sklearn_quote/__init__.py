"""Who said what in news, and the scikit-learn learners behind it."""

import lazy_loader as _lazy

# The names are listed in __init__.pyi. Each is imported on first use, as scikit-learn loads slowly.
__getattr__, __dir__, _names = _lazy.attach_stub(__name__, __file__)
_SUBPACKAGES = ("archive", "datasets", "inspection", "metrics", "report", "solvers", "tbl")
__all__ = [name for name in _names if name not in _SUBPACKAGES]
