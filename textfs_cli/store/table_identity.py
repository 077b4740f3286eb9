"""What a sidecar records of its own table, so that it is not taken for another's."""

import codecs
import csv
import json
from pathlib import Path
from typing import Any, NamedTuple

from textfs_cli.store.csv_files import unguard
from textfs_cli.store.ledger import digest
from textfs_cli.store.own_outputs import sidecar
from textfs_cli.store.versions import damaged

_RANKING = codecs.BOM_UTF8 + b"rank,term,score"


class TableIdentity(NamedTuple):
    """A ranking's `scores`, by term, outlast saving in Excel. Other tables can be too long to record."""

    sha256: str
    scores: dict[str, str]


def identify(table: Path) -> dict[str, Any]:
    """The sidecar's `table` key."""
    with table.open("rb") as file:
        is_ranking = file.read(len(_RANKING)) == _RANKING
    scores = {}
    if is_ranking:
        with table.open(encoding="utf-8-sig", newline="") as text:
            scores = {unguard(row["term"]): row["score"] for row in csv.DictReader(text)}
    return TableIdentity(digest(table), scores)._asdict()


def read_identity(table: Path) -> TableIdentity | None:
    """None for a sidecar from 0.1.0."""
    stored = json.loads(sidecar(table).read_bytes()).get("table")
    try:
        return None if stored is None else TableIdentity(stored["sha256"], dict(stored["scores"]))
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(sidecar(table), "features") from error
