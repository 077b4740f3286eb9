"""A command's charts as SVG files."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from textfs_cli.store.atomic import withdraw, write_text


def write_charts(folder: Path, possible: Iterable[str], charts: Mapping[str, str], prefix: str = "") -> None:
    """A `possible` chart that this run lacks is removed, since an earlier run's would mislead."""
    for name in possible:
        path = folder / f"{prefix}{name}.svg"
        if name in charts:
            write_text(path, charts[name])
        else:
            withdraw(path)
