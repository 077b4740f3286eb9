from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.language_option import language_option
from textfs_cli.cli.method_options import method_options
from textfs_cli.cli.options import PATH, SEED, corpus_options, output_option
from textfs_cli.clustering.max_min import LEAST_THETA, MOST_SAMPLES, SAMPLES, THETA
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
    type=click.FloatRange(LEAST_THETA, 1, max_open=True),
    metavar="X",
    help=f"For max-min: a greater θ gives fewer clusters.  [default: {THETA}]",
)
@click.option(
    "--samples",
    type=click.IntRange(1, MOST_SAMPLES),
    metavar="T",
    help=f"For max-min: samples to draw.  [default: {SAMPLES}]",
)
@method_options(CLUSTERERS)
@SEED
@language_option
@corpus_options
def command(corpus: Path, output: Path, options: CorpusOptions, **settings: Any) -> None:
    """Group the documents of CORPUS by topic.

    Labels are not needed, and only serve to score the result.

    \b
    DIR gets these files:
      assignments.csv    each document's cluster; --metadata makes it the label
      clusters.csv       each cluster's size, phrases, typical papers, stability
      cluster_years.csv  each cluster's papers by year
      cluster_*.svg      the charts
      clusters.html      all of it, with a map and a search; also written as
                         report.html, unless that is another command's

    \b
      textfs cluster papers -o topics
      textfs cluster pages -o topics -k 4 --method max-min
      textfs extract papers -o out --metadata topics/assignments.csv
    """
    cluster(corpus, output, options, **settings)
