"""A paper from the paragraphs of a Word document."""

import re
from collections import Counter

from textfs_cli.core.document import Document
from textfs_cli.ingest.paper.abstract_spans import drop_repeated_title, mark_abstracts
from textfs_cli.ingest.paper.theses import cover_year, is_cover, without_instructions
from textfs_cli.ingest.paper.titles import (
    FRONT_LABEL,
    Passage,
    choose_title,
    continues_title,
    could_be_title,
    is_chinese_paper,
    mark_heading,
    tidy_title,
)
from textfs_cli.ingest.paper.typeset import parse_typeset
from textfs_cli.ingest.word.paragraphs import Paragraph

# Paragraphs in which the title is looked for. A thesis has forms and declarations there too.
TOP_OF_PAPER = 60
TOP_OF_THESIS = 200


def read_layout(paragraphs: list[Paragraph], keep_spaces: bool) -> Document:
    sizes: Counter[float] = Counter()
    for paragraph in paragraphs:
        sizes[paragraph.size] += len(paragraph.text)
    body_size = sizes.most_common(1)[0][0]
    chinese = is_chinese_paper("".join(each.text for each in paragraphs))
    is_thesis = is_cover(_cover(paragraphs[:TOP_OF_PAPER]))
    if is_thesis:
        paragraphs[:TOP_OF_THESIS] = [
            each._replace(text=text)
            for each in paragraphs[:TOP_OF_THESIS]
            if (text := without_instructions(each.text))
        ]
    top = paragraphs[: TOP_OF_THESIS if is_thesis else TOP_OF_PAPER]
    title, end = _find_title(top, body_size, chinese, is_thesis)
    # Authors vary the size within an abstract, and Word has no sidebars for it to tell.
    passages = [
        Passage(mark_heading(each.text) if each.opens_section else each.text, body_size)
        for each in paragraphs[end:]
    ]
    if is_thesis:
        passages = drop_repeated_title(passages, title)
    marked = mark_abstracts(passages, body_size, chinese=chinese, is_thesis=is_thesis)
    document = parse_typeset(title, marked, is_thesis=is_thesis, keep_spaces=keep_spaces)
    if is_thesis:
        document.year = cover_year(_cover(top), title) or document.year
    return document


def _cover(paragraphs: list[Paragraph]) -> list[str]:
    """The text above the abstract."""
    texts = [paragraph.text for paragraph in paragraphs]
    labels = (n for n, text in enumerate(texts) if FRONT_LABEL.match(text) and without_instructions(text))
    return texts[: next(labels, TOP_OF_PAPER)]


def _find_title(
    paragraphs: list[Paragraph], body_size: float, chinese: bool, is_thesis: bool
) -> tuple[str, int]:
    """The title, or "" if nothing stands out, and where the text after it starts."""
    largest = max((paragraph.size for paragraph in paragraphs), default=0)
    passages: list[Passage] = []
    ends: list[int] = []
    for number, (text, size, style, _) in enumerate(paragraphs):
        if style == "title" and could_be_title(text):
            size = 2 * max(largest, body_size)
        passage = Passage(_one_line(text), size)
        if passages and style == paragraphs[number - 1].style and continues_title(passages[-1], passage):
            first = passages.pop()
            passage = Passage(_one_line(f"{first.text.rstrip('_')}\n{text.lstrip('_')}"), first.size)
            ends.pop()
        passages.append(passage)
        ends.append(number + 1)
    chosen = choose_title(passages, body_size, chinese, is_thesis=is_thesis)
    return ("", 0) if chosen is None else (tidy_title(passages[chosen].text), ends[chosen])


def _one_line(text: str) -> str:
    return re.sub(r"(?<=[!-~]) *\n\s*(?=[!-~])", " ", text).replace("\n", "")
