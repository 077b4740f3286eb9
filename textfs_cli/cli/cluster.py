from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.method_options import method_options
from textfs_cli.cli.options import PATH, SEED, corpus_options, output_option
from textfs_cli.clustering.max_min import SAMPLES, THETA
from textfs_cli.clustering.methods import CLUSTERERS, DEFAULT_CLUSTERER
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.cluster import cluster


@click.command()
@click.argument("corpus", type=PATH)
@output_option("The folder to write.", metavar="DIR")
@click.option("-k", type=click.IntRange(1), metavar="N", help="Clusters to find.  [default: chosen]")
@click.option(
    "--method", type=click.Choice(list(CLUSTERERS)), default=DEFAULT_CLUSTERER, help="How to cluster."
)
@click.option("--tag-weights", type=PATH, metavar="FILE", help="TOML weights of HTML tags and of layers.")
@click.option(
    "--theta",
    type=click.FloatRange(0.5, 1, max_open=True),
    metavar="X",
    help=f"For max-min: a greater θ gives fewer clusters.  [default: {THETA}]",
)
@click.option(
    "--samples",
    type=click.IntRange(1, 1000),
    metavar="T",
    help=f"For max-min: samples to draw.  [default: {SAMPLES}]",
)
@method_options(CLUSTERERS)
@SEED
@corpus_options
def command(corpus: Path, output: Path, options: CorpusOptions, **settings: Any) -> None:
    """Group the documents of CORPUS by topic.

    Labels are not needed, and only serve to score the result.

    \b
    DIR gets these files:
      assignments.csv  each document's cluster; --metadata makes it the label
      clusters.csv     each cluster's size, phrases and most typical documents
      report.html      the same, with a map of the documents

    \b
      textfs cluster papers -o topics
      textfs cluster pages -o topics -k 4 --method max-min
      textfs extract papers -o out --metadata topics/assignments.csv
    """
    cluster(corpus, output, options, **settings)
