"""`classify`, and a trained model in memory."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd

from textfs_cli.api.arguments import Documents, File, corpus_options, given_options, is_path, load, strings
from textfs_cli.api.cells import cell
from textfs_cli.api.features import feature_files
from textfs_cli.api.frames import given_labels, originals, to_frame
from textfs_cli.classifiers.methods import DEFAULT_CLASSIFIER, Model
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import OptionError
from textfs_cli.core.parallel import Workers
from textfs_cli.ingest.paths import require_existing
from textfs_cli.ingest.tables.class_lists import classes_of, read_class_list
from textfs_cli.loading.classes import refuse_several_labels
from textfs_cli.loading.feature_lists import FeatureFile, rules_of
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.loading.training import Recipe, Training, count_for_classes, count_for_training, fit
from textfs_cli.loading.training_sets import Counted, warn_of_strange_labels
from textfs_cli.report.predictions import COLUMNS
from textfs_cli.steps.classify import check_model, label
from textfs_cli.steps.compare.methods import checked_options
from textfs_cli.store import commands
from textfs_cli.store.model_file import read_model, write_model
from textfs_cli.store.projection_file import Origin

# A model's file holds its labels as text. Among its options, this key has those that were numbers.
NUMERIC_LABELS = "numeric_labels"
_TEST = "the test texts"


class Trained(NamedTuple):
    model: Model
    origin: Origin

    @classmethod
    def of(cls, training: Training, recipe: Recipe, numbers: Mapping[str, Any], workers: Workers) -> Self:
        model, origin = fit(training, recipe, workers)
        if numbers:
            options = {**origin.provenance.options, NUMERIC_LABELS: sorted(numbers.values())}
            origin = origin._replace(provenance=replace(origin.provenance, options=options))
        return cls(model, origin)

    @classmethod
    def read(cls, path: File) -> Self:
        require_existing(Path(path))
        return cls(*read_model(Path(path)))

    def write(self, path: File) -> None:
        commands.writes(path=commands.File(".npz"))(write_model)(Path(path), *self)

    @property
    def numbers(self) -> dict[str, Any]:
        return originals(self.origin.provenance.options.get(NUMERIC_LABELS, ()))

    def read_test(self, documents: Documents, options: CorpusOptions) -> Counted:
        """Read documents as the model's were read, and refuse those that its features were chosen on."""
        tokeniser, classes = self.origin.provenance.tokeniser, self.model.labels.tolist()
        (corpus,) = load(
            {_TEST: documents}, options, inherited=tokeniser, classes=classes, rules=tokeniser.rules
        )
        check_model(Path("the model"), *self, corpus)
        return Counted.of(corpus, self.origin.written, options.workers)

    def predictions(self, test: Counted, workers: Workers) -> pd.DataFrame:
        return to_frame((COLUMNS, label(*self, test, workers).rows), test.corpus, self.numbers)


def classify(
    train: Documents = None,
    test: Documents = None,
    *,
    classes: Any = None,
    model: File | None = None,
    features: Any = None,
    projection: File | None = None,
    classifier: str | None = None,
    weighting: str | None = None,
    ignore_unlabelled: bool = False,
    save_model: File | None = None,
    jobs: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """`textfs classify`: predictions for `test`, learnt from `train` or `classes`, or by a saved `model`.

    `classes` is a file, a list of names, or each name's words in a dict. `options` are the classifier's own.
    """
    if test is None or sum(source is not None for source in (train, classes, model)) != 1:
        raise OptionError("give test, and one of train, classes and model")
    reading = corpus_options({"jobs": jobs})
    workers = reading.workers
    not_for_classes = {"features": features, "projection": projection, "classifier": classifier}
    if model is not None:
        _refuse(not_for_classes | {"weighting": weighting, "save_model": save_model} | options, "model")
        trained = Trained.read(model)
        return trained.predictions(trained.read_test(test, reading), workers)

    if classes is not None:
        _refuse(not_for_classes, "classes")
    recipe = recipe_of(feature_files(features), projection, classifier, weighting, ignore_unlabelled, options)
    if classes is None:
        corpus, tested = load_for(recipe, {"the training texts": train, _TEST: test}, reading)
        training, numbers = count_for_training(corpus, tested, recipe, workers), given_labels(corpus)
        counted = Counted.of(tested, training.origin.written, workers)
        del corpus, tested  # with them go any tokens that were read here
    else:
        words, numbers = _class_words(classes), {}
        counted = Counted.of(load({_TEST: test}, reading, classes=list(words))[0], {}, workers)
        refuse_several_labels(counted.corpus)
        warn_of_strange_labels(counted.corpus, list(words))
        training = count_for_classes(words, counted, workers)
    trained = Trained.of(training, recipe, numbers, workers)
    if save_model:
        trained.write(save_model)
    return trained.predictions(counted, workers)


def _refuse(arguments: Mapping[str, Any], source: str) -> None:
    if given := [name for name, value in arguments.items() if value is not None]:
        raise OptionError(f"{' and '.join(given)} cannot go with {source}; leave out, or give train")


def recipe_of(
    files: list[FeatureFile],
    projection: File | None,
    classifier: str | None,
    weighting: str | None,
    ignore_unlabelled: bool,
    options: Mapping[str, Any],
) -> Recipe:
    settings = checked_options("classifier", classifier or DEFAULT_CLASSIFIER, given_options(options))
    path = Path(projection) if projection else None
    return Recipe.of(files, path, classifier, weighting, ignore_unlabelled, **settings)


def load_for(recipe: Recipe, named: Mapping[str, Documents], options: CorpusOptions) -> list[Corpus]:
    """Read by the rules that the recipe's features and projection were made with."""
    projection = recipe.projection.origin.provenance if recipe.projection else None
    return load(named, options, rules=rules_of(recipe.files, projection))


def _class_words(classes: Any) -> dict[str, list[str]]:
    if is_path(classes):
        require_existing(Path(classes))
        return read_class_list(Path(classes))
    given = classes if isinstance(classes, Mapping) else dict.fromkeys(classes, ())
    return classes_of(
        [
            [cell(name), *strings([words] if isinstance(words, str) else list(words), "a class's words")]
            for name, words in given.items()
        ]
    )
