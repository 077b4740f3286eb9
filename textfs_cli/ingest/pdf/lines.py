"""Runs of characters to lines of text."""

import bisect
import re
from collections import defaultdict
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
    for left, right, _, size, _ in runs:
        widths[size] += right - left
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
    text = LOOSE_HYPHEN.sub("-", normalise(FOUNDER_HYPHEN.sub("-", text)))
    return Line(row[0].left, right, y, size, text.strip())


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
