"""What is printed around a paper: cover sheets, running heads, contents, page numbers and footnotes."""

import re
from collections import Counter, defaultdict
from itertools import compress, pairwise
from typing import NamedTuple

from textfs_cli.ingest.paper.paragraph_kinds import STEP
from textfs_cli.ingest.paper.titles import CHINESE, CONTENTS_HEADING, FRONT_LABEL
from textfs_cli.ingest.pdf.lines import Line, group_rows, make_line
from textfs_cli.ingest.pdf.runs import Run

MARGIN = 0.14  # The share of a page's height, at each end, in which running heads can stand.
FULL_PAGE = 3500  # characters
TINY = 6.5  # points. LaTeX sets line numbers at 5 or 6.

# Matched against the text of a page without its spaces.
COVER_SHEET = re.compile(
    "网络首发论文|录用定稿.*排版定稿|Seediscussions,stats|Tocitethis(?:article|version)|YouruseoftheJSTOR"
    "|ThisisaPDFfileofan(?:article|unedited)|HALisamulti|Thisisarepositorycopy|Theonlineversionofthisarticlecanbe"
    "|JSTORisanot-for-profit|OnlineFirstPublication,"
)
# -41-, xii, 第3页共9页, Page3of9, 3/9
PAGE_NUMBER = re.compile(
    r"\W*(?:\d{1,4}|[ivx]{1,5}|第\d+页.{0,8}|page\d+(?:of\d+)?|\d+/\d+)\W*", re.IGNORECASE
)
# A number with a wide gap beside it: "·198·　某某研究", "某某，等：灌溉　57"
BESIDE_PAGE_NUMBER = re.compile(r"^[·\-— ]*\d{2,4}[·\-— ]*\u3000|\u3000[·\-— ]*\d{1,4}[·\-— ]*$")
# The end of "绪论……………1"
CONTENTS_ENTRY = re.compile(r"(?:[.·…] ?){6}\W{0,3}[\dIVXivx]*\W?$")
JOURNAL_LINE = re.compile(r"第\d+[卷期]|Vol\.\d|万方数据|cnki\.net|Allrightsreserved", re.IGNORECASE)
# *收稿日期：…, Manuscriptreceived…, Thisworkwassupported…
FIRST_PAGE_NOTE = re.compile(
    r"\W*(?:[收来修][稿回]日期|基金项目|基金资助|资助项目|项目来源|(?:第一)?作者简介|通[讯信]作者|本文[系为受得]"
    r"|Foundationitem|Projectsupported|Manuscriptreceived|Received|Correspondingauthor|E-?mail"
    r"|This(?:work|research)(?:was|is)|Permissiontomake)",
    re.IGNORECASE,
)
# A sentence of the text may start so too.
PROSE_LIKE_NOTE = re.compile("This|本文")
# *, ①, or the 1 of "1 See"
NOTE_NUMBER = re.compile(r"[*∗†‡①-⑳]|\d{1,2} ?[^\d\W]")


class _EdgeRow(NamedTuple):
    page: int
    runs: list[Run]
    text: str
    y: int
    outermost: bool


def squeezed(text: str) -> str:
    return "".join(text.split())


def is_cover_sheet(runs: list[Run]) -> bool:
    """A page that a publisher puts before the paper, with a citation and terms of use."""
    lines = [make_line(row).text for row in group_rows(runs)]
    text = squeezed("".join(lines))
    return len(text) < FULL_PAGE and bool(COVER_SHEET.search(text)) and not any(map(FRONT_LABEL.match, lines))


def drop_side_marks(runs: list[Run]) -> list[Run]:
    """Drop what runs down an outer margin: a section's name, a character to a line, or line numbers."""
    for extreme in (min, max):
        if not runs:
            break
        centres = [run.left + run.right for run in runs]
        outermost = runs[centres.index(extreme(centres))]
        strip = [run for run in runs if abs(run.left - outermost.left) < 1.6 * outermost.size]
        texts = [run.text.strip() for run in strip]
        stacked = len(strip) > 3 and all(map(CHINESE.fullmatch, texts))
        numbers = len(strip) > 20 and all(map(str.isdigit, texts))
        if (stacked or numbers) and len(group_rows(strip)) == len(strip):
            runs = [run for run in runs if abs(run.left - outermost.left) >= 1.6 * outermost.size]
    return _without_line_numbers(runs)


def _without_line_numbers(runs: list[Run]) -> list[Run]:
    """Drop tiny numbers that count down the page by ones or fives, even between two columns."""
    stacks: dict[int, list[Run]] = defaultdict(list)
    for run in [run for run in runs if run.size < TINY and run.text.isdecimal() and len(run.text) < 6]:
        stacks[round(run.right)].append(run)
    numbers: set[Run] = set()
    for stack in stacks.values():
        stack.sort(key=lambda run: run.y)
        steps = [int(below.text) - int(above.text) for above, below in pairwise(stack)]
        if steps.count(1) > max(20, 0.8 * len(steps)) or steps.count(5) > max(3, 0.8 * len(steps)):
            numbers.update(stack)
    return [run for run in runs if run not in numbers] if numbers else runs


def drop_running_heads(pages: list[list[Run]], heights: list[float], body_size: float) -> list[list[Run]]:
    """Drop the rows at the top and bottom of pages that repeat, or hold a page number or the journal."""
    candidates = []
    for number, (runs, height) in enumerate(zip(pages, heights, strict=True)):
        rows = group_rows([run for run in runs if not MARGIN * height < run.y < (1 - MARGIN) * height])
        top = [row for row in rows if row[0].y < height / 2][:3]
        bottom = [row for row in rows if row[0].y > height / 2][-3:]
        for row in top + bottom:
            line = make_line(row)
            if line.size < 1.3 * body_size:
                outermost = any(row is edge for edge in top[:1] + bottom[-2:])
                candidates.append(_EdgeRow(number, row, line.text, round(line.y), outermost))

    repeats: dict[str, Counter[int]] = defaultdict(Counter)
    for edge in candidates:
        repeats[_wording(edge.text)][edge.y] += 1
    # Prose may repeat by chance, but a running head does not end a sentence.
    candidates = [edge for edge in candidates if not edge.text.endswith("。")]
    heads = [_says_head(edge) or _near(repeats[_wording(edge.text)], edge.y) > 1 for edge in candidates]
    # A thesis changes its head with each chapter, so a height with heads on most pages has only heads.
    usual = Counter(edge.y for edge in compress(candidates, heads))
    dropped: dict[int, set[Run]] = defaultdict(set)
    for edge, head in zip(candidates, heads, strict=True):
        if head or _near(usual, edge.y) > max(len(pages) / 2, 1):
            dropped[edge.page].update(edge.runs)
    return [[run for run in runs if run not in dropped[number]] for number, runs in enumerate(pages)]


def _says_head(edge: _EdgeRow) -> bool:
    """Whether a row's own words show it to be a head or foot. In a short paper none repeats."""
    text = squeezed(edge.text)
    if not edge.outermost or len(text) > 130:
        return False
    numbered = edge.page > 0 and BESIDE_PAGE_NUMBER.search(edge.text)
    return bool(numbered or PAGE_NUMBER.fullmatch(text) or JOURNAL_LINE.search(text))


def margin_rows(runs: list[Run], height: float, *, is_first: bool) -> list[str]:
    """The rows that may name the issue: a footer, and the masthead or the running head."""
    top = _edge_lines([run for run in runs if run.y < 0.2 * height])[:5]
    if not is_first:
        top = top[:1] if top and top[0].y < MARGIN * height and (len(top) < 2 or _is_apart(*top[:2])) else []
    bottom = _edge_lines([run for run in runs if run.y > (1 - MARGIN) * height])[-3:]
    # A footer stands apart from the text and its notes.
    start = next((n for n in range(1, len(bottom)) if _is_apart(*bottom[n - 1 : n + 1])), 0)
    footer = bottom[start:] if start or len(bottom) < 3 else []
    return [line.text for line in top + footer]


def _edge_lines(runs: list[Run]) -> list[Line]:
    return list(map(make_line, group_rows(runs)))


def _is_apart(above: Line, line: Line) -> bool:
    return line.y - above.y > 1.6 * line.size


def _wording(text: str) -> str:
    return re.sub(r"[\W\d]", "", text)


def _near(heights: Counter[int], y: int) -> int:
    return sum(heights[y + offset] for offset in range(-2, 3))


def drop_contents(column: list[Line]) -> list[Line]:
    """Drop a table of contents: the lines with dotted leaders, those between them, and its heading."""
    entries = [number for number, line in enumerate(column) if CONTENTS_ENTRY.search(line.text[-30:])]
    if len(entries) < 2 or 4 * len(entries) < entries[-1] - entries[0]:
        return column
    above = range(max(entries[0] - 5, 0), entries[0])
    start = next((n for n in above if CONTENTS_HEADING.fullmatch(column[n].text)), entries[0])
    return column[:start] + column[entries[-1] + 1 :]


def drop_footnotes(
    columns: list[list[Line]], height: float, body_size: float, first_page: bool
) -> list[list[Line]]:
    """Drop the notes that end a page's columns: they would cut into a sentence, or even the abstract."""
    kept = []
    for column in columns:
        start = len(column)
        for number in reversed(range(len(column))):
            line = column[number]
            if line.y < 0.55 * height or line.size > 1.15 * body_size or FRONT_LABEL.match(line.text):
                break
            if first_page and (step := STEP(line.text)) and not step["name"].lower().startswith("funding"):
                break
            small = line.size < 0.93 * body_size
            above = column[number - 1] if number else None
            set_off = above is None or line.y - above.y > 1.9 * line.size
            if (
                first_page
                and FIRST_PAGE_NOTE.match(squeezed(line.text))
                and (small or set_off or line.y > 0.8 * height)
                and not (above and _goes_on(above, line) and PROSE_LIKE_NOTE.match(line.text))
            ):
                start = number
            elif small and set_off and above and above.size > 1.07 * line.size:
                ends_page = column[-1].y > 0.82 * height and not FRONT_LABEL.match(above.text)
                is_above_text = sum(below.size > 1.07 * line.size for below in column[number:start]) > 2
                if ends_page and not is_above_text and (first_page or NOTE_NUMBER.match(line.text)):
                    start = number
        if start:
            kept.append(column[:start])
    return kept


def _goes_on(above: Line, line: Line) -> bool:
    return abs(above.size - line.size) < 0.1 and not _is_apart(above, line)
