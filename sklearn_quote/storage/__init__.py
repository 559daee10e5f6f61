"""Model files, and their migration from older format versions."""
