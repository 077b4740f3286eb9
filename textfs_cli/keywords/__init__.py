"""Each paper's keywords: whole phrases, ranked as an author would."""

from textfs_cli.keywords.lists import METHODS, Keyword, extract_keywords

__all__ = ["METHODS", "Keyword", "extract_keywords"]
