from pathlib import Path

import click

from textfs_cli.cli.language_option import language_option
from textfs_cli.cli.options import PATH, corpus_options, output_option
from textfs_cli.keywords import METHODS
from textfs_cli.keywords.literature import COUNTS
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.extract import extract


@click.command()
@click.argument("corpus", type=PATH)
@output_option("The folder to write.", metavar="DIR")
@click.option(
    "--method",
    type=click.Choice(METHODS),
    default="ranker",
    help="The learned ranker of phrases, or a baseline that ranks single words.",
)
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="K",
    help="Keywords for each paper.  [default: up to 10, ending where the chance gets low]",
)
@click.option(
    "--hide-keywords",
    is_flag=True,
    help="Ignore the authors' keywords, so that evaluate can score against them.",
)
@click.option(
    "--count",
    type=click.Choice(COUNTS),
    default="authors",
    help="Count a paper by its authors' keywords, and by ours only if it has none; or by its whole list.",
)
@click.option(
    "--min-weight",
    type=click.IntRange(1),
    metavar="N",
    help="List the pairs of keywords that N papers share.  [default: 1, or more to keep to 100,000 pairs]",
)
@language_option
@corpus_options
def command(
    corpus: Path,
    output: Path,
    method: str,
    top: int | None,
    hide_keywords: bool,
    count: str,
    min_weight: int | None,
    options: CorpusOptions,
) -> None:
    """Find each paper's keywords and the feature set of CORPUS.

    \b
    DIR gets these files:
      keywords.csv      each paper's keywords, its authors' own first
      documents.csv     what was read or skipped: title, year, author keywords, abstract
      features.csv      the four-layer feature set, for classify --features
      terms.csv         keyword counts by class and year
      cooccurrence.csv  pairs of keywords that papers share, for Gephi
      trends.csv        keyword counts by year, and their bursts
      review.xlsx       the papers, counts, bursts and co-word matrix
      report.html       one page to read or send; its charts are saved as SVG too
      synonyms.suggested.txt   to prune, and pass back as --synonyms

    \b
      textfs extract papers -o out
      textfs extract cnki.txt -o out --synonyms synonyms.txt --lang zh
      textfs extract papers -o hidden --hide-keywords && textfs evaluate hidden
    """
    extract(corpus, output, options, top, hide_keywords, min_weight, method, count)
