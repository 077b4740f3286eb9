"""Runs of characters to lines of text."""

import bisect
import math
import re
from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from textfs_cli.ingest.paper.titles import CHINESE
from textfs_cli.ingest.pdf.runs import CHINESE_GAP, CLOSING_MARKS, HAIR, WIDEST_SPACE, WORD_GAP, Run
from textfs_cli.text.normalise import normalise

ION_CHARGE = re.compile(r"\d?[+＋−-]")
FOUNDER_HYPHEN = re.compile("(?<=[ａ-ｚ])Ｇ(?=[ａ-ｚ]|$)|(?<=[０-９])Ｇ(?=[０-９])")
LOOSE_HYPHEN = re.compile("(?<=[A-Za-z]) -(?=[A-Za-z])")


class Line(NamedTuple):
    left: float
    right: float
    y: float
    size: float
    text: str


def main_size(runs: list[Run]) -> float:
    """The type size that covers the most width."""
    widths: dict[float, float] = defaultdict(float)
    for run in runs:
        widths[_rounded(run.size)] += run.right - run.left
    return max(widths, key=widths.__getitem__)


@lru_cache(4096)
def _rounded(size: float) -> float:
    return max(round(size, 1), 0.1)


def group_rows(runs: list[Run]) -> list[list[Run]]:
    """Group runs by baseline, from the top down.

    The fullest baselines found the rows, and the rest join the nearest, so that subscripts and fractions
    cannot chain two rows into one.
    """
    by_baseline: dict[int, list[Run]] = defaultdict(list)
    widths: dict[int, float] = defaultdict(float)
    for run in runs:
        by_baseline[y := round(run.y)].append(run)
        widths[y] += run.right - run.left
    baselines = [-math.inf, math.inf]
    rows: dict[float, list[Run]] = {}
    sizes = dict.fromkeys(baselines, 0.0)
    for y in sorted(widths, key=widths.__getitem__, reverse=True):
        level, place = by_baseline[y], bisect.bisect(baselines, y)
        above, below = baselines[place - 1], baselines[place]
        nearest = above if y - above <= below - y else below
        size, distance = level[len(level) // 2].size, abs(nearest - y)
        if distance < 0.9 * sizes[nearest] and distance < 0.6 * max(size, sizes[nearest]):
            rows[nearest] += level
        else:
            baselines.insert(place, y)
            rows[y], sizes[y] = level, size
    return [sorted(rows[y]) for y in baselines[1:-1]]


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
    if len(row) == 1:
        left, right, y, size, text = row[0]
        return Line(left, right, y, _rounded(size), _tidied(text))
    size = main_size(row)
    y = max(row, key=lambda run: (abs(run.size - size) < 0.1, run.right - run.left)).y
    row = _printed_once(row)

    text = ""
    right = row[0].left
    for is_script, group in groupby(row, lambda run: run.size < 0.85 * size and abs(run.y - y) > 0.1 * size):
        runs = list(group)
        if is_script and _is_mark(text, runs, raised=runs[0].y < y):
            right = max(right, runs[-1].right)
            continue
        for run in runs:
            if text and (gap := (run.left - right) / size) > WORD_GAP:
                text = _spaced(text, run.text, gap)
            text += run.text
            right = max(right, run.right)
    return Line(row[0].left, right, y, size, _tidied(text))


def _tidied(text: str) -> str:
    text = normalise(FOUNDER_HYPHEN.sub("-", text) if "Ｇ" in text else text)
    return (LOOSE_HYPHEN.sub("-", text) if " -" in text else text).strip()


def _printed_once(row: list[Run]) -> list[Run]:
    """Bold type is often imitated by printing the same text again, a hair away."""
    kept = row[:1]
    for run in row[1:]:
        last, hair = kept[-1], HAIR * run.size
        if run.right < last.right + hair and run.text.strip() and run.text.strip() in last.text:
            continue
        if run.left < last.left + hair and last.text.strip() and run.text.startswith(last.text.strip()):
            kept.pop()
        kept.append(run)
    return kept


def _is_mark(before: str, script: list[Run], raised: bool) -> bool:
    """Whether small type is a citation, a note mark or a variable's index, and no part of a word like CO2."""
    text = "".join(run.text for run in script).strip()
    if CHINESE.search(text) or len(text) > 24:
        return False
    if raised:
        return not ION_CHARGE.fullmatch(text)
    return not text.isdigit() and not re.search("[A-Z]{2}$", before[-2:])


def _spaced(before: str, after: str, ems: float) -> str:
    """Add what a gap stands for. A wide one may be all that separates two keywords."""
    if ems < WIDEST_SPACE and after[0] in CLOSING_MARKS:
        return before
    chinese = CHINESE.match(before[-1]) or CHINESE.match(after)
    if ems > (0.8 if chinese else 1.2):
        return before.rstrip() + "\u3000"
    return before if before[-1] == " " or (chinese and ems < CHINESE_GAP) else before + " "
