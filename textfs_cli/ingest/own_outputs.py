"""Leaving textfs's outputs out of a corpus folder, so that none is read as a paper."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from textfs_cli.core.messages import log
from textfs_cli.ingest.folders import Source
from textfs_cli.store.ledger import digest, written_in
from textfs_cli.store.own_outputs import is_own_output as is_own_output


def without_own_outputs(files: Iterable[Source]) -> Iterator[Source]:
    """Pass over the files that a ledger lists. The others are told by their content, when they are read."""
    listed = cache(lambda folder: written_in(Path(folder).resolve()))
    for file in files:
        folder, _, name = file.path.rpartition(os.sep)
        if not (written := listed(folder).get(name)):
            yield file
        elif Path(file.path).is_file() and digest(Path(file.path)) not in written:
            log.warning(
                "Passed over %s, an output of textfs that has been edited; rename it if it is a paper",
                file.id,
            )
