"""Scans that the tests draw themselves: a page is typeset, photographed, and put back as a picture."""

import zlib
from contextlib import closing

import numpy as np
import pytest
from helpers import read_rows, write_files
from pdf_files import PICTURE, Text, column, make_pdf
from scipy import ndimage

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.pdf import reader
from textfs_cli.ingest.pdf.pdfium import Pdf
from textfs_cli.ingest.pdf.recognition import PagesWanted, ocr_is_installed
from textfs_cli.ingest.pdf.runs import Run

needs_ocr = pytest.mark.skipif(not ocr_is_installed(), reason="needs the ocr extra")

TITLE = "Water use of winter wheat"
ABSTRACT = "We measure how much water wheat needs in a dry year."
FRONT = [
    Text(150, 150, TITLE, 20, "Times"),
    *column(60, 220, [f"Abstract: {ABSTRACT}", "Keywords: wheat; irrigation"], 11, "Times"),
]


def scanned(page, spoil=lambda pixels: pixels):
    with closing(Pdf(make_pdf(page))) as pdf:
        pixels = spoil(pdf.picture(0, 200)[0])
    height, width = pixels.shape
    size = "595 0 0 842" if height > width else "595 0 0 420"
    packed = zlib.compress(pixels.tobytes()).hex()
    return [f"q {size} 0 0 cm BI /W {width} /H {height} /CS /G /BPC 8 /F [/AHx /Fl] ID {packed}> EI Q"]


@needs_ocr
def test_a_scan_gets_its_title_and_abstract_and_is_recognised_once(textfs):
    write_files("papers", {"scan.pdf": make_pdf(scanned(FRONT, lambda p: ndimage.rotate(p, 1.5, cval=255)))})
    assert "Recognising 1 page" in textfs("extract", "papers", "-o", "out").stderr
    [row] = read_rows("out/documents.csv")
    assert (row["title"], row["abstract"], row["author_keywords"]) == (TITLE, ABSTRACT, "wheat;irrigation")
    assert "1 of 1 page read by OCR" in row["note"]
    assert "Recognising" not in textfs("extract", "papers", "-o", "again").stderr
    assert read_rows("again/documents.csv") == [row]
    assert "without --ocr never" in textfs("extract", "papers", "--ocr", "never", "-o", "none", code=1).stderr


@needs_ocr
def test_a_page_that_was_scanned_sideways():
    runs, _ = reader.recognise_page(make_pdf(scanned(FRONT, np.rot90)), 0)
    assert min(runs, key=lambda run: run.y).text == TITLE


def test_without_the_extra_a_scan_is_skipped_with_the_install_command(monkeypatch):
    monkeypatch.setattr(reader, "ocr_is_installed", lambda: False)
    with pytest.raises(InputError, match=r'scan.*pip install "textfs\[ocr\]"'):
        reader.read_pdf(make_pdf([PICTURE]), ReadOptions())


@pytest.fixture
def read_asking(monkeypatch):
    """Read a PDF whose pages would be recognised as `texts`. Gives the paper and the pages asked for."""
    monkeypatch.setattr(reader, "ocr_is_installed", lambda: True)

    def read(data, texts, ocr):
        recognised = {}
        while True:
            try:
                return reader.read_pdf(data, ReadOptions(ocr=ocr), recognised), sorted(recognised)
            except PagesWanted as wanted:
                for number in wanted.numbers:
                    rows = enumerate(texts[number])
                    recognised[number] = (
                        [Run(60, 60 + 10 * len(t), 200 + 30 * n, 10, t) for n, t in rows],
                        842,
                    )

    return read


PAPER = [
    ["灌溉与产量", "摘要：研究灌溉。", "1 引言", "土壤水分影响产量。"],
    ["水分很重要。", "2 方法", "田间试验。"],
    *[["试验共设九个小区。"]] * 5,
    ["3 结论", "小麦需要灌溉。"],
    ["水稻也需要灌溉。", "参考文献", "[1] 某某. 灌溉学. 2001."],
]


def test_auto_reads_only_the_pages_of_the_first_three_layers(read_asking):
    paper, pages = read_asking(make_pdf(*[[PICTURE]] * 9), PAPER, "auto")
    assert pages == [0, 1, 7, 8]
    assert (paper.abstract, paper.conclusion) == ("研究灌溉。", "小麦需要灌溉。水稻也需要灌溉。")
    assert "4 of 9 pages read by OCR; 5 left out; to read them, add --ocr full" in paper.note


def test_full_reads_every_page(read_asking):
    paper, pages = read_asking(make_pdf(*[[PICTURE]] * 9), PAPER, "full")
    assert pages == list(range(9))
    assert "九个小区" in paper.body
    assert "left out" not in paper.note


def test_auto_leaves_the_figures_of_a_readable_paper_alone(read_asking):
    paper, pages = read_asking(make_pdf(FRONT, [PICTURE]), [], "auto")
    assert not pages
    assert "1 page with only pictures" in paper.note
