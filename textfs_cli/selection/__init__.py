"""Selectors, term scores, the four layers and reducts."""
