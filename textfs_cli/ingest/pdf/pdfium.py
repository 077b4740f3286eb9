"""A page's glyphs and its picture, from PDFium."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.pdf.bulk_calls import Answers, Handle, ask, call_all, unchecked
from textfs_cli.ingest.pdf.glyphs import GAP, NOTHING, SPACE, UNMAPPED, WIDE_SPACE, Glyphs, as_text
from textfs_cli.ingest.pdf.system_fonts import replace_system_fonts

DAMAGED = "a damaged or incomplete PDF; download it again"
MAX_HELD_PAGES = 40
OWNER_STRIDE = 6
MAX_SLANT = 0.1  # More than a scan's skew, and less than a watermark's.
MAX_PIXELS = 4000  # along a picture's longer side
LEAST_INK = 0.02  # points

replace_system_fonts()


_page_object = unchecked(raw.FPDFPage_GetObject, Handle)
_form_object = unchecked(raw.FPDFFormObj_GetObject, Handle)
_count_form_objects = unchecked(raw.FPDFFormObj_CountObjects)
_kind = unchecked(raw.FPDFPageObj_GetType)
_bounds = unchecked(raw.FPDFPageObj_GetBounds)
_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode)
_set_render_mode = unchecked(raw.FPDFTextObj_SetTextRenderMode)
_set_stroke_width = unchecked(raw.FPDFPageObj_SetStrokeWidth)
_transform = unchecked(raw.FPDFPageObj_TransformF)
_font = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t)
_text = unchecked(raw.FPDFText_GetText)
_code = unchecked(raw.FPDFText_GetUnicode)
_is_unmapped = unchecked(raw.FPDFText_HasUnicodeMapError)
_is_generated = unchecked(raw.FPDFText_IsGenerated)
_is_hyphen = unchecked(raw.FPDFText_IsHyphen)
_box = unchecked(raw.FPDFText_GetLooseCharBox)
_matrix = unchecked(raw.FPDFText_GetMatrix)
_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_owner_address = unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t)
_owner = unchecked(raw.FPDFText_GetTextObject, Handle)


_BOXES, _MATRICES, _EDGES = Answers(4), Answers(6), Answers(1)


class Page(NamedTuple):
    glyphs: Glyphs
    height: float
    sideways: str  # The text in other directions: stamps in the margin, and the labels of axes.
    pictures: int
    shapes: int
    is_ocr_layer: bool


class Pdf:
    """An open file."""

    def __init__(self, data: bytes) -> None:
        self._data = data  # PDFium reads it in place.
        self._document = raw.FPDF_LoadMemDocument64(data, len(data), None)
        if not self._document:
            if raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError("the PDF is encrypted; open it with its password and print it to a new PDF")
            raise InputError(DAMAGED)
        self.page_count: int = raw.FPDF_GetPageCount(self._document)
        self.was_repaired = not raw.FPDF_DocumentHasValidCrossReferenceTable(self._document)
        # An element for each font met so far. A glyph's font is its place in this list.
        self.is_type3: list[bool] = []
        self._mapped = np.zeros(32749, np.int64)  # a hash table of the fonts and codes known to be characters
        self._font_numbers: dict[int, int] = {}
        # PDFium frees a font with the last page that uses it, and then loads it again at another address.
        self._held: list[Any] = []

    def close(self) -> None:
        self._release_pages()
        raw.FPDF_CloseDocument(self._document)

    def _release_pages(self) -> None:
        while self._held:
            raw.FPDF_ClosePage(self._held.pop())
        self._font_numbers.clear()

    @contextmanager
    def _page(self, number: int) -> Iterator[Any]:
        if len(self._held) >= MAX_HELD_PAGES:
            self._release_pages()
        if not (page := raw.FPDF_LoadPage(self._document, number)):
            raise InputError(DAMAGED)
        known_fonts = len(self.is_type3)
        try:
            yield page
        finally:
            if len(self.is_type3) > known_fonts:
                self._held.append(page)
            else:
                raw.FPDF_ClosePage(page)

    def read(self, number: int) -> Page:
        with self._page(number) as page:
            objects, kinds = _objects(page)
            texts = list(compress(objects, (kinds == raw.FPDF_PAGEOBJ_TEXT).tolist()))
            modes = list(map(_render_mode, texts[:: len(texts) // 15 + 1]))
            is_hidden = 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)
            _outline_blank_text(texts)
            crop = raw.FS_RECTF()
            raw.FPDF_GetPageBoundingBox(page, crop)
            text = raw.FPDFText_LoadPage(page)
            try:
                glyphs, height, sideways = self._glyphs(text, crop)
            finally:
                raw.FPDFText_ClosePage(text)
        pictures, shapes = (
            np.count_nonzero(kinds == k) for k in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)
        )
        return Page(glyphs, height, sideways, int(pictures), int(shapes), is_hidden)

    def picture(self, number: int, dpi: float) -> tuple[NDArray[np.uint8], float]:
        """The page as a viewer shows it, in shades of grey, and the pixels that it has to a point."""
        with self._page(number) as page:
            extent = raw.FPDF_GetPageWidthF(page), raw.FPDF_GetPageHeightF(page)
            scale = min(dpi / 72, MAX_PIXELS / max(*extent, 1))
            width, height = (max(round(scale * side), 1) for side in extent)
            pixels = np.full((height, width), 255, np.uint8)
            bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_Gray, pixels.ctypes.data, width)
            raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0)
            raw.FPDFBitmap_Destroy(bitmap)
        return pixels, scale

    def _glyphs(self, text_page: Any, crop: Any) -> tuple[Glyphs, float, str]:
        text = ctypes.byref(text_page.contents)
        codes = _codes(text_page)
        places, followed_by = _printed(codes, text)
        codes, indices = codes[places], places.tolist()
        x0, top, x1, bottom = _BOXES.ask(_box, text, indices)

        # The characters of one text object share their font, size, direction and baseline.
        owners = _owners(text, places)
        opens = np.ones(len(owners), np.bool_)
        opens[1:] = owners[1:] != owners[:-1]
        owner = opens.cumsum() - 1
        firsts = places[opens].tolist()
        fonts = self._fonts(list(map(_owner, repeat(text), firsts)))
        self._mark_unmapped(codes, fonts[owner], text, places)
        matrices = _MATRICES.ask(_matrix, text, firsts)
        a, b, c, d = matrices[:4] * ask(_font_size, text, firsts, np.float32)
        origin_x, origin_y = matrices[4:]
        stretch = np.maximum(np.hypot(a, b), 1e-9)
        size = np.abs(a * d - b * c) / stretch
        direction = np.where(np.abs(a) > np.abs(b), 2 * (a < 0), 1 + 2 * (b < 0))

        # A font for vertical writing sets upright glyphs one below another.
        half = size[owner[1:]] / 2
        stacked = ~opens[1:] & (np.minimum(top[:-1] - top[1:], bottom[:-1] - bottom[1:]) > half)
        if stacked.any():
            columns = owner[1:][stacked & (np.abs(x0[1:] - x0[:-1]) < half / 4)]
            direction[np.isin(fonts, fonts[columns[direction[columns] == 0]]) & (direction == 0)] = 3

        level = (np.minimum(np.abs(a), np.abs(b)) <= MAX_SLANT * stretch) & (size > 0) & (size < 1e4)
        shown = (
            level[owner] & (x1 > crop.left) & (x0 < crop.right) & (top > crop.bottom) & (bottom < crop.top)
        )
        directions = direction[owner]
        main = int(np.bincount(directions[shown], minlength=4).argmax())
        if main == 0:
            left, right, y = x0 - crop.left, x1 - crop.left, crop.top - origin_y
        elif main == 1:
            left, right, y = bottom - crop.bottom, top - crop.bottom, origin_x - crop.left
        elif main == 2:
            left, right, y = crop.right - x1, crop.right - x0, origin_y - crop.bottom
        else:
            left, right, y = crop.top - top, crop.top - bottom, crop.right - origin_x
        glyphs = Glyphs(codes, left, right, y[owner], size[owner], fonts[owner], followed_by)
        height = crop.right - crop.left if main % 2 else crop.top - crop.bottom
        kept = shown & (directions == main)
        if kept.all():
            return glyphs, height, ""
        others = glyphs.where(shown & ~kept)
        sideways = np.insert(others.codes, np.flatnonzero(others.followed_by) + 1, ord(" "))
        return glyphs.where(kept), height, as_text(sideways[sideways < UNMAPPED]).strip()

    def _mark_unmapped(
        self, codes: NDArray[np.uint32], fonts: NDArray[np.int32], text: Any, places: NDArray[np.intp]
    ) -> None:
        """PDFium passes an unmapped glyph's number off as its character. Ask once about each."""
        keys = (fonts + np.int64(1)) << 21 | codes
        slots = keys % len(self._mapped)
        new = np.flatnonzero(self._mapped[slots] != keys)
        unmapped = new[ask(_is_unmapped, text, places[new].tolist(), np.bool_)]
        self._mapped[slots[new]] = keys[new]
        self._mapped[slots[unmapped]] = 0
        codes[unmapped] |= UNMAPPED

    def _fonts(self, objects: list[Handle]) -> NDArray[np.int32]:
        addresses = list(map(_font, objects))
        for address in dict.fromkeys(addresses):
            if address not in self._font_numbers:
                self._font_numbers[address] = len(self.is_type3)
                length = ctypes.c_size_t()  # Every other kind has a font program, or a stand-in for one.
                raw.FPDFFont_GetFontData(ctypes.cast(address, raw.FPDF_FONT), None, 0, length)
                self.is_type3.append(not length.value)
        return np.fromiter(map(self._font_numbers.__getitem__, addresses), np.int32, len(addresses))


def _owners(text: Any, places: NDArray[np.intp]) -> NDArray[np.uintp]:
    """The address of each character's text object. Between two characters of one object there is no other."""
    samples = ask(_owner_address, text, places[::OWNER_STRIDE].tolist(), np.uintp)
    owners = samples.repeat(OWNER_STRIDE)[: len(places)]
    doubtful = np.append(samples[1:] != samples[:-1], True).repeat(OWNER_STRIDE)[: len(places)]
    doubtful[::OWNER_STRIDE] = False
    owners[doubtful] = ask(_owner_address, text, places[doubtful].tolist(), np.uintp)
    return owners


def _objects(page: Any) -> tuple[list[Handle], NDArray[np.int8]]:
    """All that a page draws, with what is inside its forms, and the kind of each."""
    count = raw.FPDFPage_CountObjects(page)
    objects = list(map(_page_object, repeat(ctypes.byref(page.contents)), range(count)))
    kinds = bytearray(map(_kind, objects))
    place = -1
    while (place := kinds.find(raw.FPDF_PAGEOBJ_FORM, place + 1)) >= 0:
        inner = list(map(_form_object, repeat(objects[place]), range(_count_form_objects(objects[place]))))
        objects += inner
        kinds.extend(map(_kind, inner))
    return objects, np.frombuffer(kinds, np.int8)


def _outline_blank_text(objects: list[Handle]) -> None:
    """PDFium leaves out a text object with no ink, so give each such object an outline, which has a width.

    Without this, a character drawn alone is lost if its font is not in the file, or is an OCR layer's.
    A longer text with no ink is taken for a second printing of the same words on the line above.
    """
    count = len(objects)
    edges = _EDGES.reserve(4 * count)
    call_all(map(_bounds, objects, *(edges[side * count : (side + 1) * count] for side in range(4))))
    left, bottom, right, top = _EDGES.rows[: 4 * count].reshape(4, count)
    blank = list(compress(objects, (np.minimum(right - left, top - bottom) < LEAST_INK).tolist()))
    call_all(map(_set_render_mode, blank, repeat(raw.FPDF_TEXTRENDERMODE_STROKE)))
    call_all(map(_set_stroke_width, blank, repeat(ctypes.c_float(2 * LEAST_INK))))
    call_all(
        map(_transform, blank, repeat(ctypes.byref(raw.FS_MATRIX(1, 0, 0, 1, 0, 0))))
    )  # measures it again


def _codes(text_page: Any) -> NDArray[np.uint32]:
    """The code of each of PDFium's characters, among them the spaces and line ends that it adds."""
    text = ctypes.byref(text_page.contents)
    count = raw.FPDFText_CountChars(text_page)
    units = np.zeros(2 * count + 1, np.uint16)
    written = _text(text, 0, count, ctypes.c_void_p(units.ctypes.data))
    codes = units[:count].astype(np.uint32)
    # The page's text is out of step with its characters if it has control codes or rare characters.
    if written != count + 1 or (codes >> 11 == 0xD800 >> 11).any():
        codes = ask(_code, text, range(count), np.uint32)
        pairs = np.flatnonzero((codes[:-1] >> 10 == 0xD800 >> 10) & (codes[1:] >> 10 == 0xDC00 >> 10))
        codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
        codes[pairs + 1] = ord("\n")
    marks = np.flatnonzero((codes == 2) | (codes == 0xFFFE))  # PDFium hides a hyphen that ends a line.
    codes[marks[ask(_is_hyphen, text, marks.tolist(), np.bool_)]] = ord("-")
    return codes


_SPACING = np.zeros(0x3002, np.uint8)
_SPACING[[0x0A, 0x0D]] = 255
_SPACING[[0x09, 0x20, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F]] = SPACE
_SPACING[0x3000] = WIDE_SPACE


def _printed(codes: NDArray[np.uint32], text: Any) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """The places of the characters that are not white space, and what follows each."""
    spacing = _SPACING.take(codes, mode="clip")
    places = np.flatnonzero(spacing == NOTHING)
    spacing[spacing == 255] = NOTHING
    spaces = np.flatnonzero(spacing == SPACE)
    spacing[spaces[ask(_is_generated, text, spaces.tolist(), np.bool_)]] = GAP
    return places, np.maximum.reduceat(spacing, places) if len(places) else spacing[:0]
