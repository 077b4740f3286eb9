from pathlib import Path

import click

from textfs_cli.cli.options import PATH, SEED, corpus_options, output_option
from textfs_cli.clustering.entropy_kmeans import BETA
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.selection.layer_terms import SEEDINGS
from textfs_cli.steps.layer_extract import layer_extract, layer_text


@click.command()
@click.argument("corpus", type=PATH)
@output_option("A CSV file with a row per document, layer and term, or - for standard output.")
@click.option("--text", is_flag=True, help="Write the text that went into each layer, in place of its terms.")
@click.option(
    "--seeding",
    type=click.Choice(list(SEEDINGS)),
    default="terms",
    help="A layer's first centres: the terms of the level before, or the tightest of a trial clustering.",
)
@click.option(
    "--beta", type=click.FloatRange(0), default=BETA, help="A cluster whose centre moves no more is final."
)
@SEED
@corpus_options
def command(
    corpus: Path, output: Path, text: bool, seeding: str, beta: float, seed: int, options: CorpusOptions
) -> None:
    """Find each paper's terms in layers 1 to 3.

    Layer 1 is the title and keywords, 2 the abstract, 3 the introduction and conclusion. Layers 2 and 3
    are clustered by entropy-weighted dynamic k-means, and each cluster gives one or two terms.
    `textfs apriori` mines layer 4, the rest of the body.

    \b
      textfs layer-extract paper.pdf --text -o text.csv
      textfs layer-extract train -o layers.csv
      textfs classify --train train --test test --features layers.csv -o predictions.csv
    """
    if text:
        layer_text(corpus, output, options)
    else:
        layer_extract(corpus, output, options, seeding=seeding, beta=beta, seed=seed)
