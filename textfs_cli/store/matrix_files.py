"""Weighted documents in the formats that other programs learn from."""

from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.store.atomic import encoded
from textfs_cli.store.versions import MADE_BY

# Weka's own name for the class of a text, which no word is likely to take.
_CLASS_ATTRIBUTE = "@@class@@"
_ARFF_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "\\'\"%"} | {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
)


class Matrix(NamedTuple):
    """`vectors` is (documents, columns). A document's class counts from 1 in `labels`, or is 0 for none."""

    name: str
    vectors: csr_array
    columns: Sequence[str]
    classes: Sequence[int]
    labels: Sequence[str]


def _rows(matrix: Matrix, cell_format: str, first_column: int) -> Iterator[tuple[int, list[str]]]:
    """Each document's class and cells. Nine digits give back the same single-precision number."""
    vectors, cell = matrix.vectors, cell_format.format
    for number, start, stop in zip(matrix.classes, vectors.indptr[:-1], vectors.indptr[1:], strict=True):
        columns, values = vectors.indices[start:stop] + first_column, vectors.data[start:stop]
        yield number, list(map(cell, columns.tolist(), values.tolist()))


def write_libsvm(file: BinaryIO, matrix: Matrix) -> None:
    # Readers take the width from the greatest column, so each file names the last, if only with a zero.
    width = len(matrix.columns)
    padding = [] if width - 1 in matrix.vectors.indices else [f"{width}:0"]
    for number, cells in _rows(matrix, "{}:{:.9g}", first_column=1):
        file.write(" ".join([str(number), *cells, *padding]).encode() + b"\n")
        padding = []


def _quoted(text: str) -> str:
    r"""
    >>> print(_quoted("it's 5%"))
    'it\'s 5\%'
    """
    return f"'{text.translate(_ARFF_ESCAPES)}'"


def _distinct(names: Sequence[str]) -> list[str]:
    """ARFF allows no two attributes of one name, yet two terms may be written alike."""
    taken = dict.fromkeys([_CLASS_ATTRIBUTE])
    for name in names:
        while name in taken:
            name += "_"
        taken[name] = None
    return list(taken)[1:]


def write_arff(file: BinaryIO, matrix: Matrix) -> None:
    labels = list(map(_quoted, matrix.labels))
    header = [
        f"% {MADE_BY}",
        f"@relation {matrix.name}",
        *(f"@attribute {_quoted(name)} numeric" for name in _distinct(matrix.columns)),
        f"@attribute {_CLASS_ATTRIBUTE} {{{','.join(labels)}}}",
        "@data\n",
    ]
    file.write(encoded("\n".join(header)))
    # The class is always written, since a sparse row that omits it is of the first class.
    class_cells = [f"{len(matrix.columns)} {label}" for label in ["?", *labels]]
    for number, cells in _rows(matrix, "{} {:.9g}", first_column=0):
        file.write(encoded("{" + ",".join([*cells, class_cells[number]]) + "}\n"))


def write_npz(file: BinaryIO, matrix: Matrix) -> None:
    """What `scipy.sparse.save_npz` writes, and the classes beside it."""
    vectors, classes = matrix.vectors, np.array(matrix.classes, np.int64)
    np.savez(
        file,
        allow_pickle=False,
        format=b"csr",
        _is_array=True,
        shape=vectors.shape,
        data=vectors.data,
        # scikit-learn's linear models refuse 64-bit indices.
        indices=vectors.indices.astype(np.int32),
        indptr=vectors.indptr.astype(np.int32),
        y=classes,
        labels=np.array(["", *matrix.labels])[classes],
    )


FORMATS: dict[str, Callable[[BinaryIO, Matrix], None]] = {
    "libsvm": write_libsvm,
    "arff": write_arff,
    "npz": write_npz,
}
