"""Finished work, filed under a digest of all that went into it, so that nothing stale can be found."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass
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
    folder: Path

    def _path(self, key: str) -> Path:
        return self.folder / CACHE_FOLDER / f"{digest(program_digest(), key)}.json.gz"

    def get(self, key: str) -> Any:
        """What was put under `key`; None if nothing was, or if it is damaged."""
        try:
            return json.loads(gzip.decompress(self._path(key).read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):
            return None

    def put(self, key: str, value: object) -> None:
        write_cached(
            self._path(key), gzip.compress(json.dumps(value, ensure_ascii=False).encode(), 1, mtime=0)
        )
