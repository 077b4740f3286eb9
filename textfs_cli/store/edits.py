"""Keeping a table that the user has edited from being lost when textfs writes it again."""

import hashlib
from itertools import count
from pathlib import Path

from textfs_cli.core.messages import log
from textfs_cli.store.atomic import output


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def keep_if_edited(path: Path, unedited: str) -> None:
    """Copy the file to a new name beside it, unless it still has the digest `unedited`."""
    if not path.is_file() or (found := digest(path)) == unedited:
        return
    names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
    kept = next(name for name in names if not name.exists() or digest(name) == found)
    with output(kept) as file:
        file.write(path.read_bytes())
    log.warning("%s has been edited, so your version is kept as %s, which --metadata takes", path, kept)
