"""Finished work, filed under a digest of all that went into it, so that nothing stale can be found."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from textfs_cli.core.corpus import Corpus
from textfs_cli.store.atomic import write_cached
from textfs_cli.store.program import program_digest

CACHE_FOLDER = ".textfs-cache"


def digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=bytes.hex).encode()).hexdigest()[:32]


def corpus_digest(corpus: Corpus) -> str:
    """Covers all that the catalogue says of the documents, their division into parts, and the tokeniser."""
    return digest(corpus.listing, np.diff(corpus.spans).ravel().tolist(), corpus.tokeniser.to_json())


@dataclass(frozen=True)
class Cache:
    """With no `folder`, the work is kept in memory."""

    folder: Path | None
    _held: dict[str, bytes] = field(default_factory=dict, init=False, repr=False)

    def get(self, key: str) -> Any:
        """What was put under `key`; None if nothing was, or if it is damaged."""
        try:
            data = _path(self.folder, key).read_bytes() if self.folder else self._held[key]
            return json.loads(gzip.decompress(data))
        except (KeyError, OSError, EOFError, ValueError, zlib.error):
            return None

    def put(self, key: str, value: object) -> None:
        data = gzip.compress(json.dumps(value, ensure_ascii=False).encode(), 1, mtime=0)
        if self.folder:
            write_cached(_path(self.folder, key), data)
        else:
            self._held[key] = data


def _path(folder: Path, key: str) -> Path:
    return folder / CACHE_FOLDER / f"{digest(program_digest(), key)}.json.gz"
