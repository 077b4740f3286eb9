"""The readings of slow files, kept in the user's cache folder under a digest of all that went into them.

Any entry may be missing, half written or damaged, and then its file is read again. So runs need no locks.
"""

import hashlib
import json
import os
import sys
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.limits import MIB
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.store.program import program_digest

CACHED_SUFFIXES = (".pdf", ".docx")
MAX_CACHE_BYTES = 512 * MIB
SEAL_BYTES = 32
BLOCK_BYTES = 4096  # The least room that a file takes.

# Those whose upgrade, or presence, can change a reading.
_LIBRARIES = ("pypdfium2_raw", "docx", "lxml", "selectolax", "opencc", "rapidocr", "onnxruntime", "cv2")


@dataclass(frozen=True)
class Cache:
    """With no `folder`, it keeps nothing."""

    folder: Path | None = None

    @classmethod
    def of_user(cls) -> "Cache":
        from platformdirs import user_cache_path

        with suppress(OSError, RuntimeError):  # The latter says that the user has no home.
            folder = user_cache_path("textfs", appauthor=False) / "readings"
            folder.mkdir(0o700, parents=True, exist_ok=True)
            if sys.platform == "win32":  # There it lies in the user's profile.
                return cls(folder)
            if folder.stat().st_uid == os.getuid():
                folder.chmod(0o700)
                return cls(folder)
        return cls()

    def key(self, data: bytes, *settings: object) -> str:
        if not self.folder:
            return ""
        digest = hashlib.sha256(json.dumps([_program(), *settings]).encode())
        digest.update(data)
        return digest.hexdigest()

    def reading_key(self, data: bytes, suffix: str, options: ReadOptions) -> str:
        return self.key(data, suffix, options.encoding, options.keep_spaces, options.ocr)

    def get(self, key: str) -> bytes | None:
        """What was put under `key`, still packed, or None."""
        if not self.folder:
            return None
        try:
            entry = (self.folder / key).read_bytes()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(self.folder / key)
        seal, packed = entry[:SEAL_BYTES], entry[SEAL_BYTES:]
        return packed if seal == _seal(key, packed) else None

    def put(self, key: str, value: object) -> None:
        if self.folder:
            with suppress(OSError, UnicodeError):
                packed = zlib.compress(json.dumps(value, ensure_ascii=False, default=asdict).encode(), 1)
                (self.folder / key).touch(0o600)
                (self.folder / key).write_bytes(_seal(key, packed) + packed)

    def trim(self) -> None:
        """Delete the entries that have gone unused longest, until the rest fit."""
        if not self.folder:
            return
        entries = []
        with suppress(OSError):
            for entry in os.scandir(self.folder):
                with suppress(OSError):  # Another run may be trimming too.
                    status = entry.stat()
                    entries.append((status.st_mtime, max(status.st_size, BLOCK_BYTES), entry.path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            if (total := total + size) > MAX_CACHE_BYTES:
                with suppress(OSError):
                    Path(path).unlink()


def unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))


def unpack_reading(packed: bytes) -> Document:
    """The document that was put. For a file that could not be read, raises the same error again."""
    if isinstance(reading := unpack(packed), str):
        raise InputError(reading)
    tuples = {name: tuple(value) for name, value in reading.items() if isinstance(value, list)}
    return Document(**(reading | tuples))


def _seal(key: str, packed: bytes) -> bytes:
    return hashlib.sha256(key.encode() + packed).digest()


@cache
def _program() -> list[object]:
    """When each library was installed stands for its version, which would take longer to look up."""
    origins = [spec.origin if (spec := find_spec(name)) else None for name in _LIBRARIES]
    return [program_digest(), sys.version, [origin and Path(origin).stat().st_mtime_ns for origin in origins]]
