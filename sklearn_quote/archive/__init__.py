"""Analyses of many articles together."""
