"""What PDFium finds when it looks for an installed font: the same on every machine and platform.

For Latin text it finds none, and uses fonts of its own. For East Asian text it finds a blank one,
so that a glyph's box is the room that the file gives it, and not the ink of some other typeface.
"""

import ctypes
from typing import Any

from pypdfium2 import raw

_CJK_CHARSETS = (
    raw.FXFONT_GB2312_CHARSET,
    raw.FXFONT_CHINESEBIG5_CHARSET,
    raw.FXFONT_SHIFTJIS_CHARSET,
    raw.FXFONT_HANGEUL_CHARSET,
)
# In the Compact Font Format, whose lists give their count, the size of an offset, the offsets and the items.
_BLANK_FONT = bytes.fromhex(
    "01 00 04 01"  # the header
    "0001 01 01 06 426c616e6b"  # the name, "Blank"
    "0001 01 01 03 a4 11"  # the settings: the glyphs start at byte 25
    "0000 0000"  # no strings, and no subroutines
    "0001 01 01 02 0e"  # one glyph, which ends at once
)
_FONTS = raw.FPDF_SYSFONTINFO(version=1)


def _find_font(_fonts: Any, _weight: int, _italic: int, charset: int, *_: Any) -> int | None:
    return 1 if charset in _CJK_CHARSETS else None  # Any handle will do.


def _copy_font(_fonts: Any, _handle: int, table: int, buffer: Any, room: int) -> int:
    if table:  # 0 asks for the whole file.
        return 0
    if room >= len(_BLANK_FONT):
        ctypes.memmove(buffer, _BLANK_FONT, len(_BLANK_FONT))
    return len(_BLANK_FONT)


def replace_system_fonts() -> None:
    _FONTS.MapFont = type(_FONTS.MapFont)(_find_font)
    _FONTS.GetFontData = type(_FONTS.GetFontData)(_copy_font)
    raw.FPDF_SetSystemFontInfo(_FONTS)
