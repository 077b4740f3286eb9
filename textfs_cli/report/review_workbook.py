"""review.xlsx: the tables of a literature review, a sheet each."""

import io
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from textfs_cli.core.corpus import Entry
from textfs_cli.keywords.coword import MAPPED_TERMS
from textfs_cli.keywords.literature import Literature
from textfs_cli.keywords.review import Review
from textfs_cli.report.language import tr
from textfs_cli.report.review_notes import how_bursts_are_found, undated_papers, whose_keywords
from textfs_cli.report.text import one_line
from textfs_cli.store.atomic import output
from textfs_cli.store.versions import MADE_BY

_TERMS_BY_YEAR = 200
# Excel's limit, less the header.
_MOST_ROWS = 1_048_575
# A workbook must have a date, and today's would change its bytes.
_NO_DATE = datetime(1980, 1, 1)

Cell = str | int | float


class _Column(NamedTuple):
    name: str | int
    width: float = 11
    number_format: str = "General"


class _Sheet(NamedTuple):
    name: str
    columns: list[_Column]
    rows: Sequence[Sequence[Cell]]


def write_review_workbook(
    path: Path, entries: Sequence[Entry], review: Review, class_names: Mapping[str, str]
) -> None:
    literature = review.literature
    sheets = [
        _papers(entries, literature, class_names),
        _keywords(review),
        _by_year(literature),
        _bursts(review),
        _co_words(literature),
    ]
    notes = _Sheet(
        tr("Notes"), [_Column(tr("Notes"), 130)], [[note] for note in _notes(review, sheets) if note]
    )
    with output(path) as file:
        file.write(_workbook([*sheets, notes]))


def _papers(entries: Sequence[Entry], literature: Literature, class_names: Mapping[str, str]) -> _Sheet:
    columns = [
        *(_Column(tr("Title"), 56), _Column(tr("Authors"), 24), _Column(tr("Source"), 24)),
        *(_Column(tr("Year"), 8), _Column(tr("Class")), _Column(tr("Author keywords"), 44)),
        *(_Column(tr("Extracted keywords counted"), 44), _Column("DOI", 24), _Column(tr("Document"), 18)),
    ]
    rows: list[Sequence[Cell]] = []
    for paper in literature.papers:
        entry, terms = entries[paper.row], [literature.terms[term] for term in paper.terms]
        year = int(paper.year) if paper.year.isdecimal() else paper.year
        keywords = "; ".join(terms[: paper.by_authors]), "; ".join(terms[paper.by_authors :])
        cited = entry.title, "; ".join(entry.authors), entry.source, year
        rows.append((*cited, class_names[entry.label] or entry.written_label, *keywords, entry.doi, entry.id))
    return _Sheet(tr("List of papers"), columns, rows)


def _keywords(review: Review) -> _Sheet:
    literature = review.literature
    by_authors = Counter(term for paper in literature.papers for term in paper.terms[: paper.by_authors])
    communities = {node.term: node.community for node in review.map.nodes}
    columns = [
        *(_Column(tr("Keyword"), 32), _Column(tr("Papers")), _Column(tr("Share"), 11, "0.0%")),
        *(_Column(tr("As an author keyword"), 22), _Column(tr("Community"), 13)),
    ]
    rows: list[Sequence[Cell]] = [
        (term, total, round(total / len(literature.papers), 6), by_authors[number], communities.get(term, ""))
        for number, (term, total) in enumerate(zip(literature.terms, literature.totals, strict=True))
    ]
    return _Sheet(tr("Keywords"), columns, rows)


def _by_year(literature: Literature) -> _Sheet:
    """Every year from the first to the last has a column, so that a chart made from them has a true axis."""
    papers = literature.papers_by_year
    years = range(min(papers, default=1), max(papers, default=0) + 1)
    leading = zip(literature.terms, literature.by_year[:_TERMS_BY_YEAR].toarray().tolist(), strict=False)
    rows: list[Sequence[Cell]] = []
    for name, counts in [(tr("All papers"), list(papers.values())), *leading] if papers else []:
        by_year = dict(zip(papers, counts, strict=True))
        rows.append([name, *(by_year.get(year, 0) for year in years)])
    columns = [_Column(tr("Keyword"), 32), *(_Column(year, 7) for year in years)]
    return _Sheet(tr("Keywords by year"), columns, rows)


def _bursts(review: Review) -> _Sheet:
    columns = [
        *(_Column(tr("Keyword"), 32), _Column(tr("Strength"), 11, "0.00"), _Column(tr("Begin"))),
        *(_Column(tr("End")), _Column(tr("Papers in the burst"), 20), _Column(tr("First used"), 14)),
    ]
    return _Sheet(tr("Bursts"), columns, review.bursts)


def _co_words(literature: Literature) -> _Sheet:
    terms, matrix = literature.terms[:MAPPED_TERMS], literature.co_words(MAPPED_TERMS).tolist()
    rows = [[term, *counts] for term, counts in zip(terms, matrix, strict=True)]
    return _Sheet(tr("Co-word matrix"), [_Column(tr("Keyword"), 32), *map(_Column, terms)], rows)


def _notes(review: Review, sheets: Sequence[_Sheet]) -> Iterator[str]:
    yield whose_keywords(review.literature)
    yield tr("Each number counts papers, and duplicates count once.")
    yield undated_papers(review.literature)
    if len(review.literature.terms) > _TERMS_BY_YEAR:
        yield tr("The {n} commonest keywords are given by year; trends.csv has them all.", n=_TERMS_BY_YEAR)
    yield how_bursts_are_found()
    yield tr(
        "The co-word matrix counts the papers that have both keywords. Its diagonal has each one's total."
    )
    for sheet in sheets:
        if len(sheet.rows) > _MOST_ROWS:
            yield tr("The sheet {name} ends at Excel's last row; the CSV files are whole.", name=sheet.name)
    yield MADE_BY


def _workbook(sheets: Sequence[_Sheet]) -> bytes:
    from xlsxwriter import Workbook

    saved = io.BytesIO()
    with Workbook(saved, {"in_memory": True}) as book:
        book.set_properties({"created": _NO_DATE, "comments": MADE_BY})
        heading = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "vcenter"})
        for name, columns, rows in sheets:
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            sheet.set_row(0, None, heading)
            for place, column in enumerate(columns):
                sheet.set_column(
                    place, place, column.width, book.add_format({"num_format": column.number_format})
                )
            for number, row in enumerate([[column.name for column in columns], *rows[:_MOST_ROWS]]):
                for place, cell in enumerate(row):
                    # `write` would make formulas and links of users' text.
                    if not isinstance(cell, str):
                        sheet.write_number(number, place, cell)
                    elif cell:
                        sheet.write_string(number, place, one_line(cell))
    with ZipFile(saved, "a") as archive:
        archive.comment = MADE_BY.encode()
    return saved.getvalue()
