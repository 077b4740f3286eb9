"""Options that `project` and `classify` share."""

import click

from textfs_cli.cli.options import PATH
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING, WEIGHTINGS

FEATURES = click.option(
    "--features",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A textfs table of terms, or a word list. Several are united.  [default: every term]",
)
WEIGHTING = click.option(
    "--weighting",
    type=click.Choice(list(WEIGHTINGS)),
    help=f"How to weight terms; the papers use tfidf.  [default: {DEFAULT_WEIGHTING}]",
)
