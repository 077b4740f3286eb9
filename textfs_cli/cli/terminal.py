"""Sends summaries and progress bars to standard error."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from textfs_cli.core.messages import log, show_progress_with


def _bar(items: Iterable[Any], description: str, total: int) -> Iterable[Any]:
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would stop workers from being forked
    return tqdm(items, description, total, leave=False, delay=0.5)


def connect(quiet: bool) -> None:
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.propagate = False
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    show_progress_with(_bar if sys.stderr.isatty() and not quiet else None)
