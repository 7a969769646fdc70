"""Leaving frames undecoded where their compressed data shows nothing new, and decoding them on request."""
