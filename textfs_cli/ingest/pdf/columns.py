"""A page's columns, in reading order."""

import math
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from operator import itemgetter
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
        strength, gutter = _strongest(_gutters(bands), bands)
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
    band = _Band(0, -math.inf, [], [])
    for top, run in sorted([(run.y - 0.6 * run.size, run) for run in runs], key=itemgetter(0)):
        if top > band.bottom:
            bands.append(band := _Band(top, run.y, [], []))
        elif run.y > band.bottom:
            band.bottom = run.y
        band.runs.append(run)
    for band in bands:
        span = [0, -math.inf]
        for left, right, _, size, text in sorted(band.runs):
            if text[-1] in "，。、；：）”":  # These fill half their width, and may hang into the gutter.
                right -= size / 2
            if left - span[1] > MIN_GUTTER * size:
                band.spans.append(span := [left, right])
            elif right > span[1]:
                span[1] = right
    return bands


def _gutters(bands: list[_Band]) -> list[_Gutter]:
    """Follow every gap down the page until text closes it."""
    if bands and all(len(band.spans) == 1 for band in bands):
        starts, stops = zip(*(band.spans[0] for band in bands), strict=True)
        if max(starts) <= min(stops):  # One upright line crosses them all, as in plain prose.
            return []
    found = []
    following: dict[tuple[float, float], int] = {}
    for number, band in enumerate(bands):
        edges = [-math.inf, *chain.from_iterable(band.spans), math.inf]
        gaps = list(zip(edges[::2], edges[1::2], strict=True))
        least = MIN_GUTTER * min([run.size for run in band.runs])
        still_open: dict[tuple[float, float], int] = {}
        for (left, right), first in following.items():
            overlaps, width = 0, 0.0
            for start, stop in gaps:
                if start >= right:
                    break
                if stop > left:
                    overlap = (start if start > left else left, stop if stop < right else right)
                    if overlap[1] - overlap[0] > least:
                        overlaps, width = overlaps + 1, overlap[1] - overlap[0]
                        still_open.setdefault(overlap, first)
            if (overlaps != 1 or 2 * width < right - left) and right - left < math.inf:
                found.append(_Gutter(left, right, first, number))
        for gap in gaps:
            still_open.setdefault(gap, number)
        following = still_open
    return found + [
        _Gutter(*gap, first, len(bands)) for gap, first in following.items() if gap[1] - gap[0] < math.inf
    ]


def _strongest(gutters: list[_Gutter], bands: list[_Band]) -> tuple[float, _Gutter | None]:
    """No gutter has more than half the text of its bands on its emptier side, so most need no measuring."""
    if not gutters:
        return 0, None
    text = [0.0, *accumulate(sum([stop - start for start, stop in band.spans]) for band in bands)]
    bounds = sorted([((text[g.end] - text[g.first]) / 2, g) for g in gutters], reverse=True)
    best = 0.0, gutters[0]
    for bound, gutter in bounds:
        if bound + 1e-6 < best[0]:
            break
        best = max(best, (_strength(gutter, bands), gutter))
    return best


def _strength(gutter: _Gutter, bands: list[_Band]) -> float:
    """How much text is on the emptier side, or 0 if the gap only follows labels or falls between words."""
    bands = bands[gutter.first : gutter.end]
    # Where the columns' baselines alternate, one band can hold many lines.
    em = bands[0].runs[len(bands[0].runs) // 2].size
    if (height := (bands[-1].bottom - bands[0].top) / em) < 1.5:
        return 0
    spans, edge = [span for band in bands for span in band.spans], gutter.right
    left, right = [span for span in spans if span[0] < edge], [span for span in spans if span[0] >= edge]
    if not left or not right:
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
