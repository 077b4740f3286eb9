from pathlib import Path

import click

from textfs_cli.cli.options import PATH, corpus_options, output_option
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.segment import segment


@click.command()
@click.argument("corpus", type=PATH)
@output_option("A .parquet or .txt file, or - for standard output.")
@click.option(
    "--keep-stop-words", is_flag=True, help="In text output, keep stop words, numbers and punctuation."
)
@corpus_options
def command(corpus: Path, output: Path, keep_stop_words: bool, options: CorpusOptions) -> None:
    """Read and segment CORPUS once.

    A .parquet file stands in for CORPUS in every command, with the same results, faster. Text output
    has a line per document: id, tab, label, tab, and its terms joined by spaces.

    \b
      textfs segment papers -o papers.parquet
      textfs segment paper.pdf -o -
    """
    segment(corpus, output, options, keep_stop_words)
