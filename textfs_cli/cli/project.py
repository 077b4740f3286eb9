from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.method_options import FEATURES, WEIGHTING, method_options
from textfs_cli.cli.options import PATH, corpus_options, output_option
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.project import project
from textfs_cli.vectors.projections import DIMS, PROJECTIONS
from textfs_cli.vectors.space import DEFAULT_PROJECTION


@click.command()
@click.argument("corpus", type=PATH)
@output_option("The projection, an .npz file.")
@FEATURES
@click.option(
    "--method", type=click.Choice(list(PROJECTIONS)), default=DEFAULT_PROJECTION, help="The projection."
)
@click.option(
    "--dims",
    type=click.IntRange(1),
    metavar="N",
    help=f"Dimensions.  [default: {DIMS}, or as many as the data allows]",
)
@method_options(PROJECTIONS)
@WEIGHTING
@corpus_options
def command(corpus: Path, output: Path, options: CorpusOptions, **settings: Any) -> None:
    """Fit a projection of CORPUS's weighted terms onto a few dimensions, for `classify --projection`.

    \b
      textfs project train.parquet --features chi.csv --method scatter --dims 70 -o scatter.npz
      textfs project train.parquet --method lsa --dims 100 -o lsa.npz
    """
    project(corpus, output, options, **{name: value for name, value in settings.items() if value is not None})
