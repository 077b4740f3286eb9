from pathlib import Path
from typing import Any

import click

from textfs_cli.cli.options import PATH, corpus_options, output_option
from textfs_cli.itemsets.frequent import KINDS
from textfs_cli.itemsets.limit import LIMIT
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.apriori import MIN_CONFIDENCE, MIN_SUPPORT, apriori


@click.command()
@click.argument("source", metavar="CORPUS|BASKETS", type=PATH)
@output_option("The CSV file of itemsets, or - for standard output.")
@click.option(
    "--min-support",
    default=MIN_SUPPORT,
    metavar="SHARE",
    help="Least share of the baskets that hold an itemset, as 0.4, 40% or 2/5.",
)
@click.option(
    "--max-length",
    type=click.IntRange(1),
    metavar="N",
    help="Most items in an itemset.  [default: any for baskets; for a corpus, the most up to 3 that fits]",
)
@click.option(
    "--kind",
    "itemset_kind",
    type=click.Choice(list(KINDS)),
    default="all",
    help="Closed: no superset is as frequent. Maximal: no superset is frequent.",
)
@click.option("--rules", type=PATH, metavar="FILE", help="Also write association rules to this CSV file.")
@click.option(
    "--min-confidence", metavar="SHARE", help=f"Least confidence of a rule.  [default: {MIN_CONFIDENCE}]"
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=LIMIT,
    metavar="N",
    help="Refuse to go on past this many itemsets, or rules.",
)
@corpus_options
def command(source: Path, output: Path, itemset_kind: str, options: CorpusOptions, **settings: Any) -> None:
    """Mine frequent itemsets and association rules.

    BASKETS is a FIMI .dat file, or a CSV file with a basket a row. A CORPUS is mined class by class, with
    the terms of each paper's body as a basket.

    \b
      textfs apriori papers.parquet -o itemsets.csv
      textfs apriori sales.dat --min-support 1% --kind closed -o closed.csv
      textfs apriori sales.csv --min-support 1% -o itemsets.csv --rules rules.csv
    """
    apriori(source, output, options, kind=itemset_kind, **settings)
