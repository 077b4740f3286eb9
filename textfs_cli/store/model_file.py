"""The file of a trained model: its space, as in a projection's file, and its classifier."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.classifiers.confidence import Calibration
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


def _pack_fields(part: Linear | Neighbours | Calibration) -> Arrays:
    packed = (_pack(field.name, getattr(part, field.name)) for field in fields(part))
    return {name: array for arrays in packed for name, array in arrays.items()}


def _unpack_fields(part: Any, arrays: Arrays) -> Any:
    return part(*(_unpack(field.name, arrays) for field in fields(part)))


def write_model(path: Path, model: Model, origin: Origin) -> None:
    assert isinstance(model.classifier, Linear | Neighbours)
    header, arrays = pack_space(model.space, origin, "model")
    arrays = {**arrays, **_pack_fields(model.classifier)}
    if model.calibration:
        arrays |= _pack_fields(model.calibration)
    family = type(model.classifier).__name__.lower()
    write_arrays(path, header | {"family": family, "labels": model.labels.tolist()}, arrays)


def read_model(path: Path) -> tuple[Model, Origin]:
    with reading_arrays(path, "model") as (header, arrays):
        space, origin = unpack_space(path, header, arrays)
        classifier = _unpack_fields(_FAMILIES[header["family"]], arrays)
        calibration = _unpack_fields(Calibration, arrays) if "labels_per_class" in arrays else None
        return Model(space, classifier, np.array(header["labels"], np.str_), calibration), origin
