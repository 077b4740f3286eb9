"""The one way out: outputs that appear whole and together, or not at all."""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import log
from textfs_cli.store.guard import current_guard, explained
from textfs_cli.store.landing import Changes, land, temporary_beside
from textfs_cli.store.ledger import digest
from textfs_cli.store.own_outputs import sidecar

STDOUT = Path("-")
# Makes a sidecar's bytes from the finished file that it tells of.
Describer = Callable[[Path], bytes]


@dataclass
class _Pending:
    """What waits for the end of a `together` block, by resolved path."""

    cleanup: ExitStack
    changes: Changes = field(default_factory=dict)
    describers: dict[Path, Describer] = field(default_factory=dict)
    # Where each output's sidecar belongs: beside the name that was given, which may be a link.
    sidecars: dict[Path, Path] = field(default_factory=dict)

    def draft(self, target: Path) -> Path:
        self.changes[target] = draft = temporary_beside(target, self.cleanup)
        return draft

    def finish(self) -> None:
        drafts = {path: draft for path, draft in self.changes.items() if draft}
        for path, beside in self.sidecars.items():
            if describe := self.describers.get(path):
                with explained(beside):
                    self.draft(beside).write_bytes(describe(drafts.get(path, path)))
            elif os.path.lexists(beside) and not self.changes.get(
                beside
            ):  # it tells of an earlier file of that name
                self.changes[beside] = None
        land(self.changes, {path: digest(draft) for path, draft in drafts.items()}, current_guard().folders)


_pending: ContextVar[_Pending | None] = ContextVar("pending", default=None)


@contextmanager
def together() -> Iterator[_Pending]:
    """Hold back every `output` in the block until all are complete, so a failure leaves none."""
    if pending := _pending.get():
        yield pending
        return
    with ExitStack() as cleanup:
        pending = _Pending(cleanup)
        cleanup.callback(_pending.reset, _pending.set(pending))
        with _summary_held(pending) as summary:
            yield pending
        pending.finish()
    for record in summary:
        log.handle(record)


@contextmanager
def _summary_held(pending: _Pending) -> Iterator[list[logging.LogRecord]]:
    """Collect what is reported once writing has begun, since "Wrote" is not true until the files land."""
    held: list[logging.LogRecord] = []

    def may_pass(record: logging.LogRecord) -> bool:
        if _pending.get() is pending and pending.changes and record.levelno < logging.WARNING:
            held.append(record)
            return False
        return True

    log.addFilter(may_pass)
    try:
        yield held
    finally:
        log.removeFilter(may_pass)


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
        _send(buffer.getbuffer(), path)
        return
    current_guard().add_output(path)
    with together() as pending, explained(path):
        target = _note(path, pending)
        if pending.changes.get(target):
            raise InputError(f"cannot write {path} twice; give each output a name of its own")
        with pending.draft(target).open("wb") as file:
            yield file


def _note(path: Path, pending: _Pending) -> Path:
    target = path.resolve()
    pending.sidecars[target] = sidecar(path.parent.resolve() / path.name)
    return target


def _send(data: memoryview, path: Path) -> None:
    with explained("standard output" if path == STDOUT else path), ExitStack() as stack:
        if path != STDOUT:
            stream: BinaryIO = stack.enter_context(path.open("ab", buffering=0))
        else:
            sys.stdout.flush()
            # Past the buffer, where bytes that cannot be written would fail again as Python exits.
            stream = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
        while data:  # an unbuffered stream may take only a part, or none for now
            data = data[stream.write(data) or 0 :]
        stream.flush()


def write_text(path: Path, text: str) -> None:
    with output(path) as file:
        file.write(encoded(text))


def encoded(text: str) -> bytes:
    """UTF-8, with `?` for each byte of a path that is not."""
    return text.encode(errors="replace")


def attach_sidecar(path: Path, describe: Describer) -> None:
    """Give `path` a sidecar, made once that file is complete. An output with none loses its old one."""
    if not is_stream(path):
        current_guard().add_output(sidecar(path))
        with together() as pending:
            pending.describers[_note(path, pending)] = describe


def withdraw(path: Path) -> None:
    """Delete an earlier output as the new ones land, unless it is an input. Edits are kept in a copy."""
    if path.is_file() and not current_guard().is_input(path):
        with together() as pending:
            pending.changes.setdefault(_note(path, pending), None)


def write_cached(path: Path, data: bytes) -> None:
    """For a file in a cache of textfs's own, which stays even if the command fails."""
    with explained(path), ExitStack() as cleanup:
        draft = temporary_beside(path, cleanup)
        draft.write_bytes(data)
        draft.replace(path)
