import re
from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.method_options import method_options
from textfs_cli.cli.options import PATH, SEED, corpus_options, output_option
from textfs_cli.core.document import LAYERS
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.selection.ranking import COMBINATIONS
from textfs_cli.selection.selectors import DEFAULT_SELECTOR, DEFAULT_TOP, SELECTORS
from textfs_cli.steps.select import select


def _layers(context: click.Context, option: click.Parameter, given: str | None) -> list[int] | None:
    if given is None:
        return None
    layer = click.IntRange(min(LAYERS), max(LAYERS))
    return sorted({layer(number, option, context) for number in re.split("[,，、+]", given)})


@click.command()
@click.argument("corpus", type=PATH)
@output_option("The table of terms, a .csv file, or - for standard output.")
@click.option("--method", type=click.Choice(list(SELECTORS)), default=DEFAULT_SELECTOR, help="The selector.")
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="K",
    help=f"Terms to keep.  [default: {DEFAULT_TOP}; all, four-layer and reduct keep their whole set]",
)
@click.option(
    "--combine",
    type=click.Choice(COMBINATIONS),
    help="How a formula's scores for each class combine: its form for all classes, the maximum, the mean "
    "weighted by class size, or classes taking turns.  [default: overall if it has that form, or else max]",
)
@click.option(
    "--min-df", type=click.IntRange(1), metavar="N", help="With a formula, skip terms in fewer documents."
)
@click.option(
    "--layers",
    metavar="N,N...",
    callback=_layers,
    help="four-layer: take terms only from these. 1 is the title and keywords, 2 the abstract, "
    "3 the introduction and conclusion, 4 the rest.  [default: 1,2,3,4]",
)
@click.option("--seeding", metavar="terms|entropy", help="four-layer: as in `layer-extract`.")
@click.option(
    "--min-count", type=click.IntRange(1), metavar="N", help="class-correlation, reduct: as in `reduce`."
)
@click.option(
    "--threshold", type=click.FloatRange(0), metavar="Q", help="class-correlation, reduct: as in `reduce`."
)
@method_options(SELECTORS)
@SEED
@corpus_options
def command(corpus: Path, output: Path, options: CorpusOptions, **settings: Any) -> None:
    """Rank the terms of CORPUS, and write the best, each with the class that it speaks for.

    Give it the training set only: `classify` refuses features that were chosen on its test set.

    \b
      textfs select train.parquet --top 200 -o best.csv
      textfs select train.parquet --method chi --combine turns -o chi.csv
      textfs select train.parquet --method four-layer --layers 1,2 -o front.csv
    """
    select(corpus, output, options, **settings)
