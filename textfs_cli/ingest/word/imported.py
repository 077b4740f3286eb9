"""Web pages and plain text that a Word document holds whole, in an `altChunk`.

Programs that export to Word often write no paragraphs of their own, and leave Word to convert such a part.
"""

import email

from selectolax.lexbor import LexborHTMLParser

from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.web.content import NOT_TEXT, page_content
from textfs_cli.ingest.word.paragraphs import Paragraph

# A browser's type sizes in points, which Word keeps.
_TEXT_SIZE = 12
_HEADING_SIZES = {"h1": 24, "h2": 18, "h3": 14}


def imported_paragraphs(data: bytes, suffix: str, encoding: str | None) -> list[Paragraph] | None:
    """None for a format that is not read, such as RTF."""
    if suffix in (".mht", ".mhtml"):
        pages = (
            part for part in email.message_from_bytes(data).walk() if part.get_content_type() == "text/html"
        )
        page = next((part.get_payload(decode=True) for part in pages), None)
        return _page_paragraphs(decode(page, encoding)) if isinstance(page, bytes) else None
    if suffix in (".html", ".htm", ".xhtml"):
        return _page_paragraphs(decode(data, encoding))
    if suffix == ".txt":
        return [Paragraph(line, _TEXT_SIZE, "", False) for line in decode(data, encoding).splitlines()]
    return None


def _page_paragraphs(markup: str) -> list[Paragraph]:
    tree = LexborHTMLParser(markup)
    tree.strip_tags(NOT_TEXT)
    if not tree.body:
        return []
    content = page_content(tree.body)
    headings = {text.strip(): tag for tag, text in content.tagged if tag in _HEADING_SIZES}
    paragraphs = []
    for line in map(str.strip, content.text.split("\n")):
        tag = headings.get(line, "")
        paragraphs.append(Paragraph(line, _HEADING_SIZES.get(tag, _TEXT_SIZE), "", opens_section=tag == "h1"))
    return paragraphs
