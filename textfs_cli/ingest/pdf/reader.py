"""PDF papers: from a file to the runs on its pages, and from those to a document or the reason why not."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Lock

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted
from textfs_cli.ingest.limits import MAX_PAGES
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.pdf.damage import damaged_share
from textfs_cli.ingest.pdf.fonts import repair
from textfs_cli.ingest.pdf.layout import read_layout
from textfs_cli.ingest.pdf.pdfium import DAMAGED, Page, Pdf
from textfs_cli.ingest.pdf.recognition import INSTALL_OCR, PagesWanted, Recognised, ocr_is_installed
from textfs_cli.ingest.pdf.runs import Run, make_runs
from textfs_cli.ingest.pdf.scans import straighten
from textfs_cli.ingest.pdf.unread import LONGEST_ARTICLE, NOTICEABLE_LOSS, Unread
from textfs_cli.ingest.signatures import refuse_other_kinds

MAX_DAMAGE = 0.25  # of its streams
END_MARK_WITHIN = 2**16  # Databases append their own records after it.
_ONE_AT_A_TIME = Lock()  # PDFium is not safe in threads, and a Dask worker has several.


def read_pdf(data: bytes, options: ReadOptions, recognised: Recognised | None = None) -> Document:
    """The paper. Raises `PagesWanted` for as long as `options.ocr` calls for more pages than `recognised`."""
    recognised = recognised or {}
    with _opened(data) as pdf:
        if (damage := damaged_share(data, pdf.was_repaired)) > MAX_DAMAGE:
            raise InputError(DAMAGED)
        pages = _read_all(pdf)
        unread = Unread.among(pages)
        if 2 * len(unread.blank) > len(pages) or _shows_nothing(pdf, unread):
            raise InputError(DAMAGED if pdf.was_repaired or unread.pages else f"blank, or {DAMAGED}")
    uses_ocr = options.ocr != "never" and bool(unread.pages or unread.flawed) and ocr_is_installed()
    if unread.is_most and not uses_ocr:
        cause = "no text on its pages, so probably a scan"
        if len(unread.garbled) > len(unread.scanned):
            cause = "its fonts do not say which characters they draw"
        remedy = "OCR can read it, without --ocr never" if ocr_is_installed() else INSTALL_OCR
        raise InputError(f"{cause}; {remedy}")
    if uses_ocr and options.ocr == "full" and (wanted := unread.all_wanted(recognised)):
        raise PagesWanted(wanted)

    left_out = set(unread.pages) if unread.is_most else set()
    runs = [[] if number in left_out else _runs(page) for number, page in enumerate(pages)]
    heights = [page.height for page in pages]
    for number, (fields, height) in recognised.items():
        seen = list(map(Run._make, fields))
        if _length(seen) > 0.8 * _length(runs[number]):  # Type in a font that is not embedded is not drawn.
            runs[number], heights[number] = seen, height
    document = read_layout(runs, heights, options.keep_spaces, pages[0].sideways) if any(runs) else None
    if uses_ocr and (wanted := unread.next_wanted(runs, recognised, bool(document and document.abstract))):
        raise PagesWanted(wanted)
    if document is None:
        raise InputError(
            f"{'OCR finds ' if recognised else ''}no text but running heads; download another copy"
        )
    notes = list(_notes(unread, recognised))
    if damage or (unread.blank and pdf.was_repaired):
        notes.append("the file is damaged in places, so text may be missing; download it again")
    document.note = "; ".join(filter(None, (document.note, *notes)))
    return document


def recognise_page(data: bytes, number: int) -> tuple[list[Run], float]:
    from textfs_cli.ingest.pdf.ocr import DPI, recognise

    with _opened(data) as pdf:
        return recognise(*pdf.picture(number, DPI))


def read_runs(data: bytes) -> tuple[list[list[Run]], list[float]]:
    """Each page's runs and height, as the file gives them."""
    with _opened(data) as pdf:
        pages = _read_all(pdf)
    return [_runs(page) for page in pages], [page.height for page in pages]


@contextmanager
def _opened(data: bytes) -> Iterator[Pdf]:
    refuse_other_kinds(data, "pdf")
    if (start := data.find(b"%PDF-", 0, 4096)) < 0:
        raise InputError("not a PDF, whatever its suffix says; download it again, or correct the suffix")
    if b"%%EOF" not in data[-END_MARK_WITHIN:]:  # PDFium would read what there is without a word.
        raise InputError(DAMAGED)
    with _ONE_AT_A_TIME, closing(Pdf(data[start:])) as pdf:
        yield pdf


def _read_all(pdf: Pdf) -> list[Page]:
    if (count := pdf.page_count) > MAX_PAGES:
        raise InputError(f"{count:,} pages, past the limit of {MAX_PAGES:,}; split it into its papers")
    if not (pages := [pdf.read(number) for number in range(count)]):
        raise InputError(DAMAGED)
    repair([page.glyphs for page in pages], pdf.is_type3)
    return pages


def _runs(page: Page) -> list[Run]:
    return make_runs(straighten(page.glyphs) if page.is_ocr_layer and len(page.glyphs.codes) else page.glyphs)


def _length(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)


def _shows_nothing(pdf: Pdf, unread: Unread) -> bool:
    """A corrupt file may still name its pictures, but they cannot be drawn."""
    if not unread.is_most or unread.garbled:
        return False
    sample = unread.scanned[:: len(unread.scanned) // 4 + 1]
    return all((pdf.picture(number, 20)[0] < 250).mean() < 0.001 for number in sample)


def _notes(unread: Unread, recognised: Recognised) -> Iterator[str]:
    if recognised:
        yield f"{len(recognised):,} of {counted(unread.count, 'page')} read by OCR"
    scanned, garbled, flawed = (
        len(set(numbers).difference(recognised))
        for numbers in (unread.scanned, unread.garbled, unread.flawed)
    )
    remedy = "add --ocr full" if ocr_is_installed() else f"{INSTALL_OCR}, and add --ocr full"
    if unread.is_most and scanned + garbled:
        yield f"{scanned + garbled:,} left out; to read them, {remedy}"
    elif scanned:
        yield f"{counted(scanned, 'page')} with only pictures; if scanned, {remedy}"
    if not unread.is_most and (garbled or (flawed and unread.lost > NOTICEABLE_LOSS)):
        yield f"unreadable characters on {counted(garbled + flawed, 'page')} left out; to read them, {remedy}"
    if unread.blank and unread.count <= LONGEST_ARTICLE:  # A book has blank pages by design.
        yield f"{counted(len(unread.blank), 'page')} blank or damaged"
