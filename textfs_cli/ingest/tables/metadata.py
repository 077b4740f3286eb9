"""A table of corrections: for each document, the fields that replace those found in it."""

from collections.abc import Mapping
from pathlib import Path

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.tables.columns import candidate_columns, find_columns
from textfs_cli.ingest.tables.grid import MissingHeaderError, describe_columns, naming, read_sections
from textfs_cli.ingest.tables.json_tables import json_sections
from textfs_cli.ingest.tables.records import JSON_SUFFIXES
from textfs_cli.ingest.tables.sheets import Row

_FIELDS = ("id", "label", "title", "keywords", "abstract", "year")


def read_metadata(
    path: Path, encoding: str | None = None, columns: Mapping[str, str] | None = None
) -> dict[str, dict[str, str]]:
    """Raw values by document id, then by field. A field is absent if the table says nothing of it."""

    def chosen_for(header: Row) -> dict[str, str]:
        names = {name.casefold() for name in header}
        own = {field: name for field, name in (("id", "doc"), ("label", "cluster")) if name in names}
        # The options serve the corpus too, so they may name columns that only it has.
        given = (columns or {}).items()
        return own | {field: name for field, name in given if field in _FIELDS and name.casefold() in names}

    def score(row: Row) -> int:
        fields = candidate_columns(row, chosen_for(row)).keys() & _FIELDS
        return len(fields) if "id" in fields and len(fields) > 1 else 0

    with naming(path):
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
                f"metadata needs a doc column and one of {', '.join(_FIELDS[1:])}; rename them, "
                f"or name them with --column FIELD=HEADER ({error.found})"
            ) from None
        metadata: dict[str, dict[str, str]] = {}
        for header, rows in sections:
            found = find_columns(header, chosen_for(header), _FIELDS)
            # documents.csv lists every field, so a blank in it was cleared on purpose.
            is_catalogue = "status" in map(str.casefold, header)
            for row in rows:
                cells = {field: row[index] for field, index in found.items()}
                _add(metadata, {field: cell for field, cell in cells.items() if cell or is_catalogue})
    return metadata


def _add(metadata: dict[str, dict[str, str]], values: dict[str, str]) -> None:
    doc = values.pop("id", "")
    if not doc:
        if given := next(filter(None, values.values()), None):
            raise InputError(f"the row with {given[:30]!r} names no doc; fill it in or delete the row")
        return
    known = metadata.setdefault(doc, {})
    for field, value in values.items():
        if known.setdefault(field, value) != value:
            raise InputError(f"{doc} has two rows that differ in {field}; delete one")
