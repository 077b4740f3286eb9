"""Each paper's keywords: whole phrases, ranked as an author would."""

from textfs_cli.keywords.lists import METHODS, Keyword, author_keywords, extract_keywords

__all__ = ["METHODS", "Keyword", "author_keywords", "extract_keywords"]
