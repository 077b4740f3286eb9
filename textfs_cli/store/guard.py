"""What the running command reads, and so must not write."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import product, starmap
from pathlib import Path

from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.store.own_outputs import Standing, sidecar, standing

_IN_A_FILE = "a part of that path is a file"
_CAUSES: dict[int | None, str] = {
    errno.EEXIST: _IN_A_FILE,
    errno.ENOTDIR: _IN_A_FILE,
    errno.EBADF: "it is closed",
}


@contextmanager
def explained(path: Path | str) -> Iterator[None]:
    """Turn a failure to write `path` into one line."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = _CAUSES.get(error.errno, error.strerror)
        # Windows denies access to a file that Excel has open.
        close = "close it if it is open, or " if isinstance(error, PermissionError) else ""
        raise InputError(f"cannot write {path}: {cause}; {close}choose another output") from error


@dataclass
class Guard:
    """Each input is checked against each output, whichever of the two becomes known first."""

    inputs: set[Path] = field(default_factory=set)
    outputs: set[Path] = field(default_factory=set)
    # The folders that the command was told to fill, resolved.
    folders: list[Path] = field(default_factory=list)

    def add_input(self, path: Path) -> None:
        if path not in self.inputs:
            self.inputs.add(path)
            for target in sorted(self.outputs):
                _refuse_replacing(path, target)

    def add_output(self, path: Path) -> None:
        self.outputs.add(path)
        with explained(path):
            for source in sorted(self.inputs):
                _refuse_replacing(source, path)
            _require_writable(path)

    def is_input(self, path: Path) -> bool:
        return any(same_file(source, path) for source in self.inputs)


_running: ContextVar[Guard | None] = ContextVar("guard", default=None)


def current_guard() -> Guard:
    return _running.get() or Guard()


@contextmanager
def guarding() -> Iterator[Guard]:
    token = _running.set(guard := current_guard())  # a step that calls another shares its guard
    try:
        yield guard
    finally:
        _running.reset(token)


def protect(path: Path) -> Path:
    """Note an input that is not among the command's arguments, such as a file that a config names."""
    current_guard().add_input(path)
    return path


def same_file(first: Path, second: Path) -> bool:
    """Unlike a comparison of names, this sees through links and a disk that ignores case."""
    with suppress(OSError, ValueError):
        return first.samefile(second)
    return False


def _refuse_replacing(source: Path, target: Path) -> None:
    # A table's sidecar is read with it, and replaced with it.
    read, written = ([path, sidecar(path)] if path.is_file() else [path] for path in (source, target))
    if any(starmap(same_file, product(read, written))):
        raise OptionError(
            f"{target} is an input, and would be overwritten; rename it, or choose another output"
        )
    is_inside = target.is_file() and any(same_file(source, above) for above in target.resolve().parents)
    if is_inside and target.stat().st_size and standing(target.resolve()) is Standing.FOREIGN:
        raise OptionError(
            f"{target} is an input, in {source}, and would be overwritten; choose another output"
        )


def _require_writable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder; name a file")
    nearest = next(filter(Path.exists, Path(os.path.realpath(path)).parents), path)
    if nearest.is_file():
        raise OSError(errno.ENOTDIR, _IN_A_FILE)
    if not os.access(nearest, os.W_OK):
        raise OSError(errno.EROFS, "its folder is read-only or missing")
    with suppress(FileNotFoundError):
        path.stat()  # fails for a link to itself
        if sys.platform == "win32":
            path.open("r+b").close()  # fails while Excel has the file open
