"""The files of a corpus folder, without the clutter that systems and editors leave in it."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from textfs_cli.ingest.decoding import decode_unchecked
from textfs_cli.ingest.readability import likelier_encoding
from textfs_cli.store.provenance import SIDECAR_SUFFIX

_CLUTTER_STARTS = (".", "~$", "~wrl")
_CLUTTER = {
    "__macosx",
    "__pycache__",
    "$recycle.bin",
    "system volume information",
    "thumbs.db",
    "desktop.ini",
}
_ABOUT_THE_FOLDER = {
    name + suffix for name in ("readme", "license", "licence", "makefile") for suffix in ("", ".txt", ".md")
}


class Source(NamedTuple):
    """A file to read. `path` is absolute, since a worker may run in another folder."""

    id: str
    label: str
    path: str
    suffix: str
    size: int


def source(path: Path) -> Source:
    return Source(_readable(path.name), "", str(path.absolute()), path.suffix.lower(), path.stat().st_size)


def walk(folder: Path) -> list[Source]:
    """Every file below `folder`, by id. Its first-level subfolder is a file's label."""
    return sorted(_walk(str(folder.absolute()), "", frozenset()))


def _readable(name: str) -> str:
    """One name everywhere: macOS decomposes accents, and a Windows zip unpacks to GBK bytes on Linux."""
    if name.isascii():
        return name
    data = os.fsencode(name)
    try:
        name.encode()
    except UnicodeEncodeError:
        name = decode_unchecked(data, "gbk")
    if encoding := likelier_encoding(name, data):  # no option can name the encoding of names
        name = decode_unchecked(data, encoding)
    return unicodedata.normalize("NFC", name)


def _is_clutter(name: str, siblings: set[str]) -> bool:
    lower = name.lower()
    if lower.startswith(_CLUTTER_STARTS) or lower in _CLUTTER or lower in _ABOUT_THE_FOLDER:
        return True
    if lower.endswith(("_files", ".files")):  # the scripts and pictures of a saved page
        return not siblings.isdisjoint((name[:-6] + ".html", name[:-6] + ".htm"))
    return name.endswith(SIDECAR_SUFFIX) or name + SIDECAR_SUFFIX in siblings


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[Source]:
    real = os.path.realpath(folder)
    if real in above:  # a link back up the tree
        return
    with os.scandir(folder) as scan:
        children = list(scan)
    names = {child.name for child in children}
    label = prefix.partition("/")[0]
    for child in children:
        if _is_clutter(child.name, names):
            continue
        name = _readable(child.name)
        if child.is_dir():
            yield from _walk(child.path, f"{prefix}{name}/", above | {real})
        elif child.is_file() or child.is_symlink():  # a broken link is reported when it is read
            suffix = name[name.rfind(".") :].lower() if "." in name else ""
            yield Source(
                prefix + name, label, child.path, suffix, child.stat().st_size if child.is_file() else 0
            )
