"""Papers that share pages. Chinese journals fill the end of a page with the rest of another paper."""

import re

from textfs_cli.ingest.pdf.columns import split_columns
from textfs_cli.ingest.pdf.lines import Line, read_lines
from textfs_cli.ingest.pdf.runs import Run

# （下转第57页） and （上接第45页）
CONTINUED_ON = re.compile(r"\s*[(（\[]\s*下\s*转[第封\s\d]+[^)）]{0,40}[)）\]]")
CONTINUED_FROM = re.compile(r"[(（\[]\s*上\s*接[第封\s\d]+[^)）]{0,40}[)）\]]\s*")

Columns = list[list[Line]]


def read_columns(runs: list[Run]) -> Columns:
    """A page's columns. Where a continuation starts under a white band, it has columns of its own."""
    columns = [lines for column in split_columns(runs) if (lines := read_lines(column))]
    for line in (line for column in columns for line in column if CONTINUED_FROM.match(line.text)):
        cut = line.y - 0.7 * line.size
        above = [run for run in runs if run.y < cut]
        if above and max(run.y for run in above) < line.y - 1.8 * line.size:
            return read_columns(above) + read_columns([run for run in runs if run.y >= cut])
    return columns


def own_columns(pages: list[Columns]) -> list[Columns]:
    """Follow this paper's jump to a later page, and leave out what continues from other papers."""
    kept_pages = []
    jumped = False
    for page in pages:
        kept: Columns = []
        resumes = any(CONTINUED_FROM.match(line.text) for column in page for line in column)
        is_own = not (jumped and resumes)
        for column in page:
            kept.append([])
            for line in column:
                text = line.text
                if start := CONTINUED_FROM.match(text):
                    is_own, jumped, text = jumped, False, text[start.end() :]
                end = CONTINUED_ON.search(text) if is_own and "转" in text else None
                if is_own and (text := text[: end.start()] if end else text):
                    kept[-1].append(line if text is line.text else line._replace(text=text))
                if end:
                    is_own, jumped = False, True
        kept_pages.append([column for column in kept if column])
    return kept_pages
