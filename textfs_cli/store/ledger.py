"""The hidden list of what textfs wrote into a folder, by which it knows its own files and any edit to them.

The list is in the format of `sha256sum`. It moves with its folder, and holds nothing but names and digests.
"""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

LEDGER = ".textfs.sha256"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_ledger(folder: Path) -> dict[str, str]:
    """Each file's digest as it was written, by its path from `folder`. A lost list is an empty one."""
    try:
        lines = (folder / LEDGER).read_bytes().splitlines()
    except OSError:
        return {}
    cells = (line.decode(errors="surrogateescape").partition("  ") for line in lines)
    return {name: written for written, _, name in cells if name}


def ledger_bytes(digests: Mapping[str, str]) -> bytes:
    return "".join(f"{digests[name]}  {name}\n" for name in sorted(digests)).encode(errors="surrogateescape")


def written_in(folder: Path) -> dict[str, set[str]]:
    """The digests recorded for each file of `folder`. An output folder's list covers its subfolders too."""
    found = {name: {written} for name, written in read_ledger(folder).items() if "/" not in name}
    for path, written in read_ledger(folder.parent).items():
        subfolder, _, name = path.rpartition("/")
        if subfolder == folder.name:
            found.setdefault(name, set()).add(written)
    return found


@contextmanager
def locked(folders: Iterable[Path]) -> Iterator[None]:
    """Make commands that finish together, as under `make -j`, take turns at these folders' lists.

    Windows and some network disks cannot lock a folder. An entry lost there costs a needless kept copy.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            for folder in sorted(set(folders)):
                with suppress(OSError):
                    handle = os.open(folder, os.O_RDONLY)
                    stack.callback(os.close, handle)
                    fcntl.flock(handle, fcntl.LOCK_EX)
        yield
