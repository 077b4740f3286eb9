"""PDF papers: from the glyphs on their pages to text in reading order and a title."""

import logging
from typing import NamedTuple

import playa
from playa.exceptions import PDFEncryptionError

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted
from textfs_cli.ingest.limits import MAX_LOST_SHARE, MAX_PAGES
from textfs_cli.ingest.options import ReadOptions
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
from textfs_cli.ingest.pdf.runs import Run, read_runs
from textfs_cli.ingest.signatures import refuse_other_kinds
from textfs_cli.text.normalise import unwrap

# playa warns of every flaw that it works around, and a reader can do nothing about them.
logging.getLogger("playa").setLevel(logging.CRITICAL)

STAMP_LENGTH = 8  # Databases print their name on scanned pages.
END_MARK_WITHIN = 2**16  # Databases append their own records after it.
OCR = "run OCR on it (for example with OCRmyPDF), or download another copy"
DAMAGED = "a damaged or incomplete PDF; download it again"


class Printed(NamedTuple):
    title: str  # Empty if no type stands out.
    paragraphs: list[str]
    year: str
    picture_pages: int


def read_pdf(data: bytes, options: ReadOptions) -> Document:
    title, paragraphs, year, picture_pages = read_printed(data)
    title = unwrap(title, options.keep_spaces)
    document = parse_paper("\n\n".join(paragraphs), title=title, keep_spaces=options.keep_spaces)
    document.year = year or document.year
    if picture_pages:
        document.note = f"{counted(picture_pages, 'page')} with only pictures; if scanned, {OCR}"
    return document


def read_printed(data: bytes) -> Printed:
    """The paper's normalised text, in reading order and without what the journal has added."""
    pages, heights, picture_pages = _read_pages(data)
    year = issue_year(pages[0], heights[0])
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
    paragraphs = label_abstract(build_paragraphs(own_columns(kept), body_size))
    if not title and not paragraphs:
        raise InputError(f"no text but running heads, so probably a scan; {OCR}")
    return Printed(title, paragraphs, year, picture_pages)


def _read_pages(data: bytes) -> tuple[list[list[Run]], list[float], int]:
    """The runs and the height of each page after any cover sheet, and how many pages are only pictures."""
    refuse_other_kinds(data, "pdf")
    if b"%PDF-" not in data[:4096]:
        raise InputError("not a PDF, whatever its suffix says; download it again, or correct the suffix")
    if b"%%EOF" not in data[-END_MARK_WITHIN:]:  # playa would read what there is without a word.
        raise InputError(DAMAGED)
    try:
        document = playa.parse(data)
        if (count := len(document.pages)) > MAX_PAGES:
            raise InputError(f"{count:,} pages, past the limit of {MAX_PAGES:,}; split it into its papers")
        pages = list(document.pages)
        runs, heights, lost = read_runs(pages)
        pictures = sum(
            any(True for _ in page.images)
            for page, text in zip(pages, runs, strict=True)
            if sum(len(run.text) for run in text) < STAMP_LENGTH
        )
    except InputError:
        raise
    except PDFEncryptionError as error:
        raise InputError(
            "the PDF is encrypted; open it with its password and print it to a new PDF"
        ) from error
    except Exception as error:  # A broken file can fail anywhere in playa, with any exception.
        raise InputError(DAMAGED) from error

    if not pages:
        raise InputError(DAMAGED)
    if lost > MAX_LOST_SHARE:
        raise InputError(f"its fonts do not say which characters they draw; {OCR}")
    if len(pages) > 1 and is_cover_sheet(runs[0]):
        del runs[0], heights[0]
    if not any(runs) or 3 * pictures > 2 * len(runs):
        raise InputError(f"no text on its pages, so probably a scan; {OCR}")
    return runs, heights, pictures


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
