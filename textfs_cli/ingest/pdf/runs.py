"""What a PDF draws, as runs of touching characters, without those whose font hides their meaning."""

import math
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from playa.content import TextObject
from playa.font import CIDFont, Font
from playa.page import Page
from playa.parser import KWD

# Skipping the operators for paths and colours saves most of the work on a figure.
TEXT_OPERATORS = frozenset(map(KWD, b"q Q cm Do BT Tc Tw Tz TL Tf Ts Td TD Tm T* Tj TJ ' \"".split()))

# Founder's typesetter, which many Chinese journals use, gives bold and italic letters the codes of rare
# Chinese characters, and some punctuation private codes.
FOUNDER_LETTERS = (
    "犪犫犮犱犲犳犵犺犻犼犽犾犿狀狅狆狇狉狊狋狌狏狑狓狔狕犃犅犆犇犈犉犌犎犐犑犓犔犕犖犗犘犙犚犛犜犝犞犠犡犢犣"
)
FOUNDER_CODES = str.maketrans(
    FOUNDER_LETTERS + "\U001001b0\U001001b3\ue011",
    "".join(chr(ord(letter) + 0xFEE0) for letter in string.ascii_letters) + ".'-",
)
MEANINGLESS = re.compile(
    r"\(cid:\d+\)|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd-\uffff\U000f0000-\U0010ffff]"
)


class Run(NamedTuple):
    """Characters that touch, in points from the top left of the page. `y` is the baseline."""

    left: float
    right: float
    y: float
    size: float
    text: str


class Drawing(NamedTuple):
    pages: list[list[Run]]
    heights: list[float]
    lost: float  # The share of all type, by width, that stands for no known character.


class _Typeface:
    """A font's strings as characters and widths, each looked up once, and all that was set in it."""

    def __init__(self, font: Font) -> None:
        self.font = font
        self.strings: dict[bytes, list[tuple[str, float, bool]]] = {}

    def glyphs(self, codes: bytes) -> list[tuple[str, float, bool]]:
        """Each glyph's text, its advance in ems, and whether word spacing applies to it."""
        if (glyphs := self.strings.get(codes)) is None:
            font = self.font
            advance = (lambda code: -font.vdisp(code)) if font.vertical else font.hdisp
            glyphs = self.strings[codes] = [
                (self._known(code, text), advance(code), code == 32 and not font.multibyte)
                for code, text in font.decode(codes)
            ]
        return glyphs

    def _known(self, code: int, text: str) -> str:
        """Where playa finds no character for a glyph, it passes the glyph's number off as one."""
        font = self.font
        if isinstance(font, CIDFont) and not font.unicode_map and text == chr(code):
            mapped = (
                code.to_bytes(2) in font.tounicode.bytes2unicode
                if font.tounicode
                else "ToUnicode" in font.spec
            )
            return text if mapped else "\ufffd"
        return text or "\ufffd"

    def is_scrambled(self) -> bool:
        """Whether the font's map gives characters that cannot be what it draws."""
        text = "".join(glyph[0] for glyphs in self.strings.values() for glyph in glyphs)
        # Subsets number their glyphs from "!" in order of use, so the commonest come out as these signs.
        if set('!"#$') <= set(text) and 12 * sum(map(text.count, '!"#$%&')) > len(text):
            return True
        # Real Chinese is nearly all common characters, simplified or traditional. Wrong codes are not.
        chinese = set(re.findall("[\u3400-\u9fff]", text)).difference(FOUNDER_LETTERS)
        return len(chinese) > 30 and 3 * sum(map(_is_common, chinese)) < 2 * len(chinese)


def _is_common(character: str) -> bool:
    return bool(character.encode("gb2312", "ignore")) or b"" < character.encode("big5", "ignore") < b"\xc7"


def read_runs(pages: list[Page]) -> Drawing:
    """Read each page's text in its main direction. Watermarks and the labels of axes run in others."""
    faces: dict[Font, _Typeface] = {}
    drawn, heights = [], []
    for page in pages:
        extent = (page.height, page.width) if page.rotate % 180 else (page.width, page.height)
        by_direction: dict[int, list[tuple[Font, Run]]] = defaultdict(list)
        for text in page.flatten(TextObject, TEXT_OPERATORS):
            if (font := text.gstate.font) is not None:
                face = faces.get(font) or faces.setdefault(font, _Typeface(font))
                for direction, run in _runs(text, face, *extent):
                    by_direction[direction].append((font, run))
        main = max(
            by_direction, key=lambda way: sum(len(run.text) for _, run in by_direction[way]), default=0
        )
        drawn.append(by_direction[main])
        heights.append(extent[1 - main % 2])

    scrambled = {font for font, face in faces.items() if face.is_scrambled()}
    readable: list[list[Run]] = []
    total = lost = 0.0
    for page_runs in drawn:
        readable.append([])
        for font, run in page_runs:
            characters = "" if font in scrambled else MEANINGLESS.sub("", run.text.translate(FOUNDER_CODES))
            width = run.right - run.left
            total += width
            if characters != run.text:
                lost += width * (1 - len(characters) / len(run.text))
                run = run._replace(text=characters)
            if characters:
                readable[-1].append(run)
    return Drawing(readable, heights, lost / total if total else 0.0)


def _runs(text: TextObject, face: _Typeface, width: float, height: float) -> Iterator[tuple[int, Run]]:
    """Cut a text object wherever its glyphs do not touch, and turn it to read from left to right.

    CNKI draws a page font by font, leaving holes for the punctuation and digits that come later. Walking
    the glyphs here is several times faster than asking playa for an object for each.
    """
    state = text.gstate
    a, b, c, d, x, y = text.matrix
    if face.font.vertical:
        a, b, c, d = -c, -d, a, b
    stretch = math.hypot(a, b)
    if not stretch or not state.scaling or min(abs(a), abs(b)) > 0.1 * stretch:
        return
    direction = round(math.atan2(b, a) / math.pi * 2) % 4
    x, y = ((x, y), (y, width - x), (-x, height - y), (-y, x))[direction]
    size = abs(a * d - b * c) / stretch
    if not isinstance(face.font, CIDFont) and face.font.matrix[0] != 0.001:
        size *= _type3_scale(face.font)
    if not size:
        return
    letter_space, word_space = (
        stretch * space / state.fontsize for space in (state.charspace, state.wordspace)
    )

    left = right = x
    characters = ""
    for argument in text.args:
        if not isinstance(argument, bytes):
            x -= argument * stretch / 1000
            continue
        for glyph, advance, is_space in face.glyphs(argument):
            if not glyph.isspace():
                if characters and (characters[-1] == " " or not -0.25 * size < x - right < 0.12 * size):
                    yield direction, Run(left, right, y, size, characters)
                    characters = ""
                if not characters:
                    left = x
                characters += glyph
                right = x + advance * stretch
            elif characters and (characters[-1] == " " or abs(x - right) < 0.3 * size):
                characters += " "
            elif glyph == "\u3000":  # Between CNKI's overlapping letters, only this shows a word's end.
                yield direction, Run(x, x, y, size, " ")
            x += advance * stretch + letter_space + is_space * word_space
    if characters:
        yield direction, Run(left, right, y, size, characters)


def _type3_scale(font: Font) -> float:
    """A Type 3 font may draw at any scale and be set at size 1: tell its size from its glyphs' widths."""
    widest = max(font.widths.values(), default=0) * abs(font.matrix[0])
    return widest if widest and not 0.2 < widest < 2 else 1.0
