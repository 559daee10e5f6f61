"""The extractor that proposes with a pretrained encoder. Only `network` imports torch."""
