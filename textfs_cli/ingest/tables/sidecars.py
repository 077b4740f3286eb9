"""Whether the sidecar beside a table of terms is that table's, although the table may have been edited."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.tables.headers import read_columns
from textfs_cli.store.ledger import digest
from textfs_cli.store.own_outputs import Standing, sidecar, standing
from textfs_cli.store.provenance import Provenance, read_sidecar
from textfs_cli.store.table_identity import read_identity

# Excel saves a score as it shows it, which can be to three digits or two decimals.
_ROUNDING = 0.006


def table_provenance(path: Path, entries: Sequence[str], encoding: str | None = None) -> Provenance | None:
    """What the table at `path`, which lists `entries`, was fitted on. None for a plain word list."""
    provenance = read_sidecar(path)
    identity = read_identity(path) if provenance else None
    if not identity or digest(path) == identity.sha256:
        return provenance
    if standing(path.resolve()) is Standing.UNEDITED or _is_scored_otherwise(path, identity.scores, encoding):
        raise InputError(
            f"{sidecar(path)} belongs to another table, so {path} cannot be checked for leaks; "
            "put its own sidecar there, or delete this one to use it as a plain word list"
        )
    added = [entry for entry in entries if entry not in identity.scores]
    if not identity.scores:
        log.warning("%s has changed since textfs wrote it; terms added to it are not checked for leaks", path)
    elif added and len(added) == len(entries):
        log.warning("%s belongs to another table, so %s is a plain word list", sidecar(path), path)
        return None
    elif added:
        terms = counted(len(added), "term")
        log.warning("Not checked for leaks: %s added to %s, such as %s", terms, path, added[0])
    return provenance


def _is_scored_otherwise(path: Path, recorded: Mapping[str, str], encoding: str | None) -> bool:
    """Editing deletes, adds and reorders rows. Only another run gives most terms another score."""
    try:
        columns = read_columns(path, ["rank", "term", "score"], encoding) if recorded else None
    except InputError:  # the user kept only the terms
        columns = None
    if not columns:
        return False
    agree = []
    for term, score in zip(columns["term"], columns["score"], strict=True):
        with suppress(KeyError, ValueError):
            now, then = float(score.replace(",", ".")), float(recorded[term])
            agree.append(math.isclose(now, then, rel_tol=_ROUNDING, abs_tol=_ROUNDING))
    return 2 * sum(agree) < len(agree)
