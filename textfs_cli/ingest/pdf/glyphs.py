"""The glyphs of a page, as arrays: what passes from the PDF library to the layout."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 0xFFFD  # The code of a glyph that stands for no known character.
UNMAPPED = 1 << 24  # Added to a glyph's number in its font, where the file gives it no character.

# What the file says follows a glyph, from the weakest sign of a word's end to the strongest.
NOTHING, GAP, SPACE, WIDE_SPACE = range(4)


class Glyphs(NamedTuple):
    """The visible characters that run in a page's main direction, roughly in the order of drawing.

    The page is turned so that they read from left to right. Places are in points from its top left.
    """

    codes: NDArray[np.uint32]
    left: NDArray[np.float32]
    right: NDArray[np.float32]
    y: NDArray[np.float32]  # the baseline
    size: NDArray[np.float32]
    font: NDArray[np.int32]
    followed_by: NDArray[np.uint8]

    def where(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Glyphs":
        return Glyphs._make(column[chosen] for column in self)


def as_text(codes: NDArray[np.uint32]) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le", "replace")


def as_codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")
