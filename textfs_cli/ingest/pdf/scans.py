"""The hidden text that other programs' OCR leaves on a scan, straightened as if it were typeset."""

import numpy as np
from numpy.typing import NDArray

from textfs_cli.ingest.pdf.glyphs import GAP, SPACE, Glyphs

SAME_SIZE = 0.12  # Measured sizes that differ by less than this share are one size of type.


def straighten(glyphs: Glyphs) -> Glyphs:
    """Give each line one baseline and size. OCR fits every word or character to its ink, even a comma."""
    codes, left, right, y, size, _, followed_by = glyphs
    # OCR writes in reading order, so a line goes on for as long as each glyph is beside the last.
    em = np.maximum(np.maximum(size[1:], size[:-1]), np.median(size))
    gap = (left[1:] - right[:-1]) / em
    is_mark = np.minimum(size[1:], size[:-1]) < 0.6 * em
    beside = (
        (np.abs(np.diff(y)) < np.where(is_mark, 1, 0.5) * em)
        & (left[1:] > left[:-1] - 0.5 * em)
        & (gap < 1.4)
    )
    line = np.append(0, np.cumsum(~beside))
    lengths = np.bincount(line)
    middles = lengths.cumsum() - (lengths + 1) // 2
    sizes = evened(size[np.lexsort((size, line))][middles], lengths)[line]
    baselines = y[np.lexsort((y, line))][middles][line]

    # A mark has only the room of its ink, and a digit may have that of a Chinese character.
    right = right.copy()
    right[:-1] = np.where(beside & ((gap < 0) | (is_mark & (size[:-1] < size[1:]))), left[1:], right[:-1])
    spaced = beside & (followed_by[:-1] >= GAP) & (np.maximum(codes[1:], codes[:-1]) < 0x2E80)
    right[:-1] -= np.where(spaced & (followed_by[:-1] == SPACE) & (gap < 0.05), 0.05 * em, 0)
    return glyphs._replace(right=right, y=baselines, size=sizes)


def evened(sizes: NDArray[np.float32], weights: NDArray[np.intp]) -> NDArray[np.float32]:
    """Measured sizes, each replaced by the most used one that is near it.

    >>> evened(np.array([9.5, 10, 10.5, 18, 17]), np.array([20, 40, 30, 9, 5])).tolist()
    [10.0, 10.0, 10.0, 18.0, 18.0]
    """
    even = sizes.copy()
    waiting = np.arange(len(sizes))
    while len(waiting):
        order = waiting[sizes[waiting].argsort(kind="stable")]
        totals = weights[order].cumsum()
        usual = sizes[order[totals.searchsorted(totals[-1] / 2)]]
        near = np.abs(sizes[waiting] - usual) <= SAME_SIZE * usual
        even[waiting[near]] = usual
        waiting = waiting[~near]
    return even
