"""npz files with a JSON header: the same bytes for the same content, and never a pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.errors import InputError
from textfs_cli.store.atomic import encoded, output
from textfs_cli.store.versions import check_header, damaged

Arrays = Mapping[str, NDArray[Any]]


def write_arrays(path: Path, header: Mapping[str, Any], arrays: Arrays) -> None:
    text = np.frombuffer(encoded(json.dumps(header, ensure_ascii=False)), np.uint8)
    with output(path) as file:
        np.savez(file, allow_pickle=False, header=text, **arrays)


@contextmanager
def reading_arrays(path: Path, kind: str) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """The header and the arrays. Whatever the block finds missing or misshapen means a damaged file."""
    with path.open("rb") as file:
        try:
            arrays = np.lib.npyio.NpzFile(file, allow_pickle=False)
            yield check_header(path, json.loads(arrays["header"].tobytes()), kind), arrays
        except InputError:
            raise
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            raise damaged(path, kind) from error
