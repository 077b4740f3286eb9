"""A page's columns, in reading order."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from textfs_cli.ingest.pdf.lines import main_size
from textfs_cli.ingest.pdf.runs import Run

# In ems.
MIN_GUTTER = 0.75
MIN_COLUMN = 8
MIN_SIDEBAR = 4


@dataclass(slots=True)
class _Band:
    """Runs with no white line across the page between them, and the spans that they cover."""

    top: float
    bottom: float
    runs: list[Run]
    spans: list[list[float]]


class _Gutter(NamedTuple):
    """White space between `left` and `right` in the bands from `first` to before `end`."""

    left: float
    right: float
    first: int
    end: int


def split_columns(runs: list[Run]) -> list[list[Run]]:
    """Cut at the gutter with the most text on both sides: above it, left, right, below; then cut those.

    Only positions count, so the order in which the file draws its text makes no difference.
    """
    columns = []
    waiting = [runs]
    while waiting:
        region = waiting.pop()
        bands = _bands(region)
        strength, gutter = max(
            ((_strength(gutter, bands), gutter) for gutter in _gutters(bands)), default=(0, None)
        )
        if not strength or gutter is None:
            columns.append(region)
            continue
        first, end = _trim(gutter, bands)
        above, beside, below = (
            [run for band in part for run in band.runs]
            for part in (bands[:first], bands[first:end], bands[end:])
        )
        left = [run for run in beside if run.left < gutter.right]
        right = [run for run in beside if run.left >= gutter.right]
        waiting += [part for part in (below, right, left, above) if part]
    return [column for column in columns if column]


def _bands(runs: list[Run]) -> list[_Band]:
    bands: list[_Band] = []
    for run in sorted(runs, key=lambda run: run.y - 0.6 * run.size):
        top = run.y - 0.6 * run.size
        if not bands or top > bands[-1].bottom:
            bands.append(_Band(top, run.y, [], []))
        bands[-1].runs.append(run)
        bands[-1].bottom = max(bands[-1].bottom, run.y)
    for band in bands:
        spans = band.spans
        for left, right, _, size, text in sorted(band.runs):
            if text == " ":
                continue
            if text[-1] in "，。、；：）”":  # These fill half their width, and may hang into the gutter.
                right -= size / 2
            if not spans or left - spans[-1][1] > MIN_GUTTER * size:
                spans.append([left, right])
            elif right > spans[-1][1]:
                spans[-1][1] = right
    return [band for band in bands if band.spans]


def _gutters(bands: list[_Band]) -> list[_Gutter]:
    """Follow every gap down the page until text closes it."""
    found = []
    following: dict[tuple[float, float], int] = {}
    for number, band in enumerate(bands):
        edges = [-math.inf, *(edge for span in band.spans for edge in span), math.inf]
        gaps = list(zip(edges[::2], edges[1::2], strict=True))
        least = MIN_GUTTER * min(run.size for run in band.runs)
        still_open: dict[tuple[float, float], int] = {}
        for (left, right), first in following.items():
            overlaps = [
                (max(left, start), min(right, stop)) for start, stop in gaps if start < right and stop > left
            ]
            overlaps = [(start, stop) for start, stop in overlaps if stop - start > least]
            if len(overlaps) != 1 or 2 * (overlaps[0][1] - overlaps[0][0]) < right - left:
                found.append(_Gutter(left, right, first, number))
            for overlap in overlaps:
                still_open.setdefault(overlap, first)
        for gap in gaps:
            still_open.setdefault(gap, number)
        following = still_open
    found += [_Gutter(left, right, first, len(bands)) for (left, right), first in following.items()]
    return [gutter for gutter in found if math.isfinite(gutter.right - gutter.left)]


def _strength(gutter: _Gutter, bands: list[_Band]) -> float:
    """How much text is on the emptier side, or 0 if the gap only follows labels or falls between words."""
    bands = bands[gutter.first : gutter.end]
    left = [(start, stop) for band in bands for start, stop in band.spans if start < gutter.right]
    right = [(start, stop) for band in bands for start, stop in band.spans if start >= gutter.right]
    # Where the columns' baselines alternate, one band can hold many lines.
    em = bands[0].runs[len(bands[0].runs) // 2].size
    height = (bands[-1].bottom - bands[0].top) / em
    if not left or not right or height < 1.5:
        return 0
    narrow, wide = sorted((gutter.left - min(left)[0], max(stop for _, stop in right) - gutter.right))
    is_narrow = narrow < MIN_COLUMN * em and 2 * narrow < wide
    if is_narrow and not (narrow > MIN_SIDEBAR * em and height > 6 and _is_sidebar(gutter, bands)):
        return 0
    if height < 6:
        runs = [run for band in bands for run in band.runs]
        aligned = {round(run.y / em) for run in runs if 0 <= run.left - gutter.right < 2.2 * em}
        beside = {round(run.y / em) for run in runs if run.left < gutter.right}
        if gutter.right - gutter.left < 1.2 * em or len(aligned) < 2 or len(beside) < 2:
            return 0
    return min(sum(stop - start for start, stop in side) for side in (left, right))


def _is_sidebar(gutter: _Gutter, bands: list[_Band]) -> bool:
    """Whether one side of a gap has several lines in smaller type than the other."""
    left = [run for band in bands for run in band.runs if run.left < gutter.right]
    right = [run for band in bands for run in band.runs if run.left >= gutter.right]
    small, large = sorted((left, right), key=main_size)
    return main_size(small) < 0.9 * main_size(large) and len({round(run.y) for run in small}) > 3


def _trim(gutter: _Gutter, bands: list[_Band]) -> tuple[int, int]:
    """Leave out the bands at each end that only happen to miss the gutter, such as a heading below it.

    They lie closer to the text that closes the gutter than to the columns.
    """
    white = [math.inf, *(below.top - above.bottom for above, below in pairwise(bands)), math.inf]
    reach = min(3, (gutter.end - gutter.first - 1) // 2)
    blank_line = 1.5 * bands[gutter.first].runs[0].size

    def widest(edge: int, inward: int) -> int:
        cuts = [
            cut
            for cut in range(edge + inward, edge + inward * (reach + 1), inward)
            if white[cut] > blank_line
        ]
        return max([edge, *cuts], key=white.__getitem__)

    return widest(gutter.first, 1), widest(gutter.end, -1)
