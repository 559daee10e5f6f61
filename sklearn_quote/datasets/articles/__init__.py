"""Readers of the unlabelled articles that users bring."""
