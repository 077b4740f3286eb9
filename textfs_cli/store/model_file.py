"""The file of a trained model: its space, as in a projection's file, and its classifier."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.classifiers.linear import Linear
from textfs_cli.classifiers.methods import Model
from textfs_cli.classifiers.neighbours import Neighbours
from textfs_cli.store.arrays import Arrays, reading_arrays, write_arrays
from textfs_cli.store.projection_file import Origin, pack_space, unpack_space

_FAMILIES = {"linear": Linear, "neighbours": Neighbours}
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def _pack(name: str, value: Any) -> Arrays:
    if isinstance(value, csr_array):
        return {f"{name}_{part}": np.asarray(getattr(value, part)) for part in _SPARSE_PARTS}
    return {name: np.asarray(value)}


def _unpack(name: str, arrays: Arrays) -> Any:
    if name in arrays:
        value = arrays[name]
        return value if value.ndim else value.item()
    *cells, shape = (arrays[f"{name}_{part}"] for part in _SPARSE_PARTS)
    matrix = csr_array(tuple(cells), shape=tuple(shape))
    matrix.check_format()
    return matrix


def write_model(path: Path, model: Model, origin: Origin) -> None:
    header, arrays = pack_space(model.space, origin, "model")
    assert isinstance(model.classifier, Linear | Neighbours)
    for field in fields(model.classifier):
        arrays = {**arrays, **_pack(field.name, getattr(model.classifier, field.name))}
    family = type(model.classifier).__name__.lower()
    write_arrays(path, header | {"family": family, "labels": model.labels.tolist()}, arrays)


def read_model(path: Path) -> tuple[Model, Origin]:
    with reading_arrays(path, "model") as (header, arrays):
        space, origin = unpack_space(path, header, arrays)
        family = _FAMILIES[header["family"]]
        classifier = family(*(_unpack(field.name, arrays) for field in fields(family)))
        return Model(space, classifier, np.array(header["labels"], np.str_)), origin
