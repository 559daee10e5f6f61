"""Templates and rules of transformation-based learning, as they print and parse."""

from sklearn_quote.tbl._notation import Rule, Template
from sklearn_quote.tbl._template_sets import brill_templates, chunking_templates
from sklearn_quote.tbl._weak_labels import weak_labels

__all__ = ["Rule", "Template", "brill_templates", "chunking_templates", "weak_labels"]
