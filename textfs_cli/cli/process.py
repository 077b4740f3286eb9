"""What the shell and the system do to the process: its streams, wildcards and signals."""

import glob
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from textfs_cli.core import STOP_SIGNALS


def prepare_streams() -> None:
    # Python has None for a stream that was closed. Messages may then go nowhere, but writing data must fail.
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    # Windows would otherwise write a pipe or a redirection in the locale's code page.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def expand_wildcards(arguments: Iterable[str]) -> list[str]:
    """Expand `~`, `*` and `?`, which Windows shells leave to the program.

    click would also take brackets for a pattern, and so read 论文1 in place of 论文[1].
    """
    expanded: list[str] = []
    for argument in arguments:
        name = argument if os.path.lexists(argument) else os.path.expanduser(argument)  # noqa: PTH111
        is_pattern = "*" in name or "?" in name
        matches = glob.glob(name.replace("[", "[[]"), recursive=True) if is_pattern else []  # noqa: PTH207
        expanded += sorted(matches) or [name]
    return expanded


class _Stopped(BaseException):
    """Unlike SystemExit, no handler around a user's function takes this for that function's failure."""


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """On SIGTERM, unwind as on Ctrl-C, so that drafts and workers go. Then die of that signal."""
    received: list[int] = []

    def stop(number: int, frame: object) -> None:
        if not received:  # a second one must not cut the cleaning short
            received.append(number)
            raise _Stopped

    try:
        with ExitStack() as handlers:
            is_main = threading.current_thread() is threading.main_thread()
            for number in STOP_SIGNALS:
                if is_main and signal.getsignal(number) == signal.SIG_DFL:  # not under nohup
                    handlers.callback(signal.signal, number, signal.signal(number, stop))
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
