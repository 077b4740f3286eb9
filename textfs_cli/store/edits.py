"""Superseded by `landing`, which keeps every edited output."""

from pathlib import Path

from textfs_cli.store.ledger import digest as digest


def keep_if_edited(path: Path, unedited: str) -> None:
    pass
