import sys
from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.options import PATH, SEED, output_option
from textfs_cli.steps.evaluate import FORMAT_SUFFIXES, evaluate
from textfs_cli.store.atomic import STDOUT


@click.command()
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--format", type=click.Choice(list(FORMAT_SUFFIXES)), help="[default: by the suffix of -o, or table]"
)
@output_option("Where to write the scores.", required=False, default="-")
@click.option(
    "--baseline", type=PATH, metavar="FILE", help="Test each file against this one, not every pair."
)
@click.option(
    "--details", is_flag=True, help="With several files, add each one's classes and confusion matrix."
)
@SEED
@click.option("--encoding", metavar="NAME", help="Encoding of the input files.  [default: detected]")
def command(files: tuple[Path, ...], output: Path, format: str | None, **settings: Any) -> None:
    """Score predictions from classify, or a folder from extract or cluster.

    Predictions get precision, recall and F1 with bootstrap intervals; files that cover the same documents
    get paired significance tests too. Any table with the columns doc, label and predicted will do.

    \b
      textfs evaluate predictions.csv
      textfs evaluate chi.pred.csv ig.pred.csv -o table.docx
      textfs extract papers --hide-keywords -o out && textfs evaluate out
    """
    if format == "docx" and output == STDOUT and sys.stdout.isatty():
        raise click.UsageError("a Word file cannot be shown here; add -o scores.docx")
    evaluate(files, output, format, **settings)
