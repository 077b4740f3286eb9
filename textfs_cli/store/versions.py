"""The header that every stored file carries: what it is, its format version and what made it."""

from pathlib import Path
from typing import Any

from textfs_cli import __version__
from textfs_cli.core.errors import InputError

FORMAT_VERSIONS = {"corpus": 2, "features": 2, "tokens": 2, "projection": 2, "model": 2}

# Pages and tables hold these words near their start or end, so that they are never read as documents.
SIGNATURE = "made by textfs"
MADE_BY = f"{SIGNATURE} {__version__}"


def header(kind: str, **content: Any) -> dict[str, Any]:
    return {"kind": kind, "format": FORMAT_VERSIONS[kind], "textfs": __version__, **content}


def check_header(path: Path, stored: Any, kind: str) -> dict[str, Any]:
    if not isinstance(stored, dict) or not isinstance(stored.get("format"), int):
        raise damaged(path, kind)
    if stored.get("kind") != kind:
        raise InputError(f"{path} is a {stored.get('kind')} file, not a {kind} file; check the arguments")
    if stored["format"] > FORMAT_VERSIONS[kind]:
        raise InputError(f"{path} has the newer {kind} format {stored['format']}; upgrade textfs to read it")
    return stored


def damaged(path: Path, kind: str) -> InputError:
    return InputError(f"{path} is truncated, damaged or not a textfs {kind} file; make it again")
