"""Normalising, segmenting, stop words, counting and phrases."""
