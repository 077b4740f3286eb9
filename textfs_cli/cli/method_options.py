"""Options of the commands that select, project, classify and cluster."""

from collections import defaultdict
from collections.abc import Callable
from typing import Annotated, get_args, get_origin

import click

from textfs_cli.cli.options import PATH, Command
from textfs_cli.core.methods import MethodTable, option_parameters, option_types
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING, WEIGHTINGS

FEATURES = click.option(
    "--features",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A textfs table of terms, or a word list. Several are united.  [default: every term]",
)
WEIGHTING = click.option(
    "--weighting",
    type=click.Choice(list(WEIGHTINGS)),
    help=f"How to weight terms; the papers use tfidf.  [default: {DEFAULT_WEIGHTING}]",
)


def method_options(table: MethodTable) -> Callable[[Command], Command]:
    """Add an option for each one that a method declares as `Annotated[TYPE, "its help"]`.

    It is None unless given, so that each method keeps its own default.
    """
    helps, types = defaultdict(list), {}
    for method, row in table.items():
        for name, parameter in option_parameters(row).items():
            if get_origin(parameter.annotation) is Annotated:
                default = "" if parameter.default is None else f"  [default: {parameter.default}]"
                helps[name].append(f"{method}: {get_args(parameter.annotation)[1]}.{default}")
                types[name] = option_types(parameter)[0]

    def decorate(command: Command) -> Command:
        for name in reversed(helps):
            flag = f"--{name.replace('_', '-')}"
            command = click.option(flag, type=types[name], help=" ".join(helps[name]))(command)
        return command

    return decorate
