"""Readers of users' unlabelled articles."""
