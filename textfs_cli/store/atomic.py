"""Outputs that appear whole or not at all."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from textfs_cli.core.errors import InputError

STDOUT = Path("-")
_staged: ContextVar[dict[Path, Path] | None] = ContextVar("staged", default=None)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        in_file = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a part of that path is a file" if in_file else error.strerror
        # Windows denies access to a file that Excel has open.
        close = "close it if it is open, or " if isinstance(error, PermissionError) else ""
        raise InputError(f"cannot write {path}: {cause}; {close}choose another output") from error


@contextmanager
def together() -> Iterator[None]:
    """Hold back every `output` in the block until all are complete, so a failure leaves none."""
    if _staged.get() is not None:
        yield
        return
    staged: dict[Path, Path] = {}
    token = _staged.set(staged)
    try:
        yield
        for path, draft in staged.items():
            with _explained(path):
                draft.replace(path)
    finally:
        _staged.reset(token)
        for draft in staged.values():
            draft.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    """Standard output, a pipe or a device: written in place, with no file beside it."""
    return path == STDOUT or path.is_fifo() or path.is_char_device() or str(path) == "/dev/stdout"


@contextmanager
def output(path: Path) -> Iterator[BinaryIO]:
    """Open `path` for writing bytes; `-` is standard output. Missing folders are made."""
    if is_stream(path):
        # Buffered, since some writers seek, and a failure must not leave half a result in a pipe.
        buffer = io.BytesIO()
        yield buffer
        with ExitStack() as stack:
            stream = sys.stdout.buffer if path == STDOUT else stack.enter_context(path.open("ab"))
            stream.write(buffer.getbuffer())
            stream.flush()
        return
    with together(), _explained(path):
        staged = _staged.get()
        assert staged is not None
        target = path.resolve()
        if target.is_dir():
            raise InputError(f"cannot write {path}: it is a folder; name a file")
        if target in staged:
            raise InputError(f"cannot write {path} twice; give each output a name of its own")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".textfs-{os.getpid()}-{len(staged)}.tmp")
        with draft.open("wb") as file:
            staged[target] = draft
            yield file


def draft_of(path: Path) -> Path:
    """Where the bytes written for `path` wait until the `together` block ends."""
    return (_staged.get() or {})[path.resolve()]


def write_text(path: Path, text: str) -> None:
    with output(path) as file:
        file.write(text.encode())
