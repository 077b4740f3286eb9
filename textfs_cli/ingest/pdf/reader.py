"""PDF papers: from a file to the runs on its pages, and from those to a document or the reason why not."""

from contextlib import closing

import numpy as np

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted
from textfs_cli.ingest.limits import MAX_LOST_SHARE, MAX_PAGES
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.pdf.fonts import repair
from textfs_cli.ingest.pdf.glyphs import UNKNOWN
from textfs_cli.ingest.pdf.layout import read_layout
from textfs_cli.ingest.pdf.pdfium import DAMAGED, Page, Pdf
from textfs_cli.ingest.pdf.runs import make_runs
from textfs_cli.ingest.signatures import refuse_other_kinds

STAMP_LENGTH = 8  # Databases print their name on scanned pages.
END_MARK_WITHIN = 2**16  # Databases append their own records after it.
OCR = "run OCR on it (for example with OCRmyPDF), or download another copy"


def read_pdf(data: bytes, options: ReadOptions) -> Document:
    pages = read_pages(data)
    codes = np.concatenate([page.glyphs.codes for page in pages])
    if np.count_nonzero(codes == UNKNOWN) > MAX_LOST_SHARE * len(codes):
        raise InputError(f"its fonts do not say which characters they draw; {OCR}")
    pictures = sum(page.pictures > 0 and len(page.glyphs.codes) < STAMP_LENGTH for page in pages)
    if not len(codes) or 3 * pictures > 2 * len(pages):
        raise InputError(f"no text on its pages, so probably a scan; {OCR}")
    runs, heights = [make_runs(page.glyphs) for page in pages], [page.height for page in pages]
    document = read_layout(runs, heights, options.keep_spaces, pages[0].sideways)
    if document is None:
        raise InputError(f"no text but running heads, so probably a scan; {OCR}")
    if pictures:
        note = f"{counted(pictures, 'page')} with only pictures; if scanned, {OCR}"
        document.note = "; ".join(filter(None, (document.note, note)))
    return document


def read_pages(data: bytes) -> list[Page]:
    refuse_other_kinds(data, "pdf")
    if (start := data.find(b"%PDF-", 0, 4096)) < 0:
        raise InputError("not a PDF, whatever its suffix says; download it again, or correct the suffix")
    if b"%%EOF" not in data[-END_MARK_WITHIN:]:  # PDFium would read what there is without a word.
        raise InputError(DAMAGED)
    with closing(Pdf(data[start:])) as pdf:
        if (count := pdf.page_count) > MAX_PAGES:
            raise InputError(f"{count:,} pages, past the limit of {MAX_PAGES:,}; split it into its papers")
        if not (pages := [pdf.read(number) for number in range(count)]):
            raise InputError(DAMAGED)
    repair([page.glyphs for page in pages], pdf.is_type3)
    return pages
