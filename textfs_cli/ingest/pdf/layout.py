"""A paper from the runs of characters on its pages."""

import re
from itertools import dropwhile, pairwise
from typing import NamedTuple

from textfs_cli.core.document import Document
from textfs_cli.ingest.paper.abstract_spans import Marked, drop_notices, drop_repeated_title, mark_abstracts
from textfs_cli.ingest.paper.bylines import is_affiliation, is_signature
from textfs_cli.ingest.paper.theses import cover_year, is_cover, names_thesis, without_instructions
from textfs_cli.ingest.paper.titles import (
    FRONT_LABEL,
    STANDS_OUT,
    TITLE_LABEL,
    Passage,
    choose_title,
    continues_title,
    could_be_title,
    is_chinese_paper,
    names_authors,
    tidy_title,
)
from textfs_cli.ingest.paper.typeset import parse_typeset
from textfs_cli.ingest.pdf.imprint import find_imprint
from textfs_cli.ingest.pdf.jumps import Columns, own_columns, read_columns
from textfs_cli.ingest.pdf.lines import Line, main_size, read_lines
from textfs_cli.ingest.pdf.margins import (
    drop_contents,
    drop_footnotes,
    drop_running_heads,
    drop_side_marks,
    is_cover_sheet,
    margin_rows,
)
from textfs_cli.ingest.pdf.paragraphs import build_paragraphs, join_lines, mark_headings
from textfs_cli.ingest.pdf.runs import Run

COVER_PAGES = 4  # A thesis may have a declaration or a second cover before its title.
THESIS_FRONT_PAGES = 10
DATED_PAGES = 4  # Pages whose running heads are searched for the year.
# How far apart the lines of a title may stand, in ems. A cover's stand on the rules of a form.
TITLE_LEADING = 2.6
COVER_LEADING = 3.3
PLAIN_LEADING = 1.7  # Only white space parts a title in the type of the text from a masthead.
PLAIN_TITLE_LINES = 12  # at the top of the page, among which such a title stands
# Labels as the OCR of a scan misreads them, each in a group of its right name: 关链词, 摘耍
MISREAD_LABEL = re.compile(
    r"(\W?)(?:(?P<关键词>关\s*[健链腱]\s*[词字]|关\s*键\s*[诃调间阔])|(?P<摘要>[搞捅]\s*要|摘\s*耍))(?=\W)"
)
BY_AUTHOR = re.compile(r"(?i:by)$|[Bb]y(?: [A-Z][\w.'’-]*){2,4}$").match  # by, by Ann Lee
WHITE_BAND = 3.5  # ems between two baselines


class Printed(NamedTuple):
    title: str  # Empty if no type stands out.
    marked: Marked
    year: str = ""
    doi: str = ""
    is_thesis: bool = False

    @property
    def paragraphs(self) -> list[str]:
        return [passage.text for passage in self.marked.passages]


def read_layout(
    pages: list[list[Run]], heights: list[float], keep_spaces: bool, sideways: str = ""
) -> Document | None:
    """The paper, or None if its pages hold nothing but running heads.

    `sideways` is the text that runs along the edge of the first page.
    """
    title, marked, year, doi, is_thesis = read_printed(pages, heights, sideways)
    if not title and not marked.passages:
        return None
    document = parse_typeset(title, marked, is_thesis=is_thesis, keep_spaces=keep_spaces)
    document.year, document.doi = year or document.year, doi
    return document


def read_printed(pages: list[list[Run]], heights: list[float], sideways: str = "") -> Printed:
    """The paper's normalised text, in reading order and without what the journal has added."""
    printed = [(runs, height) for runs, height in zip(pages, heights, strict=True) if runs]
    sheets: list[Columns] = []
    while len(printed) > 1 and len(sheets) < 2 and is_cover_sheet(printed[0][0]):  # a repository adds its own
        sheets.append(read_columns(printed.pop(0)[0]))
    if not printed:
        return Printed("", Marked([], False))
    pages, heights = [runs for runs, _ in printed], [height for _, height in printed]
    body_size = main_size([run for runs in pages for run in runs])
    chinese = is_chinese_paper("".join(run.text for runs in pages[:10] for run in runs))
    bare = list(map(drop_side_marks, drop_running_heads(pages, heights, body_size)))
    whole = [[lines for column in read_columns(runs) if (lines := drop_contents(column))] for runs in bare]
    first = next((number for number, page in enumerate(whole) if page), 0)
    whole[first] = [list(map(_mend_label, column)) for column in _abstract_first(bare[first], whole[first])]
    kept = [
        drop_footnotes(page, height, body_size, first_page=number == first)
        for number, (page, height) in enumerate(zip(whole, heights, strict=True))
    ]

    if covers := _thesis_covers(pages, whole):
        title, kept = _take_cover_title(covers, kept, body_size, chinese)
        year, doi = cover_year([line.text for lines in covers for line in lines], title), ""
    else:
        title, lines = _find_title([line for column in kept[first] for line in column], body_size, chinese)
        kept[first] = _below_title(kept[first], lines)
        margins = [
            row
            for number in range(min(DATED_PAGES, len(pages)))
            for row in margin_rows(pages[number], heights[number], is_first=number == first)
            if not any(line.text in row for line in lines)
        ]
        own = own_columns([_without_other_paper(whole[first], lines)])
        year, doi = find_imprint(margins, [*own, *sheets], sideways)

    passages = build_paragraphs(own_columns(kept[first:]))
    if covers:
        passages = [
            each._replace(text=text)
            for each in passages
            if (text := without_instructions(each.text) if each.page < THESIS_FRONT_PAGES else each.text)
        ]
        passages = drop_repeated_title(passages, title)
    passages, is_guess = mark_abstracts(passages, body_size, chinese=chinese, is_thesis=bool(covers))
    passages = mark_headings(drop_notices(passages, body_size), body_size)
    return Printed(title, Marked(passages, is_guess), year, doi, bool(covers))


def _abstract_first(runs: list[Run], columns: Columns) -> Columns:
    """Where an abstract has columns of its own, above a white band, read them before those of the text."""
    lines = sorted((line for column in columns for line in column), key=lambda line: line.y)
    start = next((number for number, line in enumerate(lines) if FRONT_LABEL.match(line.text)), len(lines))
    for above, below in pairwise(lines[start + 3 :]):
        if below.y - above.y > WHITE_BAND * below.size:
            is_crossed = sum(column[0].y <= above.y < column[-1].y for column in columns) > 1
            if not is_crossed or below.size < 0.97 * lines[start + 2].size:  # footnotes end their columns
                break
            cut = (above.y + below.y) / 2
            upper, lower = [run for run in runs if run.y < cut], [run for run in runs if run.y >= cut]
            return read_columns(upper) + read_columns(lower)
    return columns


def _mend_label(line: Line) -> Line:
    found = MISREAD_LABEL.match(line.text)
    return line._replace(text=f"{found[1]}{found.lastgroup}{line.text[found.end() :]}") if found else line


def _thesis_covers(pages: list[list[Run]], columns: list[Columns]) -> list[list[Line]]:
    """The lines of each page before a thesis's abstract, read across as forms are. A paper has none."""
    covers = []
    for runs, page in zip(pages[:COVER_PAGES], columns, strict=False):
        lines = [line for column in page for line in column]
        is_dense = len(lines) > 45 and sum(len(line.text) for line in lines) > 1000
        if is_dense or any(FRONT_LABEL.match(line.text) for line in lines):
            break
        covers.append(
            [
                line._replace(text=text)
                for line in read_lines(runs)
                if (text := without_instructions(line.text))
            ]
        )
    return covers if is_cover(line.text for lines in covers for line in lines) else []


def _take_cover_title(
    covers: list[list[Line]], pages: list[Columns], body_size: float, chinese: bool
) -> tuple[str, list[Columns]]:
    """The title on the first cover that has one, and the pages after that cover."""
    english = ""
    for number, lines in enumerate(covers):
        title, _ = _find_title(lines, body_size, chinese, is_thesis=True)
        english = english or title
        if title and (is_chinese_paper(title) or not chinese or number == len(covers) - 1):
            return title, [[]] * (number + 1) + pages[number + 1 :]
    # The cover is a picture, or has its title in small type. It may stand again above the abstract.
    number = min(len(covers), len(pages) - 1)
    title, lines = _find_title([line for column in pages[number] for line in column], body_size, chinese)
    return title or english, [*pages[:number], _without(pages[number], lines), *pages[number + 1 :]]


def _find_title(
    lines: list[Line], body_size: float, chinese: bool, *, is_thesis: bool = False
) -> tuple[str, list[Line]]:
    """The title and its lines, or nothing if neither type nor authors show it."""
    leading = COVER_LEADING if is_thesis else TITLE_LEADING
    groups: list[list[Line]] = []
    large: list[list[Line]] = []
    for line in lines:
        if not any(map(str.isalnum, line.text)):  # the mark of a footnote, between a title's lines
            continue
        # A sidebar may be read between two lines of a title.
        above = next((group for group in reversed(large) if _is_next_line(group, line, leading)), None)
        if above:
            above.append(line)
            continue
        groups.append([line])
        if line.size > STANDS_OUT * body_size or TITLE_LABEL.match(line.text):
            large = [*large[-2:], groups[-1]]
    passages = [Passage(join_lines([line.text for line in group], set()), group[0].size) for group in groups]
    chosen = choose_title(passages, body_size, chinese, is_thesis=is_thesis)
    if chosen is not None:
        title = groups[chosen]
    elif chinese:
        title = []
    else:
        title = _opening_lines(lines) if is_thesis else _signed_lines(lines, body_size)
    return (tidy_title(join_lines([line.text for line in title], set())), title) if title else ("", [])


def _signed_lines(lines: list[Line], body_size: float) -> list[Line]:
    """A title no larger than the text: the lines right above the authors, who are in smaller type."""
    front = lines[:PLAIN_TITLE_LINES]
    end = next((n for n, line in enumerate(front) if FRONT_LABEL.match(line.text)), len(front))
    title: list[Line] = []
    for line, below in pairwise(front[:end]):
        title = [*title, line] if title and _is_next_line(title, line, PLAIN_LEADING) else [line]
        text = join_lines([each.text for each in title], set())
        is_larger = line.size > 0.96 * body_size and below.size < 0.96 * line.size
        if is_larger and names_authors(below.text):
            # Authors stand above their address in the same way.
            if is_affiliation(below.text) or names_authors(text) or is_signature(line.text):
                break
            if could_be_title(text) and not text.endswith("."):
                return title
    return []


def _opening_lines(cover: list[Line]) -> list[Line]:
    """The title of a cover all in one type: its first lines, if "by" or the kind of thesis follows."""
    title: list[Line] = []
    for line in dropwhile(lambda line: not could_be_title(line.text), cover):
        if title and (BY_AUTHOR(line.text) or names_thesis(line.text)):
            return title
        if title and not _is_next_line(title, line, TITLE_LEADING):
            break
        title.append(line)
    return []


def _is_next_line(title: list[Line], line: Line, leading: float) -> bool:
    first, last = title[0], title[-1]
    is_under = 0 < line.y - last.y < leading * last.size
    if not is_under or line.left > last.right + 4 * last.size or line.right < first.left:
        return False
    # Only the first line can be a banner or have a label, so the lines so far are judged as one.
    return continues_title(
        Passage(" ".join(each.text for each in title), last.size), Passage(line.text, line.size)
    )


def _below_title(columns: Columns, title: list[Line]) -> Columns:
    """The page without its title or what stands above: a masthead, or another paper's end."""
    above = [line for column in columns for line in column if title and line.y < title[0].y]
    return _without(columns, title if any(FRONT_LABEL.match(line.text) for line in above) else title + above)


def _without_other_paper(columns: Columns, title: list[Line]) -> Columns:
    """The page without what stands above its title, if that is too much for a masthead."""
    above = [line for column in columns for line in column if title and line.y < title[0].y]
    return _without(columns, title + above if len(above) > 12 else title)


def _without(columns: Columns, lines: list[Line]) -> Columns:
    dropped = set(lines)
    return [kept for column in columns if (kept := [line for line in column if line not in dropped])]
