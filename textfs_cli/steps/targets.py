"""A check that a command is not about to write over what it reads."""

from collections.abc import Iterable
from pathlib import Path

from textfs_cli.core.errors import OptionError


def refuse_overwriting(sources: Iterable[Path | None], targets: Iterable[Path | None]) -> None:
    read = {source.resolve() for source in sources if source}
    for target in targets:
        if target and target.resolve() in read:
            raise OptionError(f"{target} is an input; choose another output")
