"""Transformers that make features, and the inducer of templates."""
