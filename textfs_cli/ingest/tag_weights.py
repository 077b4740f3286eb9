"""The TOML file of `cluster --tag-weights`."""

from pathlib import Path
from typing import Any, TypeVar

from textfs_cli.clustering.tag_weights import DEFAULT_WEIGHTS, TagWeights
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.tables.headers import naming
from textfs_cli.ingest.toml_files import parse_toml

K = TypeVar("K")
_HEAVIEST = 1000


def read_tag_weights(path: Path) -> TagWeights:
    """The default weights, with those that the file gives in their place."""
    with naming(path):
        tables = parse_toml(path.read_bytes())
        strays = [key for key in tables if key not in TagWeights._fields or not isinstance(tables[key], dict)]
        if strays or not tables:
            cause = f"{strays[0]} is out of place" if strays else "it has no weights"
            raise InputError(f"{cause}; put each weight under [tags] or [layers]")
        return TagWeights(
            _updated(dict(DEFAULT_WEIGHTS.tags), tables.get("tags", {}), "tag"),
            _updated(dict(DEFAULT_WEIGHTS.layers), tables.get("layers", {}), "layer"),
        )


def _updated(weights: dict[K, float], given: dict[str, Any], kind: str) -> dict[K, float]:
    names = {str(key): key for key in weights}
    if len({name.lower() for name in given}) < len(given):
        raise InputError(f"a {kind} is there twice, in upper and lower case; delete one")
    for name, weight in given.items():
        if name.lower() not in names:
            raise InputError(f"unknown {kind} {name!r}; choose from {', '.join(names)}")
        if type(weight) not in (int, float) or not 0 <= weight <= _HEAVIEST:
            raise InputError(f"{kind} {name} weighs {weight!r}; give a number from 0 to {_HEAVIEST}")
        weights[names[name.lower()]] = weight
    return weights
