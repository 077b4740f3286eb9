"""What a fitted output remembers: its training documents, its tokeniser and its options."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from textfs_cli.core.corpus import Segmented
from textfs_cli.core.identity import identities
from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.store.atomic import attach_sidecar, encoded, together
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.own_outputs import sidecar
from textfs_cli.store.table_identity import identify
from textfs_cli.store.versions import check_header, damaged, header


@dataclass(frozen=True)
class Provenance:
    """`documents` gives each training document's `Identity`, as text, by its id."""

    documents: Mapping[str, str]
    tokeniser: Tokeniser
    options: Mapping[str, Any]

    @classmethod
    def of(cls, corpus: Segmented, **options: Any) -> Self:
        return cls(identities(corpus.entries), corpus.tokeniser, options)

    def to_header(self, kind: str) -> dict[str, Any]:
        tokeniser = self.tokeniser.to_json()
        return header(kind, options=dict(self.options), tokeniser=tokeniser, documents=dict(self.documents))

    @classmethod
    def from_header(cls, path: Path, stored: Any, kind: str) -> Self:
        check_header(path, stored, kind)
        try:
            return cls(dict(stored["documents"]), Tokeniser.from_json(stored["tokeniser"]), stored["options"])
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(path, kind) from error


def write_sidecar(path: Path, provenance: Provenance, kind: str = "features") -> None:
    def describe(table: Path) -> bytes:
        stored = provenance.to_header(kind) | {"table": identify(table) if table.exists() else None}
        return encoded(json.dumps(stored, ensure_ascii=False, indent=0) + "\n")

    attach_sidecar(path, describe)


def read_sidecar(path: Path, kind: str = "features") -> Provenance | None:
    """What the file beside `path` remembers, or None for a plain word list."""
    if not sidecar(path).exists():
        return None
    try:
        stored = json.loads(sidecar(path).read_bytes())
    except ValueError as error:
        raise damaged(sidecar(path), kind) from error
    return Provenance.from_header(sidecar(path), stored, kind)


def write_fitted_csv(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]], provenance: Provenance
) -> None:
    """Write a table of terms that were chosen by looking at a corpus."""
    with together():
        write_sidecar(path, provenance)
        write_csv(path, columns, rows)
