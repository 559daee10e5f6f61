"""The stages of the perceptron extractor."""
