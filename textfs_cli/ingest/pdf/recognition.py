"""How the PDF reader asks for pages to be recognised, without importing OCR itself."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

OCR_LIBRARIES = ("rapidocr", "onnxruntime")
INSTALL_OCR = 'install OCR with: pip install "textfs[ocr]"'

RecognisedPage = tuple[list[Any], float]  # the fields of each of its runs, and its height
Recognised = Mapping[int, RecognisedPage]  # by page number from 0


class PagesWanted(Exception):
    """Read the file again once these pages have been recognised."""

    def __init__(self, numbers: list[int]) -> None:
        super().__init__(numbers)
        self.numbers = numbers


def ocr_is_installed() -> bool:
    return all(map(find_spec, OCR_LIBRARIES))
