"""Speaker resolution: link a quotation's source to the fullest name that its article gives."""

from sklearn_quote.quotes.speakers._resolver import Resolver

__all__ = ["Resolver"]
