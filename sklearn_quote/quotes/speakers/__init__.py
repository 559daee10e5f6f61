"""From a quotation's source, as written, to the fullest name that its article gives."""

from sklearn_quote.quotes.speakers._resolver import Resolver

__all__ = ["Resolver"]
