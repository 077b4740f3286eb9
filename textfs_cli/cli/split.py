from pathlib import Path

import click

from textfs_cli.cli.options import PATH, SEED, corpus_options
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.split import split


@click.command()
@click.argument("corpus", type=PATH)
@click.option("--train", type=PATH, required=True, help="The training set, a .parquet file.")
@click.option("--test", type=PATH, required=True, help="The test set, a .parquet file.")
@click.option(
    "--test-share",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.5,
    help="The share of each class to test on.",
)
@SEED
@corpus_options
def command(
    corpus: Path, train: Path, test: Path, test_share: float, seed: int, options: CorpusOptions
) -> None:
    """Divide CORPUS into training and test sets, class by class. Copies of a document stay on one side.

    \b
      textfs split papers --train train.parquet --test test.parquet
      textfs split flat --metadata labels.xlsx --train a.parquet --test b.parquet
    """
    split(corpus, train, test, options, test_share, seed)
