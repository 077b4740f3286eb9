"""A paper from the runs of characters on its pages."""

from typing import NamedTuple

from textfs_cli.core.document import Document
from textfs_cli.ingest.paper.structure import parse_paper
from textfs_cli.ingest.paper.titles import (
    FRONT_LABEL,
    STANDS_OUT,
    Passage,
    choose_title,
    continues_title,
    is_chinese_paper,
    tidy_title,
)
from textfs_cli.ingest.pdf.jumps import Columns, own_columns, read_columns
from textfs_cli.ingest.pdf.lines import Line, main_size
from textfs_cli.ingest.pdf.margins import (
    drop_contents,
    drop_footnotes,
    drop_running_heads,
    drop_side_marks,
    is_cover_sheet,
    issue_year,
)
from textfs_cli.ingest.pdf.paragraphs import build_paragraphs, join_lines, label_abstract
from textfs_cli.ingest.pdf.runs import Run
from textfs_cli.text.normalise import unwrap


class Printed(NamedTuple):
    title: str  # Empty if no type stands out.
    paragraphs: list[str]


def read_layout(
    pages: list[list[Run]], heights: list[float], keep_spaces: bool, sideways: str = ""
) -> Document | None:
    """The paper, or None if its pages hold nothing but running heads.

    `sideways` is the text that runs along the edge of the first page.
    """
    title, paragraphs = read_printed(pages, heights)
    if not title and not paragraphs:
        return None
    document = parse_paper("\n\n".join(paragraphs), title=unwrap(title, keep_spaces), keep_spaces=keep_spaces)
    document.year = issue_year(pages[0], heights[0]) or document.year
    return document


def read_printed(pages: list[list[Run]], heights: list[float]) -> Printed:
    """The paper's normalised text, in reading order and without what the journal has added."""
    if len(pages) > 1 and is_cover_sheet(pages[0]):
        pages, heights = pages[1:], heights[1:]
    if not any(pages):
        return Printed("", [])
    body_size = main_size([run for runs in pages for run in runs])
    title = ""
    kept: list[Columns] = []
    for runs, height in zip(drop_running_heads(pages, heights, body_size), heights, strict=True):
        if page := [
            lines for column in read_columns(drop_side_marks(runs)) if (lines := drop_contents(column))
        ]:
            page = drop_footnotes(page, height, body_size, first_page=not kept)
            if not kept:
                title, page = _take_title(page, body_size, chinese=is_chinese_paper(_opening_text(pages)))
            kept.append(page)
    return Printed(title, label_abstract(build_paragraphs(own_columns(kept), body_size)))


def _opening_text(pages: list[list[Run]]) -> str:
    return "".join(run.text for runs in pages[:10] for run in runs)


def _take_title(columns: Columns, body_size: float, chinese: bool) -> tuple[str, Columns]:
    """The title, and its page without it or what stands above: a masthead, or another paper's end."""
    lines = [line for column in columns for line in column]
    groups: list[list[Line]] = []
    for line in lines:
        last = groups[-1][-1] if groups else line
        close = 0 < line.y - last.y < 2.6 * last.size and last.size > STANDS_OUT * body_size
        if close and continues_title(Passage(last.text, last.size), Passage(line.text, line.size)):
            groups[-1].append(line)
        else:
            groups.append([line])
    passages = [Passage(join_lines([line.text for line in group], set()), group[0].size) for group in groups]
    chosen = choose_title(passages, body_size, chinese)
    if chosen is None:
        return "", columns
    title = groups[chosen]
    above = [line for line in lines if line.y < title[0].y]
    dropped = set(title if any(FRONT_LABEL.match(line.text) for line in above) else title + above)
    rest = [kept for column in columns if (kept := [line for line in column if line not in dropped])]
    return tidy_title(passages[chosen].text), rest
