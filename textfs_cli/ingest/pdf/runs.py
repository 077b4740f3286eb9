"""Glyphs to runs: the stretches of a line that have one size and baseline, and no wide gap."""

import string
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.ingest.pdf.fonts import WIDE
from textfs_cli.ingest.pdf.glyphs import GAP, SPACE, UNKNOWN, Glyphs, as_codes, as_text

# In ems.
WORD_GAP = 0.13
CHINESE_GAP = 0.4  # Justified Chinese spreads its characters this far.
WIDEST_SPACE = 0.6
MOST_SPREAD = 0.22
OVERLAP = 0.25
HAIR = 0.12

CLOSING_MARKS = ".,;)．，。、；：）］"

# The widths of Times Roman's digits and letters, in hundredths of an em.
TIMES_WIDTHS = (
    *[50] * 10,
    *(44, 50, 44, 50, 44, 33, 50, 50, 28, 28, 50, 28, 78, 50, 50, 50, 50, 33, 39, 28, 50, 50, 72, 50, 50, 44),
    *(72, 67, 67, 72, 61, 56, 72, 72, 33, 39, 72, 61, 89, 72, 72, 56, 72, 67, 56, 61, 72, 72, 94, 72, 72, 61),
)
_NARROW_WIDTHS = np.zeros(0x10000, np.float32)
_NARROW_WIDTHS[as_codes(string.digits + string.ascii_letters) + WIDE] = np.array(TIMES_WIDTHS) / 100
_IS_CLOSING = np.zeros(0x10000, np.bool_)
_IS_CLOSING[as_codes(CLOSING_MARKS)] = True


class Run(NamedTuple):
    """Characters that follow closely, in points from the top left of the page. `y` is the baseline."""

    left: float
    right: float
    y: float
    size: float
    text: str


def make_runs(glyphs: Glyphs) -> list[Run]:
    """A page's runs, without its unknown characters."""
    if not len(glyphs.codes):
        return []
    glyphs = _narrow_letters(_printed_once(glyphs))
    codes, left, right, y, size, _, followed_by = glyphs

    # Each of these has an element for each glyph but the last, about it and the next.
    em = size[:-1]
    gap = (left[1:] - right[:-1]) / em
    level = (np.abs(y[1:] - y[:-1]) < 0.03 * em) & (np.abs(size[1:] - em) < 0.01 * em)
    ligature = left[1:] == left[:-1]
    chinese = (codes >= 0x2E80) & (codes < 0xA000)
    chinese = chinese[1:] | chinese[:-1]
    leaning = (followed_by[:-1] == GAP) & (gap > -2 * OVERLAP) & (codes[1:] == ord("f"))
    joined = (
        level & ((gap > -OVERLAP) | ligature | leaning) & (gap < np.where(chinese, CHINESE_GAP, WIDEST_SPACE))
    )
    spaced = np.append(_word_ends(glyphs, gap, joined & ~chinese), followed_by[-1] >= SPACE)

    if len(holes := np.flatnonzero(joined & (gap > WORD_GAP))):
        words = np.append(0, np.flatnonzero(~joined | (gap > WORD_GAP)) + 1)
        filled = holes[_filled_holes(glyphs, holes, words)]
        joined[filled], spaced[filled] = False, followed_by[filled] >= SPACE

    ends = np.append(np.flatnonzero(~joined), len(codes) - 1)
    starts = np.append(0, ends[:-1] + 1)
    written = np.zeros((len(codes), 3), np.uint32)
    written[:, 0], written[spaced, 1], written[ends, 2] = codes, ord(" "), ord("\n")
    texts = as_text(written[written > 0]).replace(chr(UNKNOWN), "").split("\n")
    columns = (column.tolist() for column in (left[starts], right[ends], y[starts], size[starts]))
    return list(map(Run._make, compress(zip(*columns, texts, strict=False), map(str.strip, texts))))


def _word_ends(glyphs: Glyphs, gap: NDArray[np.float32], close: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether a space follows each glyph but the last. Its `gap` decides where the next letter is `close`."""
    codes, followed_by = glyphs.codes, glyphs.followed_by[:-1]
    # A line may be justified by spreading all its letters, so each gap is measured from its median.
    line = np.cumsum(np.abs(gap) > 2)
    lengths = np.bincount(line)
    middle = gap[np.argsort(line + gap.clip(-0.4, 0.4))[lengths.cumsum() - lengths // 2 - 1]]
    spread = np.where((lengths > 6) & (middle > 0) & (middle < MOST_SPREAD), middle, 0)[line]
    gap = gap - spread

    # A glyph's box holds its ink too, so an f or an italic can hide much of a gap that PDFium saw.
    overhangs = (codes[:-1] == ord("f")) | (codes[1:] == ord("f")) | (codes[1:] == ord("j"))
    seen = (followed_by == GAP) & (codes[:-1] < 0x2E80) & (overhangs | (spread < 0.02) | (gap > 0.06))
    wide = close & (gap > np.where(overhangs, 0.8 * WORD_GAP, WORD_GAP))
    apart = wide | (close & seen)

    # Where letters are set with another font's widths, a word ends only at about the line's usual gap.
    uneven = np.bincount(line, close & ~apart & (gap + spread > 0.025)) > 0.15 * np.bincount(line, close)
    if uneven.any():
        usual = np.bincount(line, np.where(wide, gap, 0)) / np.maximum(np.bincount(line, wide), 1)
        apart &= ~uneven[line] | (gap > np.minimum(0.55 * usual, 0.25)[line]) | (overhangs & (gap > 0.05))
    apart &= ~_IS_CLOSING.take(codes[1:], mode="clip")

    # Some typesetters leave a space of no width wherever a word may be hyphenated.
    hollow = close & (followed_by == SPACE) & (np.abs(gap) < 0.02) & (spread < 0.08) & ~overhangs
    return np.asarray(apart | ((followed_by >= SPACE) & ~hollow))


def _filled_holes(glyphs: Glyphs, holes: NDArray[np.intp], words: NDArray[np.intp]) -> NDArray[np.intp]:
    """Which of the gaps after the glyphs `holes` hold a word. CNKI draws a page font by font.

    The page is cut into bands, laid end to end, and each word is sought in its band and the two beside it.
    """
    y, em = glyphs.y[holes], glyphs.size[holes]
    left, right = glyphs.right[holes] - OVERLAP * em, glyphs.left[holes + 1] - 0.1 * em
    word_x, word_y = glyphs.left[words], glyphs.y[words]
    band, length = 0.8 * float(np.sort(em)[len(em) // 2]), 1e5
    keys = (y // band).astype(np.float64) * length + left
    order = keys.argsort()
    probes = ((word_y // band) + np.array([[-1.0], [0.0], [1.0]])) * length + word_x
    found = order[keys[order].searchsorted(probes) - 1]
    inside = (word_x > left[found]) & (word_x < right[found]) & (np.abs(word_y - y[found]) < 0.7 * em[found])
    return np.asarray(found[inside])


def _printed_once(glyphs: Glyphs) -> Glyphs:
    """Bold type is often imitated by printing a glyph again, a hair away. A ligature's letters coincide."""
    codes, left, _, y, size, _, _ = glyphs
    twins = np.flatnonzero(codes[1:] == codes[:-1])
    shift = np.maximum(np.abs(left[twins + 1] - left[twins]), np.abs(y[twins + 1] - y[twins]))
    copies = twins[(shift > 0) & (shift < HAIR * size[twins])]
    return glyphs.where(np.delete(np.arange(len(codes)), copies)) if len(copies) else glyphs


def _narrow_letters(glyphs: Glyphs) -> Glyphs:
    """CNKI centres English letters in full-width boxes that overlap. Narrow them, so that word gaps show."""
    codes, left, right, y, size, _, _ = glyphs
    widths = _NARROW_WIDTHS.take(codes, mode="clip")
    if not len(wide := np.flatnonzero(widths)):
        return glyphs
    wide = wide[y[wide].argsort(kind="stable")]
    rows = np.cumsum(np.diff(y[wide], prepend=0) > 0.2 * size[wide])
    order = np.lexsort((left[wide], rows))
    wide, rows = wide[order], rows[order]
    overlaps = (rows[1:] == rows[:-1]) & (left[wide[1:]] < (right - OVERLAP * size)[wide[:-1]])
    wide = wide[np.isin(rows, rows[1:][overlaps])]
    middle, half = left[wide] + size[wide] / 4, (0.72 * widths[wide] + 0.03) * size[wide]
    left, right = left.copy(), right.copy()
    left[wide], right[wide] = middle - half, middle + half
    return glyphs._replace(left=left, right=right)
