from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from textfs_cli.classifiers.methods import CLASSIFIERS, DEFAULT_CLASSIFIER
from textfs_cli.classifiers.neighbours import DEFAULT_VOTE, VOTES, K
from textfs_cli.cli.method_options import FEATURES, WEIGHTING, method_options
from textfs_cli.cli.options import PATH, corpus_options, output_option
from textfs_cli.core.errors import OptionError
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.steps.classify import classify, classify_by_names, classify_with_model


@click.command()
@click.option("--train", type=PATH, metavar="CORPUS", help="The documents to learn from. A few need labels.")
@click.option(
    "--classes",
    type=PATH,
    metavar="FILE",
    help="In place of --train: a line for each class, with its name and any words.",
)
@click.option("--model", type=PATH, metavar="FILE", help="A saved model, in place of --train.")
@click.option("--test", type=PATH, required=True, metavar="CORPUS", help="The documents to label.")
@output_option("The predictions, a .csv file, or - for standard output.")
@FEATURES
@click.option("--projection", type=PATH, metavar="FILE", help="From `project`; it brings its own features.")
@click.option(
    "--classifier",
    type=click.Choice(list(CLASSIFIERS)),
    help=f"The classifier.  [default: {DEFAULT_CLASSIFIER}]",
)
@click.option("--save-model", type=PATH, metavar="FILE", help="Keep the trained model, an .npz file.")
@click.option(
    "--ignore-unlabelled", is_flag=True, help="Learn from the labelled documents alone, as all but svm do."
)
@WEIGHTING
@click.option(
    "-k",
    "--k",
    type=click.IntRange(1),
    metavar="N",
    help=f"kNN: neighbours.  [default: {K}, or fewer for under {K**2} documents]",
)
@click.option(
    "--vote",
    type=click.Choice(VOTES),
    help=f"kNN: a neighbour votes 1 / distance, 1, or more for a small class.  [default: {DEFAULT_VOTE}]",
)
@method_options(CLASSIFIERS)
@corpus_options
def command(
    train: Path | None,
    classes: Path | None,
    model: Path | None,
    test: Path,
    output: Path,
    options: CorpusOptions,
    **training: Any,
) -> None:
    """Train a classifier, or load one, and label the test documents, with a confidence and deciding terms.

    \b
      textfs classify --train train --test test -o predictions.csv --save-model model.npz
      textfs classify --train papers --test papers --metadata out/documents.csv -o round1.csv
      textfs classify --classes classes.txt --test papers -o labels.csv
      textfs classify --model model.npz --test new-papers -o labels.csv
      textfs classify --train train --test test --features chi.csv --classifier knn -o chi.pred.csv
    """
    given = {
        name: value for name, value in training.items() if value not in (None, ()) and value is not False
    }
    if [train, classes, model].count(None) != 2:
        raise OptionError("give either --train or --model, or else --classes")
    if train:
        classify(train, test, output, options, **training)
    elif classes:
        if given.get("classifier") == "svm":
            del given["classifier"]
        if unfit := [name for name in given if name not in ("save_model", "weighting", "cost")]:
            raise OptionError(
                f"--classes trains an svm on all terms; leave out {_flags(unfit)}, or use --train"
            )
        classify_by_names(classes, test, output, options, **given)
    elif given:
        raise OptionError(f"{model} is already trained; leave out {_flags(given)}, or use --train")
    elif model:
        classify_with_model(model, test, output, options)


def _flags(names: Iterable[str]) -> str:
    return " and ".join(f"--{name.replace('_', '-')}" for name in names)
