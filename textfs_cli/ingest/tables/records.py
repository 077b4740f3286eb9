"""Files that hold a document a record: JSON Lines, spreadsheets and catalogue exports."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import log
from textfs_cli.ingest.boilerplate import without_boilerplate
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.dois import find_doi
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.paper.structure import parse_paper
from textfs_cli.ingest.readability import check_readable
from textfs_cli.ingest.tables.cells import clean_cell, parse_authors, parse_keywords, parse_year
from textfs_cli.ingest.tables.columns import TEXT_FIELDS, candidate_columns, check_chosen, find_columns
from textfs_cli.ingest.tables.databases import row_reader
from textfs_cli.ingest.tables.exports import BIBTEX_SUFFIXES, is_known_export, parse_export
from textfs_cli.ingest.tables.headers import (
    MissingHeaderError,
    Section,
    describe_columns,
    has_header,
    read_sections,
)
from textfs_cli.ingest.tables.json_tables import json_sections
from textfs_cli.ingest.tables.sheets import Row, is_workbook
from textfs_cli.ingest.tables.unknown_exports import is_unknown_export
from textfs_cli.text.normalise import unwrap

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
# Any other file is an export too if `exports.is_export` says so.
EXPORT_SUFFIXES = (".net", ".enw", ".ris", ".ciw", ".nbib", *BIBTEX_SUFFIXES)

_SENTENCES = re.compile(r"。|[a-z]{4}\. [A-Z][a-z]* [a-z]")
# Catalogues leave the label in, and CNKI marks an abstract taken from a paper's opening with <正>.
_ABSTRACT_LABEL = re.compile(
    r"\A\s*(?:(?:abstract|摘 ?要) ?[:：\n]|[【\[]摘 ?要[】\]][:：]?|<正>)", re.IGNORECASE
)


@dataclass(slots=True)
class RawDocument:
    """One document's fields as the file has them. `row` counts the file's records from 1."""

    id: str = ""
    label: str = ""
    year: str = ""
    title: str = ""
    abstract: str = ""
    keywords: str = ""
    text: str = ""
    authors: str = ""
    source: str = ""
    doi: str = ""
    row: int = 0


def read_records(data: bytes, suffix: str, options: ReadOptions) -> list[RawDocument]:
    """Every record, even one with no text, which `to_document` refuses so that it alone is skipped."""
    return _numbered(_read_fields(data, suffix, options))


def table_records(table: Section, chosen: Mapping[str, str]) -> list[RawDocument]:
    """The same for a table that is already in memory."""
    return _numbered(_table_fields([table], chosen))


def _numbered(records: Iterable[dict[str, str]]) -> list[RawDocument]:
    return [RawDocument(**fields, row=row) for row, fields in enumerate(records, 1)]


def is_corpus_table(data: bytes, suffix: str, options: ReadOptions) -> bool:
    """Whether the file has a title, abstract or text column."""
    score = partial(_header_score, chosen=options.columns)
    if suffix.lower() in JSON_SUFFIXES:
        return any(score(section.header) for section in json_sections(decode(data, options.encoding)))
    return bool(_export_records(data, suffix, options)) or has_header(data, suffix, options.encoding, score)


def to_document(record: RawDocument, options: ReadOptions) -> Document:
    """Normalise a record and find the structure of its text. Its own columns win over what that finds."""
    check_readable(f"{record.title}\n{record.abstract}\n{record.text}")
    title = unwrap(clean_cell(record.title), options.keep_spaces).replace("\n", " ").strip()
    abstract = _ABSTRACT_LABEL.sub("", clean_cell(record.abstract))
    abstract = without_boilerplate(unwrap(abstract, options.keep_spaces).strip())
    keywords = parse_keywords(record.keywords)
    text = clean_cell(record.text)
    if not (title or abstract or keywords or text.strip()):
        raise InputError("the record has no title, abstract, keywords or text")
    document = parse_paper(text, title=title, keep_spaces=options.keep_spaces) if text.strip() else Document()
    document.id, document.label = record.id, record.label
    document.year = parse_year(record.year) or document.year
    document.authors = parse_authors(record.authors) or document.authors
    document.source = " ".join(clean_cell(record.source).split()).strip(";；") or document.source
    document.doi = find_doi(record.doi) or document.doi
    document.title = title or document.title
    document.keywords = tuple(dict.fromkeys((*keywords, *document.keywords)))
    document.abstract = without_boilerplate(document.abstract)
    if abstract:
        if document.abstract not in abstract:
            document.body = f"{document.abstract}\n{document.body}".strip()
        document.abstract = abstract
    return document


def _header_score(row: Row, chosen: Mapping[str, str]) -> int:
    fields = candidate_columns(row, chosen)
    return 0 if fields.keys().isdisjoint(TEXT_FIELDS) else len(fields)


def _export_records(data: bytes, suffix: str, options: ReadOptions) -> list[dict[str, str]]:
    is_table = suffix.lower() in JSON_SUFFIXES + SHEET_SUFFIXES
    if is_workbook(data) or (is_table and not is_known_export(data, options.encoding)):
        return []
    return parse_export(decode(data, options.encoding), suffix.lower())


def _is_unknown_list(data: bytes, suffix: str, options: ReadOptions) -> bool:
    return suffix.lower() not in JSON_SUFFIXES + SHEET_SUFFIXES and is_unknown_export(data, options.encoding)


def _read_fields(data: bytes, suffix: str, options: ReadOptions) -> Iterable[dict[str, str]]:
    score = partial(_header_score, chosen=options.columns)
    if records := _export_records(data, suffix, options):
        return records
    if suffix.lower() in EXPORT_SUFFIXES or _is_unknown_list(data, suffix, options):
        raise InputError(
            "not an export in a known format; export it again as RefWorks, NoteExpress, EndNote, RIS, "
            "PubMed, BibTeX or CSV"
        )
    try:
        if suffix.lower() in JSON_SUFFIXES:
            sections = list(json_sections(decode(data, options.encoding)))
        else:
            sections = read_sections(data, suffix, options.encoding, score)
    except MissingHeaderError as error:
        raise _no_text_column(error.found) from None
    return _table_fields(sections, options.columns)


def _no_text_column(found: str) -> InputError:
    return InputError(f"no title, abstract or text column; name one with --column FIELD=HEADER ({found})")


def _table_fields(sections: list[Section], chosen: Mapping[str, str]) -> Iterable[dict[str, str]]:
    names = list(dict.fromkeys(name for section in sections for name in section.header))
    if not _header_score(names, chosen):
        raise _no_text_column(describe_columns(names))
    check_chosen(chosen, names)
    _warn_of_unread_text(sections[0], chosen)
    return _by_field(sections, chosen)


def _warn_of_unread_text(section: Section, chosen: Mapping[str, str]) -> None:
    """A table that gives only titles may well have its text under a name that we do not know."""
    columns = find_columns(section.header, chosen)
    if "text" in columns or "abstract" in columns:
        return
    sample = section.rows[:20]
    for index, name in enumerate(section.header):
        with_sentences = sum(bool(_SENTENCES.search(row[index])) for row in sample)
        if index not in columns.values() and 2 * with_sentences > len(sample):
            log.warning("column %r looks like text but is not read; add --column text=%s", name, name)


def _by_field(sections: Iterable[Section], chosen: Mapping[str, str]) -> Iterator[dict[str, str]]:
    for header, rows in sections:
        yield from map(row_reader(header, find_columns(header, chosen), chosen), rows)
