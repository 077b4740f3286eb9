"""The first check on a path that a user names."""

from pathlib import Path

from textfs_cli.core.errors import InputError


def require_existing(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist; check the path")
