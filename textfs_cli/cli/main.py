"""The `textfs` command: finds the subcommand, and turns failures into one line and an exit code."""

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from textfs_cli import __version__
from textfs_cli.cli.process import expand_wildcards, prepare_streams, stopping_cleanly
from textfs_cli.core import YOUNG_OBJECTS
from textfs_cli.core.errors import InputError, OptionError

# The summaries stand here so that `textfs --help` imports no command.
COMMANDS = {
    "extract": "Find each paper's keywords and the corpus's feature set.",
    "segment": "Read and segment a corpus once, for the other commands.",
    "split": "Divide a labelled corpus into training and test sets.",
    "layer-extract": "Find each paper's terms in layers 1 to 3.",
    "apriori": "Mine frequent itemsets and association rules.",
    "select": "Rank terms and keep the best.",
    "reduce": "Find a rough-set reduct of a corpus or a decision table.",
    "project": "Fit a projection of the terms onto a few dimensions.",
    "classify": "Train a classifier and label documents.",
    "export": "Write weighted vectors for LIBSVM, Weka or SciPy.",
    "evaluate": "Score predictions, keywords or clusters.",
    "cluster": "Find the topics in a corpus.",
    "compare": "Run a grid of methods and write the results tables.",
}


def _remedy(error: click.UsageError) -> str:
    if error.message.startswith("Got unexpected extra argument"):
        return 'too many arguments; put a path that has spaces in "quotes", and several files in one folder'
    if isinstance(error, click.NoSuchOption) and error.option_name in ("-q", "--quiet"):
        return f"write {error.option_name} before the command's name"
    return ""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"textfs_cli.cli.{cmd_name.replace('-', '_')}").command
        command.name, command.short_help = cmd_name, COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def main(self, args: Sequence[str] | None = None, *others: Any, **settings: Any) -> Any:
        prepare_streams()
        gc.set_threshold(YOUNG_OBJECTS)
        atexit.register(gc.freeze)  # spares the interpreter a last pass over everything
        if args is None and sys.platform == "win32":
            args = expand_wildcards(sys.argv[1:])
        with stopping_cleanly():
            try:
                return super().main(args, *others, **settings)
            except OSError as error:  # from --help or --version, which run before `invoke`
                sys.stdout = None  # or Python would try the same bytes again as it exits
                sys.exit(f"Error: cannot write standard output: {error.strerror}")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if remedy := _remedy(error):
                raise click.UsageError(remedy, error.ctx) from error
            raise
        except OptionError as error:
            raise click.UsageError(str(error)) from error
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("out of memory; use fewer documents, terms or --jobs") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}; check the path") from error


@click.group(
    cls=Commands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "show_default": True,
        "token_normalize_func": str.lower,  # papers write CHI and KNN
    },
)
@click.version_option(__version__, prog_name="textfs")
@click.option("-q", "--quiet", is_flag=True, help="Print no progress or summary, only warnings and errors.")
def main(quiet: bool) -> None:
    """Keywords, feature selection, classification and clustering for a folder of papers.

    \b
    Start with:  textfs extract PAPERS -o out
    """
    from textfs_cli.cli.terminal import connect

    connect(quiet)
