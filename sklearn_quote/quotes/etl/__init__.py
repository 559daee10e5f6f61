"""The extractor that learns readable rules."""
