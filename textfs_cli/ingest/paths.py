"""The first check on a path that a user names."""

from pathlib import Path

from textfs_cli.core.errors import InputError
from textfs_cli.store.guard import protect


def require_existing(path: Path) -> None:
    """From here on, no output may replace it."""
    if not protect(path).exists():
        raise InputError(f"{path} does not exist; check the path")
