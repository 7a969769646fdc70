"""Builds and evaluates the weights of the default method. See docs/training.md."""
