"""Runs of characters to lines of text."""

import bisect
import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from playa.fontmetrics import FONT_METRICS

from textfs_cli.ingest.pdf_runs import Run
from textfs_cli.text.normalise import normalise

WIDE_LETTER = re.compile("[０-９Ａ-Ｚａ-ｚ]")
CHINESE = re.compile("[\u2e80-\u9fff\uf900-\ufaff]")
NOTE_MARK = re.compile(r"[\d\s\[\]［］()（）,，.．\-－–—−~～*＊∗†‡§☆★①-⑳]+")
FOUNDER_HYPHEN = re.compile("(?<=[ａ-ｚ])Ｇ(?=[ａ-ｚ]|$)|(?<=[０-９])Ｇ(?=[０-９])")
TIMES_WIDTHS = FONT_METRICS["Times-Roman"][1]


class Line(NamedTuple):
    left: float
    right: float
    y: float
    size: float
    text: str


def main_size(runs: list[Run]) -> float:
    """The type size that covers the most width."""
    widths: Counter[float] = Counter()
    for left, right, _, size, _ in runs:
        widths[size] += right - left  # type: ignore[assignment]
    rounded: dict[float, float] = defaultdict(float)
    for size, width in widths.items():
        rounded[max(round(size, 1), 0.1)] += width
    return max(rounded, key=rounded.__getitem__)


def group_rows(runs: list[Run]) -> list[list[Run]]:
    """Group runs by baseline, from the top down.

    The fullest baselines found the rows, and the rest join the nearest, so that subscripts and fractions
    cannot chain two rows into one.
    """
    by_baseline: dict[float, list[Run]] = defaultdict(list)
    for run in runs:
        by_baseline[round(run.y)].append(run)
    baselines: list[float] = []
    rows: dict[float, list[Run]] = {}
    sizes: dict[float, float] = {}
    for y, level in sorted(by_baseline.items(), key=lambda item: -sum(r.right - r.left for r in item[1])):
        place = bisect.bisect(baselines, y)
        nearest = min(baselines[max(place - 1, 0) : place + 1], key=lambda row: abs(row - y), default=None)
        size = level[len(level) // 2].size
        if nearest is not None and abs(nearest - y) < 0.6 * min(
            max(size, sizes[nearest]), 1.5 * sizes[nearest]
        ):
            rows[nearest] += level
        else:
            baselines.insert(place, y)
            rows[y], sizes[y] = level, size
    return [sorted(rows[y]) for y in baselines]


def read_lines(runs: list[Run]) -> list[Line]:
    """The lines of one column."""
    rows = group_rows(runs)
    _raise_initials(rows)
    return [line for row in rows if row and (line := make_line(row)).text]


def _raise_initials(rows: list[list[Run]]) -> None:
    """A dropped capital stands on the second or third line, and belongs to the first."""
    for number, row in enumerate(rows):
        initial = row[0]
        if len(initial.text.strip()) != 1:
            continue
        for above in rows[max(number - 3, 0) : number]:
            beside = above and above[0].y > initial.y - 0.9 * initial.size and above[0].left > initial.left
            if beside and initial.size > 1.8 * above[0].size:
                left, _, y, size, _ = above[0]
                above.insert(0, Run(initial.left, left, y, size, initial.text.strip()))
                del row[0]
                if row:
                    row[0] = row[0]._replace(left=initial.left)
                break


def make_line(row: list[Run]) -> Line:
    """Join a row's runs, without raised note marks and the second printing that imitates bold type."""
    size = main_size(row)
    y = max(row, key=lambda run: (abs(run.size - size) < 0.1, run.right - run.left)).y
    row = _narrow_letters(row)
    pieces: list[str] = []
    last = None
    right = row[0].left
    for run in row:
        if last and run.text == last.text and run.left - last.left < 0.12 * size:
            continue
        if not (run.y < y - 0.2 * size and run.size < 0.85 * size and NOTE_MARK.fullmatch(run.text)):
            if last and (gap := run.left - right) > 0.13 * size:
                chinese = CHINESE.match(last.text[-1]) or CHINESE.match(run.text)
                if not chinese or gap > 0.4 * size:
                    pieces.append(" ")
            pieces.append(run.text)
        last, right = run, max(right, run.right)
    text = normalise(FOUNDER_HYPHEN.sub("-", "".join(pieces)))
    return Line(row[0].left, right, y, size, " ".join(text.split()))


def _narrow_letters(row: list[Run]) -> list[Run]:
    """CNKI sets English in full-width letters that overlap. Give them true widths, so that word gaps show."""
    if not any(
        after.left < run.right - 0.25 * run.size < run.right < after.right - 0.15 * run.size
        and WIDE_LETTER.match(run.text[-1])
        for run, after in pairwise(row)
    ):
        return row
    narrowed = []
    for run in row:
        last = run.text.rstrip()[-1:]
        if WIDE_LETTER.match(last):
            width = TIMES_WIDTHS[chr(ord(last) - 0xFEE0)] / 1000 + 0.17
            run = run._replace(right=run.right - (1 - width) * run.size)
        narrowed.append(run)
    return narrowed
