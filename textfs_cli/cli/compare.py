from pathlib import Path

import click

from textfs_cli.cli.language_option import language_option
from textfs_cli.cli.options import PATH, corpus_options, output_option
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.compare.datasets import Sources
from textfs_cli.steps.compare.run import compare


@click.command()
@click.argument("config", type=PATH)
@output_option("The folder to write. A run resumes from the work that it holds.", metavar="DIR")
@click.option(
    "--corpus",
    type=PATH,
    multiple=True,
    metavar="CORPUS",
    help="Divide this corpus, in place of the config's. May be given several times.",
)
@click.option("--train", type=PATH, metavar="CORPUS", help="Train on this corpus, in place of the config's.")
@click.option("--test", type=PATH, metavar="CORPUS", help="Test on this corpus, in place of the config's.")
@language_option
@corpus_options
def command(
    config: Path,
    output: Path,
    corpus: tuple[Path, ...],
    train: Path | None,
    test: Path | None,
    options: CorpusOptions,
) -> None:
    """Run every combination of the methods in CONFIG, a TOML file such as:

    \b
      corpus = ["papers", "news"]    # or train = "..." and test = "..."
      folds = 4
      repeats = 5
      selectors = ["ig", "chi", "my_method.py:score", "my_ranked_words.txt"]
      top = [200, 1000]
      classifiers = ["svm", { method = "knn", sweep = { k = [5, 10, 20] } }]

    DIR gets results.csv, report.html, tables for Word, LaTeX and Markdown, figures, and each cell's
    predictions. Paths in CONFIG are relative to it. Options given here win over it.

    \b
      textfs compare experiment.toml -o results --lang zh
      textfs compare configs/paper3.toml --train fudan/train --test fudan/test -o results
    """
    compare(config, output, options, Sources(corpus, train, test))
