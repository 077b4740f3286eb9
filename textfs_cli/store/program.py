"""What tells this copy of textfs from any other, for the caches."""

import hashlib
from functools import cache
from pathlib import Path

import textfs_cli


@cache
def program_digest() -> str:
    """The source itself, since a researcher may edit a method without changing the version."""
    package = Path(textfs_cli.__file__).parent
    files = sorted([*package.rglob("*.py"), *package.rglob("*.txt")])
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()
