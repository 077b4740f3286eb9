"""Recognising the pages that a PDF asks for. OCR is slow, so each page is a task of its own."""

from functools import partial
from typing import Any, NamedTuple

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log, track
from textfs_cli.core.parallel import Workers, dying_after
from textfs_cli.ingest.cache import Cache, unpack
from textfs_cli.ingest.files import read_bytes
from textfs_cli.ingest.folders import Source
from textfs_cli.ingest.limits import MAX_SECONDS
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.pdf.recognition import INSTALL_OCR, Recognised, RecognisedPage


class Scan(NamedTuple):
    """A PDF, and those of its pages that have been recognised so far."""

    source: Source
    recognised: Recognised
    failure: str = ""


def recognise_pages(wanted: list[tuple[Scan, list[int]]], cache: Cache, workers: Workers) -> list[Scan]:
    """Each scan with its wanted pages added. A page has the time that a whole file has without OCR."""
    pages = [(scan.source, number) for scan, numbers in wanted for number in numbers]
    log.info(
        "Recognising %s of %s, some seconds each", counted(len(pages), "page"), counted(len(wanted), "PDF")
    )
    results = Workers(min(workers.cores, len(pages)), workers.scheduler).map(
        partial(_recognise, cache), pages, on_death=_died
    )
    in_order = iter(list(track(results, "OCR", len(pages))))
    scans = []
    for scan, numbers in wanted:
        new: dict[int, Any] = {number: next(in_order) for number in numbers}
        failures = [outcome for outcome in new.values() if isinstance(outcome, str)]
        scans.append(Scan(scan.source, {**scan.recognised, **new}, failures[0] if failures else ""))
    return scans


def read_scan(data: bytes, options: ReadOptions, recognised: Recognised) -> Document:
    from textfs_cli.ingest.pdf.reader import read_pdf

    return read_pdf(data, options, recognised)


def _recognise(cache: Cache, page: tuple[Source, int]) -> RecognisedPage | str:
    """A page's runs and height, or why there are none. Each is cached, so a stopped run loses little."""
    from textfs_cli.ingest.pdf.reader import recognise_page

    source, number = page
    try:
        data = read_bytes(source)
        if packed := cache.get(key := cache.key(data, "page", number)):
            recognised = unpack(packed)
        else:
            with dying_after(MAX_SECONDS):
                recognised = recognise_page(data, number)
            cache.put(key, recognised)
    except InputError as error:
        return str(error)
    except ImportError as error:
        return f"OCR cannot start ({str(error).strip().partition(chr(10))[0]}); {INSTALL_OCR}"
    except Exception as error:  # a library's surprise must cost one file, not the run
        return f"OCR failed on page {number + 1} with {type(error).__name__}; download another copy"
    runs, height = recognised
    return runs, height


def _died(page: tuple[Source, int]) -> str:
    return f"OCR crashed or ran past {MAX_SECONDS} seconds on page {page[1] + 1}; try fewer --jobs"
