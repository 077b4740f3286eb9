"""Wall time and peak memory of a whole process tree."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.2


class Measure(NamedTuple):
    """A run that was stopped at its time limit is not `finished`, and its seconds are a lower bound."""

    seconds: float
    mebibytes: float
    finished: bool
    printed: bytes = b""


def _tree_bytes(root: psutil.Process) -> int:
    """Proportional set sizes where the system has them, so that pages shared by a fork count once."""
    total = 0
    with suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total


def measure(command: Sequence[str], folder: Path, most_seconds: float) -> Measure:
    with tempfile.TemporaryFile() as errors, tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        root, samples, ended = psutil.Process(process.pid), [0], threading.Event()

        def watch() -> None:
            while not ended.wait(_SAMPLE_SECONDS):
                samples.append(_tree_bytes(root))
                if time.perf_counter() - start > most_seconds:
                    with suppress(psutil.Error):
                        for member in [*root.children(recursive=True), root]:
                            member.kill()

        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode and seconds < most_seconds:
            errors.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read().decode(errors='replace')}")
        output.seek(0)
        printed = output.read()
    # The largest process's exact peak covers what sampling misses.
    largest = usage.ru_maxrss * (1 if psutil.MACOS else 1024)
    return Measure(seconds, max(largest, *samples) / 2**20, not process.returncode, printed)
