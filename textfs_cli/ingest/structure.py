"""A paper's text to its parts."""

from textfs_cli.core.document import Document
from textfs_cli.text.normalise import unwrap


def parse_paper(text: str, *, title: str = "", keep_spaces: bool = False) -> Document:
    """Divide normalised text into its parts."""
    text = unwrap(text, keep_spaces)
    if not title:
        title, _, text = text.partition("\n")
    return Document(title=title, body=text)
