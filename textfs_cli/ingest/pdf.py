"""PDF papers: from the glyphs on their pages to text in reading order and a title."""

import logging

import playa
from playa.exceptions import PDFEncryptionError

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.limits import MAX_PAGES
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.pdf_columns import split_columns
from textfs_cli.ingest.pdf_lines import CHINESE, Line, main_size, read_lines
from textfs_cli.ingest.pdf_margins import FRONT_LABEL, drop_footnotes, drop_running_heads, is_cover_sheet
from textfs_cli.ingest.pdf_paragraphs import build_paragraphs
from textfs_cli.ingest.pdf_runs import Run, read_runs
from textfs_cli.ingest.pdf_title import find_title
from textfs_cli.ingest.signatures import refuse_other_kinds
from textfs_cli.ingest.structure import parse_paper
from textfs_cli.text.normalise import unwrap

# playa warns of every flaw that it works around, and a reader can do nothing about them.
logging.getLogger("playa").setLevel(logging.CRITICAL)

MAX_LOST_SHARE = 0.4
OCR = "run OCR on it (for example with OCRmyPDF), or download another copy"
DAMAGED = "a damaged or incomplete PDF; download it again"


def read_pdf(data: bytes, options: ReadOptions) -> Document:
    title, paragraphs = read_paragraphs(data)
    title = unwrap(title, options.keep_spaces)
    return parse_paper("\n\n".join(paragraphs), title=title, keep_spaces=options.keep_spaces)


def read_paragraphs(data: bytes) -> tuple[str, list[str]]:
    """The title, or "" if no type stands out, and the normalised paragraphs from it on."""
    pages, heights = _read_pages(data)
    body_size = main_size([run for runs in pages for run in runs])
    pages = drop_running_heads(pages, heights, body_size)
    layout = [[lines for column in split_columns(runs) if (lines := read_lines(column))] for runs in pages]
    printed = [(columns, height) for columns, height in zip(layout, heights, strict=True) if columns]
    if not printed:
        raise InputError(f"no text but running heads, so probably a scan; {OCR}")

    text = "".join(line.text for columns, _ in printed[:5] for column in columns for line in column)
    chinese = 8 * len(CHINESE.findall(text)) > len(text)
    title = find_title([line for column in printed[0][0] for line in column], body_size, chinese)
    if title.lines:
        printed[0] = _from_title(printed[0][0], title.lines), printed[0][1]
    columns = [
        column
        for number, (columns, height) in enumerate(printed)
        for column in drop_footnotes(columns, height, body_size, first_page=number == 0)
    ]
    return title.text, ([title.text] if title.text else []) + build_paragraphs(columns)


def _read_pages(data: bytes) -> tuple[list[list[Run]], list[float]]:
    """The runs and the height of each page after any cover sheet, or the reason that there are none."""
    refuse_other_kinds(data, "pdf")
    if b"%PDF-" not in data[:4096]:
        raise InputError("not a PDF, whatever its suffix says; download it again, or correct the suffix")
    try:
        document = playa.parse(data)
        if (count := len(document.pages)) > MAX_PAGES:
            raise InputError(f"{count:,} pages, past the limit of {MAX_PAGES:,}; split it into its papers")
        pages = list(document.pages)
        runs, lost = read_runs(pages)
        heights = [page.height for page in pages]
        pictures = sum(
            any(True for _ in page.images) for page, text in zip(pages, runs, strict=True) if not text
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
    return runs, heights


def _from_title(columns: list[list[Line]], title: list[Line]) -> list[list[Line]]:
    """Drop the title, and what stands above it: a masthead, or the end of the paper before this one."""
    above = [line for column in columns for line in column if line.y < title[0].y]
    dropped = set(title if any(FRONT_LABEL.match(line.text) for line in above) else title + above)
    return [kept for column in columns if (kept := [line for line in column if line not in dropped])]
