"""The one representation of samples inside the package: integer columns plus offsets."""

from sklearn_quote._core.table.columns import Column, Vocabulary
from sklearn_quote._core.table.notation import templates
from sklearn_quote._core.table.table import Table, Template

__all__ = ["Column", "Table", "Template", "Vocabulary", "templates"]
