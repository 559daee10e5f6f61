"""Readers and writers of the labelled corpora that models learn from."""
