"""Leaving textfs's outputs out of a corpus folder, so that none is read as a paper."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from textfs_cli.core.messages import log
from textfs_cli.ingest.folders import Source
from textfs_cli.store.ledger import digest, written_in
from textfs_cli.store.own_outputs import SIDECAR_SUFFIX, is_own_output


def without_own_outputs(files: Iterable[Source]) -> Iterator[Source]:
    """Pass over the files that a ledger or a sidecar vouches for. Others are told by content, when read."""
    outputs_in = cache(_outputs_in)
    for file in files:
        folder, _, name = file.path.rpartition(os.sep)
        written = outputs_in(folder).get(name)
        if written is None:
            yield file
        elif written and _may_be_the_users(Path(file.path), written):
            log.warning("Passed over %s, an edited output of textfs; rename it if it is a paper", file.id)


def _outputs_in(folder: str) -> dict[str, set[str]]:
    """Each output's recorded digests. One from 0.1.0 has only its sidecar, and no digest."""
    sidecars = Path(folder).glob(f"*{SIDECAR_SUFFIX}")
    described: dict[str, set[str]] = {path.name.removesuffix(SIDECAR_SUFFIX): set() for path in sidecars}
    return described | written_in(Path(os.path.realpath(folder)))


def _may_be_the_users(path: Path, written: set[str]) -> bool:
    try:
        return path.is_file() and digest(path) not in written and not is_own_output(path.read_bytes())
    except OSError:
        return True
