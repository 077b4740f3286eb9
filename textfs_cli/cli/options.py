"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from textfs_cli.core.document import FIELDS
from textfs_cli.core.tokeniser import SEGMENTER_NAMES
from textfs_cli.loading.options import CorpusOptions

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


def _word_lists(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, type=PATH, multiple=True, metavar="FILE", help=help)


_CORPUS_OPTIONS = [
    click.option("--encoding", metavar="NAME", help="Encoding of the input files.  [default: detected]"),
    click.option(
        "--segmenter", type=click.Choice(SEGMENTER_NAMES), help="How to cut text.  [default: rjieba]"
    ),
    _word_lists("--user-dict", "Terms to keep whole, one a line."),
    _word_lists("--stop-words", "Words to ignore besides the built-in ones, one a line."),
    _word_lists("--synonyms", "Terms to merge, a group a line, with the preferred one first."),
    click.option(
        "--metadata", type=PATH, metavar="FILE", help="A table by doc whose label, title or keywords win."
    ),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=HEADER",
        callback=_columns,
        help=f"Name a table's column for {', '.join(FIELDS)}.",
    ),
    click.option(
        "--as", "kind", type=click.Choice(["corpus", "baskets", "table", "tokens"]), help="What the file is."
    ),
    click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.  [default: all]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."),
]


def corpus_options(command: Command) -> Command:
    """Add the options for reading a corpus, and hand them to the command as one argument, `options`."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        given = {field.name: arguments.pop(field.name) for field in fields(CorpusOptions)}
        command(options=CorpusOptions(**given), **arguments)

    decorated: Command = with_options
    for option in reversed(_CORPUS_OPTIONS):
        decorated = option(decorated)
    return decorated
