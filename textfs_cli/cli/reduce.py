from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.method_options import FEATURES
from textfs_cli.cli.options import PATH, corpus_options, output_option
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.selection.reduct import CANDIDATES
from textfs_cli.steps.reduce import reduce


@click.command()
@click.argument("source", type=PATH, metavar="CORPUS|TABLE")
@output_option("The table of terms or attributes, a .csv file, or - for standard output.")
@FEATURES
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="K",
    help="Fill the reduct up to K by class correlation.  [default: the reduct alone]",
)
@click.option(
    "--candidates",
    type=click.IntRange(1),
    metavar="N",
    help=f"Reduce the N best terms.  [default: {CANDIDATES}; with --features or --threshold, all]",
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    metavar="N",
    help="In class correlation, count documents with a term N times or more.  [default: by cross-validation]",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0),
    metavar="Q",
    help="Take the terms with this class correlation or more.  [default: classes take turns]",
)
@corpus_options
def command(source: Path, output: Path, options: CorpusOptions, **settings: Any) -> None:
    """Find terms, or attributes, that tell the classes apart as well as all do, with none to spare.

    CORPUS's terms are ranked by class correlation, and the best are reduced. TABLE is an ARFF file, or a
    CSV or xlsx file with a header, whose last column is the decision.

    \b
      textfs reduce train.parquet -o reduct.csv
      textfs reduce train.parquet --features chi.csv -o reduct.csv
      textfs reduce weather.arff -o -
    """
    reduce(source, output, options, **settings)
