"""The pages whose text cannot be taken from the file: which they are, and which to recognise."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from textfs_cli.ingest.limits import MAX_LOST_SHARE
from textfs_cli.ingest.paper.labels import cut_blocks
from textfs_cli.ingest.pdf.glyphs import UNKNOWN, as_text
from textfs_cli.ingest.pdf.jumps import read_columns
from textfs_cli.ingest.pdf.pdfium import Page
from textfs_cli.ingest.pdf.recognition import Recognised
from textfs_cli.ingest.pdf.runs import Run

STAMP_LENGTH = 8  # Databases print their name on scanned pages,
STAMP_MARGIN = 0.14  # or a whole line within this share of the height from an edge,
WATERMARK_LENGTH = 100  # or the same few words across every page.
MANY_SHAPES = 500  # So many, with no text, may be letters turned into outlines.
NOTICEABLE_LOSS = 0.1  # Formulas often have less than this share of the type in unmapped fonts.

# How far from each end to seek layers 1 to 3, and how many pages to take at a time.
LONGEST_ARTICLE = 30
ARTICLE_REACH, ARTICLE_STEP = 4, 1
THESIS_REACH, THESIS_STEP = 18, 3


@dataclass(frozen=True)
class Unread:
    """Page numbers from 0, and the share of all type, by width, that stands for no known character."""

    count: int  # of all pages
    scanned: list[int]
    garbled: list[int]
    flawed: list[int]  # Readable, but with a noticeable loss.
    blank: list[int]
    lost: float

    @classmethod
    def among(cls, pages: list[Page]) -> "Unread":
        scanned, garbled, flawed, blank = [], [], [], []
        all_lost = all_type = 0.0
        inner_texts = [_inner_text(page) for page in pages]
        repeats = Counter(inner_texts)
        for number, page in enumerate(pages):
            glyphs = page.glyphs
            widths = glyphs.right - glyphs.left
            lost, total = float(widths[glyphs.codes == UNKNOWN].sum()), float(widths.sum())
            all_lost, all_type = all_lost + lost, all_type + total
            inner = inner_texts[number]
            is_stamp = len(inner) < STAMP_LENGTH or (len(inner) < WATERMARK_LENGTH and repeats[inner] > 1)
            if is_stamp and (page.pictures or page.shapes > MANY_SHAPES):
                scanned.append(number)
            elif lost > MAX_LOST_SHARE * total:
                garbled.append(number)
            elif lost > NOTICEABLE_LOSS * total:
                flawed.append(number)
            elif not len(widths) and not page.shapes:
                blank.append(number)
        return cls(len(pages), scanned, garbled, flawed, blank, all_lost / all_type if all_type else 0.0)

    @property
    def pages(self) -> list[int]:
        return sorted(self.scanned + self.garbled)

    @property
    def is_most(self) -> bool:
        """Whether what can be read is too little to stand for the paper: a cover, or an English abstract."""
        return self.lost > MAX_LOST_SHARE or 2 * len(self.pages) > self.count - len(self.blank)

    def all_wanted(self, done: Recognised) -> list[int]:
        return sorted({*self.pages, *self.flawed}.difference(done))

    def next_wanted(self, runs: list[list[Run]], done: Recognised, has_abstract: bool) -> list[int]:
        """The next pages from the front until the introduction ends, and from the back to the conclusion."""
        is_article = self.count <= LONGEST_ARTICLE
        reach, step = (ARTICLE_REACH, ARTICLE_STEP) if is_article else (THESIS_REACH, THESIS_STEP)
        waiting = [number for number in self.pages if number not in done]
        front = [number for number in waiting if number < reach][:step]
        if not self.is_most:  # Then the other pictures are figures, or a thesis's signed declarations.
            return [] if has_abstract or 0 not in self.pages else front
        back = [number for number in waiting if number >= self.count - reach][-step:]
        if front and _introduction_ends(_kinds_of_section(runs[: front[0]]), is_article):
            front = []
        if back and "conclusion" in _kinds_of_section(runs[back[-1] + 1 :]):
            back = []
        return sorted({*front, *back})


def _introduction_ends(kinds: list[str], is_article: bool) -> bool:
    """An article's introduction may have no heading, but a thesis has other headings before its own."""
    if "introduction" in kinds:
        kinds = kinds[kinds.index("introduction") :]
    elif not is_article:
        return False
    return "heading" in kinds or "stock heading" in kinds


def _kinds_of_section(pages: list[list[Run]]) -> list[str]:
    columns = [column for runs in pages if runs for column in read_columns(runs)]
    return [block.kind for block in cut_blocks("\n".join(line.text for column in columns for line in column))]


def _inner_text(page: Page) -> str:
    """The start of the text between a page's head and foot."""
    glyphs = page.glyphs
    is_inner = np.abs(glyphs.y - page.height / 2) < (0.5 - STAMP_MARGIN) * page.height
    return as_text(glyphs.codes[is_inner][:WATERMARK_LENGTH])
