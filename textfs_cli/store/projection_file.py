"""The file of a projection: its terms, their weights, its axes, and what it was fitted on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from textfs_cli.store.arrays import Arrays, reading_arrays, write_arrays
from textfs_cli.store.provenance import Provenance
from textfs_cli.vectors.projections import Projection
from textfs_cli.vectors.space import Space
from textfs_cli.vectors.weighting import View, Weighting

_COLUMN_FIELDS = ("owners", "units", "weights")


class Origin(NamedTuple):
    """Where a projection or model comes from.

    `written` has each key of a feature list as the list spells it. `earlier` has, for each fitted file that
    went into this one, the fingerprints of its training documents by id.
    """

    provenance: Provenance
    written: dict[str, str]
    earlier: list[dict[str, str]]

    @property
    def all_documents(self) -> list[Mapping[str, str]]:
        return [self.provenance.documents, *self.earlier]


def pack_space(space: Space, origin: Origin, kind: str) -> tuple[dict[str, Any], Arrays]:
    header = origin.provenance.to_header(kind) | {"written": origin.written, "earlier": origin.earlier}
    weighting = space.weighting
    arrays = {f"column_{name}": getattr(weighting, name) for name in _COLUMN_FIELDS}
    if space.projection:
        arrays |= space.projection._asdict()
    return header | {"listed": weighting.listed, "views": weighting.views, "keys": weighting.keys}, arrays


def unpack_space(path: Path, header: dict[str, Any], arrays: Arrays) -> tuple[Space, Origin]:
    views = tuple(View(*view) for view in header["views"])
    columns = (arrays[f"column_{name}"] for name in _COLUMN_FIELDS)
    weighting = Weighting(header["keys"], header["listed"], views, *columns)
    projection = Projection(arrays["axes"], arrays["offset"]) if "axes" in arrays else None
    origin = Origin(
        Provenance.from_header(path, header, header["kind"]), header["written"], header["earlier"]
    )
    return Space(weighting, projection), origin


def write_projection(path: Path, space: Space, origin: Origin) -> None:
    write_arrays(path, *pack_space(space, origin, "projection"))


def read_projection(path: Path) -> tuple[Space, Origin]:
    with reading_arrays(path, "projection") as (header, arrays):
        return unpack_space(path, header, arrays)
