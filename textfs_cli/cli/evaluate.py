import sys
from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.language_option import language_option
from textfs_cli.cli.options import PATH, SEED, output_option
from textfs_cli.metrics.keywords import MATCHES
from textfs_cli.steps.evaluate import FORMAT_SUFFIXES, evaluate
from textfs_cli.store.atomic import STDOUT


def _cut_offs(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> list[int]:
    cut_off = click.IntRange(1, 10_000)
    return [cut_off(k, option, context) for given in lists for k in given.replace("，", ",").split(",")]


@click.command()
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--format", type=click.Choice(list(FORMAT_SUFFIXES)), help="[default: by the suffix of -o, or table]"
)
@output_option("Where to write the scores.", required=False, default="-")
@click.option(
    "--name",
    "names",
    multiple=True,
    metavar="NAME",
    help="What the tables call a method. Give one for each file, in order.  [default: its path]",
)
@click.option(
    "--baseline", type=PATH, metavar="FILE", help="Test each file against this one, not every pair."
)
@click.option(
    "--details", is_flag=True, help="With several files, add each one's classes and confusion matrix."
)
@click.option(
    "--truth", type=PATH, metavar="CORPUS", help="The papers whose author keywords are the answers."
)
@click.option(
    "-k",
    "cut_offs",
    multiple=True,
    metavar="K,K...",
    callback=_cut_offs,
    help="How many of each paper's keywords to score.  [default: 5,10]",
)
@click.option("--match", type=click.Choice(list(MATCHES)), help="How keywords must agree.  [default: exact]")
@click.option(
    "--several-labels", type=click.Choice(["first", "skip"]), help="What to do with a cell that has several."
)
@SEED
@click.option("--encoding", metavar="NAME", help="Encoding of the input files.  [default: detected]")
@language_option
def command(files: tuple[Path, ...], output: Path, format: str | None, **settings: Any) -> None:
    """Score predictions, keywords or clusters, from textfs or any other tool.

    Predictions (doc, label, predicted) get precision, recall and F1 with 95% intervals, and keywords (doc,
    rank, term) get them at each k. Files that cover the same documents get paired significance tests too.

    \b
      textfs evaluate predictions.csv
      textfs evaluate chi.pred.csv ig.pred.csv --name CHI --name IG --lang zh -o table.docx
      textfs extract papers --hide-keywords -o out && textfs evaluate out
      textfs evaluate out yake.csv --truth papers -k 5,10 --match stem
    """
    if format == "docx" and output == STDOUT and sys.stdout.isatty():
        raise click.UsageError("a Word file cannot be shown here; add -o scores.docx")
    evaluate(files, output, format, **settings)
