"""Each paper's keywords: whole phrases, ranked as an author would."""

from textfs_cli.keywords.lists import Keyword, extract_keywords

__all__ = ["Keyword", "extract_keywords"]
