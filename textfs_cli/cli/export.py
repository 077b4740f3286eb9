from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.method_options import FEATURES, WEIGHTING
from textfs_cli.cli.options import PATH, corpus_options, output_option
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.export import export
from textfs_cli.store.matrix_files import FORMATS


@click.command()
@click.option(
    "--train",
    type=PATH,
    required=True,
    metavar="CORPUS",
    help="The labelled documents to fit the weights on.",
)
@click.option("--test", type=PATH, metavar="CORPUS", help="More documents, to be given the same columns.")
@output_option("The folder for the matrices, columns.csv and rows.csv.")
@click.option("--format", type=click.Choice(list(FORMATS)), required=True, help="For LIBSVM, Weka or SciPy.")
@FEATURES
@WEIGHTING
@corpus_options
def command(train: Path, test: Path | None, output: Path, options: CorpusOptions, **settings: Any) -> None:
    """Write the weighted vectors that `classify` learns from, for another program's classifier.

    Terms and weights come from the training documents alone.

    \b
      textfs export --train train --test test --features chi.csv --weighting tfidf --format arff -o weka
    """
    export(train, test, output, options, **settings)
