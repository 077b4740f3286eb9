"""What a PDF's glyphs mean: the repairs for fonts that lie, and the glyphs that nothing can explain."""

import re
import string

import numpy as np
from numpy.typing import NDArray

from textfs_cli.ingest.pdf.glyphs import UNKNOWN, UNMAPPED, Glyphs, as_codes, as_text

# Founder's typesetter, which many Chinese journals use, gives bold and italic letters the codes of rare
# Chinese characters, and some punctuation private codes.
FOUNDER_LETTERS = (
    "犪犫犮犱犲犳犵犺犻犼犽犾犿狀狅狆狇狉狊狋狌狏狑狓狔狕犃犅犆犇犈犉犌犎犐犑犓犔犕犖犗犘犙犚犛犜犝犞犠犡犢犣"
)
FOUNDER_MARKS = {0x1001B0: ".", 0x1001B3: "'", 0xE011: "-"}
WIDE = 0xFEE0  # from an ASCII character to its full-width form
GLYPH_NUMBER = re.compile(r"\(cid:\d+\)")  # Some converters print these for the glyphs that they cannot read.
COMMONEST_LETTERS = as_codes("etaoinsr")
TEX_LIGATURES = dict(zip((*range(11, 16), *range(27, 32)), "ﬀﬁﬂﬃﬄ" * 2, strict=True))  # in OT1, then T1
SUBSET_SIGNS = as_codes('!"#$%&')


def _meanings() -> NDArray[np.uint32]:
    """What each code of the first plane stands for."""
    meanings = np.arange(0x10000, dtype=np.uint32)
    meanings[:0x20] = meanings[0x7F:0xA0] = meanings[0xD800:0xF900] = meanings[0xFFFD:] = UNKNOWN
    meanings[as_codes(FOUNDER_LETTERS)] = as_codes(string.ascii_letters) + WIDE
    meanings[0xE011] = ord(FOUNDER_MARKS[0xE011])
    return meanings


_MEANINGS = _meanings()


def repair(pages: list[Glyphs], is_type3: list[bool]) -> None:
    """Give each glyph its true character, or `UNKNOWN`, and its true size."""
    type3 = np.array(is_type3, np.bool_)
    fonts = np.concatenate([page.font for page in pages])
    codes = np.concatenate([page.codes for page in pages])
    _read_as_ascii(codes, fonts, type3)
    codes = _translated(codes)
    if (scrambled := _scrambled_fonts(codes, fonts, len(type3))).any():
        codes[scrambled[fonts]] = UNKNOWN
    scales = _type3_scales(pages, type3) if type3.any() else None
    start = 0
    for page in pages:
        page.codes[:] = codes[start : (start := start + len(page.codes))]
        if scales is not None:
            page.size[:] *= scales[page.font]


def _read_as_ascii(codes: NDArray[np.uint32], fonts: NDArray[np.int32], type3: NDArray[np.bool_]) -> None:
    """Old TeX files and plots name no characters, but number their glyphs as ASCII does."""
    unmapped = np.flatnonzero(codes >= UNMAPPED)
    for font in np.flatnonzero(np.bincount(fonts[unmapped])).tolist():
        places = unmapped[fonts[unmapped] == font]
        numbers = codes[places] - UNMAPPED
        uses = np.bincount(np.minimum(numbers, 0x7F), minlength=0x80) / len(places)
        is_english = len(places) > 50 and uses[COMMONEST_LETTERS].sum() > 0.45 and uses[0x61:0x7B].sum() > 0.7
        if is_english or (type3[font] and uses[0x21:0x7F].sum() > 0.85):
            codes[places] = np.where(numbers < 0x7F, numbers, UNKNOWN)
        if is_english:
            for number, ligature in TEX_LIGATURES.items():
                codes[places[numbers == number]] = ord(ligature)


def _translated(codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    meanings = _MEANINGS.take(codes, mode="clip")
    rare = np.flatnonzero((codes > 0xFFFF) & (codes < UNMAPPED))
    meanings[rare] = [
        code if code < 0xF0000 else ord(FOUNDER_MARKS.get(code, "\ufffd")) for code in codes[rare].tolist()
    ]
    if (meanings[np.flatnonzero(meanings[:-4] == ord("(")) + 4] == ord(":")).any():
        for number in GLYPH_NUMBER.finditer(as_text(meanings)):
            meanings[number.start() : number.end()] = UNKNOWN
    return meanings


def _scrambled_fonts(codes: NDArray[np.uint32], fonts: NDArray[np.int32], count: int) -> NDArray[np.bool_]:
    """Whether each font's map gives characters that cannot be what it draws."""
    # Subsets number their glyphs from "!" in order of use, so the commonest come out as these signs.
    signs = np.flatnonzero((codes >= SUBSET_SIGNS[0]) & (codes <= SUBSET_SIGNS[-1]))
    uses = np.zeros((count, len(SUBSET_SIGNS)), np.intp)
    np.add.at(uses, (fonts[signs], codes[signs] - SUBSET_SIGNS[0]), 1)
    numbered = uses[:, :4].all(axis=1) & (12 * uses.sum(axis=1) > np.bincount(fonts, minlength=count))

    # Real Chinese is nearly all common characters, simplified or traditional. Wrong codes are not.
    chinese = np.flatnonzero((codes >= 0x3400) & (codes <= 0x9FFF))
    pairs = np.sort(fonts[chinese].astype(np.int64) << 16 | codes[chinese])
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    distinct = np.bincount(pairs >> 16, minlength=count)
    common = np.bincount(pairs >> 16, _are_common(pairs & 0xFFFF), minlength=count)
    return np.asarray(numbered | ((distinct > 30) & (3 * common < 2 * distinct)))


_COMMON = np.full(0xA000, -1, np.int8)  # filled in as characters are met


def _are_common(codes: NDArray[np.int64]) -> NDArray[np.int8]:
    for code in set(codes[_COMMON[codes] < 0].tolist()):
        character = chr(code)
        in_big5 = b"" < character.encode("big5", "ignore") < b"\xc7"
        _COMMON[code] = in_big5 or bool(character.encode("gb2312", "ignore"))
    return _COMMON[codes]


def _type3_scales(pages: list[Glyphs], type3: NDArray[np.bool_]) -> NDArray[np.float32]:
    """A Type 3 font may draw at any scale and be set at size 1: tell its size from its glyphs' widths."""
    widest = np.zeros(len(type3), np.float32)
    for page in pages:
        np.maximum.at(widest, page.font, (page.right - page.left) / page.size)
    return np.where(type3 & (widest > 0) & ((widest < 0.2) | (widest > 2)), widest, np.float32(1))
