"""Readers for labelled corpora. Each returns ``(X, y)``, ready for ``fit``.

`write_brat` writes quotations for people to correct, and `write_conllu` a parser's trees.
"""

import lazy_loader as _lazy

__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
