"""Authors' keyword lists."""

import re


def split_keywords(text: str) -> tuple[str, ...]:
    """Split a keyword list."""
    return tuple(word for piece in re.split("[;；,，、]", text) if (word := piece.strip()))
