"""The bytes that `write_csv` would give, for millions of rows that draw on few distinct values.

Each value is spelled once and padded to a common width. Rows are then array look-ups, less the padding.
"""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.store.atomic import is_stream, output
from textfs_cli.store.csv_files import spelled_cell

JOINER = ";"

_PAD = b"\xff"  # in no UTF-8 text
_BLOCK_BYTES = 2**19

Bytes = NDArray[np.uint8]


def _line(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()


def _in_a_row(cell: object) -> str:
    return _line([cell, ""])[:-2]  # alone on a line, an empty cell would be quoted


def _padded(texts: Iterable[str]) -> Bytes:
    """A row of bytes for each text, and a joiner in the last column."""
    encoded = [text.encode() for text in texts]
    width, end = max(map(len, encoded), default=0), JOINER.encode()
    table = b"".join([text.ljust(width, _PAD) + end for text in encoded])
    return np.frombuffer(table, np.uint8).reshape(-1, width + 1)


class Cells:
    """The distinct values of one column, or of several that go together."""

    def __init__(self, *columns: Iterable[str | int | float]) -> None:
        def spelled(value: object) -> str:
            return _in_a_row(spelled_cell(value)) if isinstance(value, str) else str(spelled_cell(value))

        self.table = _padded(map(",".join, zip(*(map(spelled, column) for column in columns), strict=True)))

    def render(self, codes: NDArray[Any]) -> Bytes:
        return self.table.take(codes, axis=0)


class Lists:
    """The words of a column whose cells list several. No word may be empty."""

    def __init__(self, words: Sequence[str]) -> None:
        # Only a cell's first word can start a formula, so each word is spelled plain and guarded.
        spelled = [*words, *map(str, map(spelled_cell, words))]
        if _in_a_row(joined := "".join(words)) == joined:
            self._quoted = np.zeros(len(spelled), bool)
        else:
            spelled = list(map(_in_a_row, spelled))
            self._quoted = np.array([word.startswith('"') for word in spelled])
            spelled = [word[1:-1] if word.startswith('"') else word for word in spelled]
        self.table = _padded(spelled)

    def render(self, codes: NDArray[Any]) -> Bytes:
        """`codes` has a row of words for each cell."""
        codes = codes.astype(np.intp)
        codes[:, 0] += len(self.table) // 2
        cells = self.table.take(codes, axis=0).reshape(len(codes), -1)
        if not self._quoted.any():
            return cells
        marks = np.where(self._quoted[codes].any(axis=1), ord('"'), ord(_PAD)).astype(np.uint8)
        return np.column_stack([marks, cells[:, :-1], marks, cells[:, -1]])


class Coded(NamedTuple):
    """Row i holds what `codes[i]` picks from `values`."""

    values: Cells | Lists
    codes: NDArray[Any]


def write_coded_csv(path: Path, header: Sequence[str], blocks: Iterable[Sequence[Coded]]) -> None:
    """Write blocks of rows, each given as its columns from left to right."""
    with output(path) as file:
        file.write(_line(map(spelled_cell, header)).encode("utf-8" if is_stream(path) else "utf-8-sig"))
        for block in blocks:
            width = sum(values.table.shape[1] * codes[:1].size for values, codes in block)
            step = _BLOCK_BYTES // (width + 1) + 1
            for start in range(0, len(block[0].codes), step):
                parts = [values.render(codes[start : start + step]) for values, codes in block]
                for part in parts:
                    part[:, -1] = ord("\n" if part is parts[-1] else ",")
                file.write(np.concatenate(parts, axis=1).tobytes().translate(None, _PAD))
