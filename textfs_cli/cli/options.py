"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from textfs_cli.core.document import FIELDS
from textfs_cli.loading.options import OPTIONS, CorpusOptions, Option

Command = Callable[..., None]

# Not checked here: a missing file is bad input, for the steps to report, rather than bad usage.
PATH = click.Path(path_type=Path, allow_dash=True, readable=False)
SEED = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Random seed.")


def output_option(help: str, required: bool = True, **settings: Any) -> Callable[[Command], Command]:
    return click.option("-o", "--output", type=PATH, help=help, required=required, **settings)


def _columns(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    columns = {
        field.strip().lower(): header.strip() for field, _, header in (p.partition("=") for p in pairs)
    }
    if not all(field in FIELDS and header for field, header in columns.items()):
        raise click.BadParameter(f"write FIELD=HEADER, where FIELD is one of {', '.join(FIELDS)}")
    return columns


_SETTINGS: dict[str, dict[str, Any]] = {
    "text": {},
    "file": {"type": PATH},
    "files": {"type": PATH, "multiple": True},
    "columns": {"multiple": True, "callback": _columns},
    "count": {"type": click.IntRange(1)},
    "flag": {"is_flag": True},
}


def _declared(name: str, option: Option) -> Callable[[Command], Command]:
    takes = option.takes
    settings = {"type": click.Choice(takes)} if isinstance(takes, tuple) else _SETTINGS[takes]
    flags = option.flags or (f"--{name.replace('_', '-')}",)
    return click.option(*flags, name, help=option.help, metavar=option.metavar, **settings)


def corpus_options(command: Command) -> Command:
    """Add the options for reading a corpus, and hand them to the command as one argument, `options`."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in OPTIONS}
        command(options=CorpusOptions(**given), **arguments)

    decorated: Command = with_options
    for name, option in reversed(OPTIONS.items()):
        decorated = _declared(name, option)(decorated)
    return decorated
