"""The files of a corpus folder, without the clutter that systems and editors leave in it."""

import os
import stat
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from textfs_cli.ingest.decoding import decode_unchecked
from textfs_cli.ingest.readability import likelier_encoding
from textfs_cli.store.own_outputs import SIDECAR_SUFFIX

_CLUTTER_STARTS = (".", "~$", "~wrl")
# Editors' backups and unfinished downloads.
_CLUTTER_ENDS = ("~", ".bak", ".swp", ".tmp", ".crdownload")
_CLUTTER = {
    *("@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot"),  # of network drives
    "lost+found",
    "icon\r",
    "ehthumbs.db",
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
    """A file to read. `path` is absolute, since a worker may run in another folder.

    `problem` says why it cannot be read, for a subfolder or a link that leads to no file.
    """

    id: str
    label: str
    path: str
    suffix: str
    size: int
    problem: str = ""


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
    if lower.endswith(_CLUTTER_ENDS) or name[0] == name[-1] == "#":  # #a.txt# is Emacs's unsaved a.txt
        return True
    if lower.endswith(("_files", ".files")):  # the scripts and pictures of a saved page
        return not siblings.isdisjoint((name[:-6] + ".html", name[:-6] + ".htm"))
    return name.endswith(SIDECAR_SUFFIX)


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[Source]:
    above |= {os.path.realpath(folder)}
    with os.scandir(folder) as scan:
        children = list(scan)
    names = {child.name for child in children}
    label = prefix.partition("/")[0]
    for child in children:
        if _is_clutter(child.name, names):
            continue
        name = _readable(child.name)
        try:
            if child.is_file():
                suffix = name[name.rfind(".") :].lower() if "." in name else ""
                yield Source(prefix + name, label, child.path, suffix, child.stat().st_size)
            elif child.is_dir() and os.path.realpath(child.path) not in above:
                yield from _walk(child.path, f"{prefix}{name}/", above)
            else:
                yield Source(prefix + name, label, child.path, "", 0, _why_no_file(child))
        except OSError as error:
            fix = "mend or remove the link" if child.is_symlink() else "check that it may be read"
            yield Source(prefix + name, label, child.path, "", 0, f"{error.strerror}; {fix}")


def _why_no_file(entry: os.DirEntry[str]) -> str:
    if stat.S_ISDIR(entry.stat().st_mode):  # a broken link raises here
        return "a link back to a folder that holds it; remove the link"
    return "a pipe, socket or device, not a file; remove it"
