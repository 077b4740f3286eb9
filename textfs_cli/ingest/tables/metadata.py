"""A table of corrections: for each document, the fields that replace those found in it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.document import FIELDS
from textfs_cli.core.errors import InputError
from textfs_cli.core.identity import is_record_key
from textfs_cli.core.labels import MISSING_VALUES, label_key
from textfs_cli.core.messages import log
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.tables.columns import candidate_columns, find_columns
from textfs_cli.ingest.tables.headers import MissingHeaderError, Section, describe_columns, read_sections
from textfs_cli.ingest.tables.json_tables import json_sections
from textfs_cli.ingest.tables.records import JSON_SUFFIXES
from textfs_cli.ingest.tables.sheets import Row

_FIELDS = tuple(field for field in FIELDS if field != "text")
_STATUS_COLUMNS = ("status", "状态")
_EXCLUDED = ("excluded", "exclude", "排除", "剔除", "删除", "已排除", "已剔除", "已删除")
_OTHER_STATUSES = ("", "ok", "skipped", "included", "include", "纳入", "保留")
# Only the list of papers in review.xlsx has this column.
_REVIEW_COLUMNS = frozenset(("Extracted keywords counted", "计入统计的抽取关键词"))


class Correction(NamedTuple):
    """A row. `values` holds raw cells by field, and lacks the fields of which the table says nothing.

    `is_catalogue` marks a row of documents.csv. `earlier_label` is the label beside a cluster. A `guessed`
    label is a prediction as `classify` wrote it.
    """

    doc: str
    key: str
    values: dict[str, str]
    excluded: bool
    is_catalogue: bool
    earlier_label: str | None
    guessed: bool = False


def read_metadata(
    path: Path, encoding: str | None = None, columns: Mapping[str, str] | None = None
) -> list[Correction]:
    def chosen_for(header: Row) -> dict[str, str]:
        names = set(map(str.casefold, header))
        own = {field: name for field, name in (("id", "doc"), ("label", "cluster")) if name in names}
        # The options serve the corpus too, so they may name columns that only it has.
        given = (columns or {}).items()
        return own | {field: name for field, name in given if field in _FIELDS and name.casefold() in names}

    def score(row: Row) -> int:
        if not _REVIEW_COLUMNS.isdisjoint(row):
            raise InputError(
                "review.xlsx lists keywords as they were counted, and has no keys; "
                "make the corrections in documents.csv, and give that"
            )
        found = candidate_columns(row, chosen_for(row)).keys() & _FIELDS
        found |= set(map(str.casefold, row)) & {"key", "predicted", *_STATUS_COLUMNS}
        return len(found) if found & {"id", "key"} and found - {"id", "key"} else 0

    data = path.read_bytes()
    try:
        if path.suffix.lower() in JSON_SUFFIXES:
            sections = list(json_sections(decode(data, encoding)))
            if not any(score(section.header) for section in sections):
                raise MissingHeaderError(describe_columns(sections[0].header if sections else []))
        else:
            sections = read_sections(data, path.suffix, encoding, score)
    except MissingHeaderError as error:
        raise InputError(
            f"metadata needs a doc or key column and one of {', '.join(_FIELDS[1:])}, status; rename them, "
            f"or name them with --column FIELD=HEADER ({error.found})"
        ) from None
    rows: dict[tuple[str, str], Correction] = {}
    for section in sections:
        for row in _corrections(section, find_columns(section.header, chosen_for(section.header), _FIELDS)):
            _add(rows, row)
    return list(rows.values())


def _corrections(section: Section, columns: Mapping[str, int]) -> Iterator[Correction]:
    names = list(map(str.casefold, section.header))
    is_catalogue = "status" in names and not {"note", "author_keywords"}.isdisjoint(names)
    has_clusters = "label" in names and names[columns.get("label", 0)] == "cluster"
    status_column = next((name for name in _STATUS_COLUMNS if name in names), "status")
    unknown_statuses = set()
    for row in section.rows:
        cells = dict(zip(names, row, strict=True))
        # documents.csv lists every field, so a blank in it was cleared on purpose.
        values = {
            field: row[index]
            for field, index in columns.items()
            if is_catalogue or (row[index] and row[index] not in MISSING_VALUES)
        }
        guessed = False
        if cells.get("predicted") and not values.get("label"):
            values["label"] = cells["predicted"]
            # A prediction that no longer heads its candidates was corrected by the user.
            guessed = _first_label(cells["predicted"]) == _first_label(cells.get("candidates", ""))
        doc, key, status = (
            values.pop("id", ""),
            cells.get("key", "").lower(),
            cells.get(status_column, "").casefold(),
        )
        if status not in (*_EXCLUDED, *_OTHER_STATUSES):
            if is_catalogue:
                raise InputError(f"{doc or key} has the status {status!r}; write ok, skipped or excluded")
            unknown_statuses.add(status)  # the user's own table may mean something else by the column
        if doc and not is_record_key(key):
            key = ""  # Zotero and BibTeX have keys of their own
        earlier_label = cells["label"] if has_clusters else None
        yield Correction(doc, key, values, status in _EXCLUDED, is_catalogue, earlier_label, guessed)
    if unknown_statuses:
        log.warning(
            "Kept the records with a status such as %r; only excluded leaves one out", min(unknown_statuses)
        )


def _first_label(cell: str) -> str:
    return label_key(cell.partition(";")[0])


def _add(rows: dict[tuple[str, str], Correction], row: Correction) -> None:
    if not (row.doc or row.key):
        if given := next(filter(None, row.values.values()), None):
            raise InputError(f"the row with {given[:30]!r} names no doc; fill it in or delete the row")
        return
    known = rows.setdefault((row.doc, row.key), row)
    differing = [
        field for field, value in row.values.items() if known.values.setdefault(field, value) != value
    ]
    if differing or known.excluded != row.excluded:
        field = differing[0] if differing else "status"
        raise InputError(f"{row.doc or row.key} has two rows that differ in {field}; delete one")
