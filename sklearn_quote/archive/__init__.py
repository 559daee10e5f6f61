"""Answers across many articles."""
