"""`classify`'s classifier as a scikit-learn estimator on raw texts."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from textfs_cli.api.arguments import (
    Documents,
    File,
    Words,
    corpus_options,
    is_path,
    whole,
    with_labels,
)
from textfs_cli.api.cells import cell, column, document_frame
from textfs_cli.api.classifying import NUMERIC_LABELS, Trained, load_for, recipe_of
from textfs_cli.api.features import NAME, feature_files, selector_settings
from textfs_cli.api.frames import as_given, given_labels
from textfs_cli.classifiers.methods import DEFAULT_CLASSIFIER, class_scores, predict
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.labels import label_key
from textfs_cli.core.messages import counted, log
from textfs_cli.loading.feature_lists import FeatureFile
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.loading.training import count_for_training
from textfs_cli.loading.training_sets import Counted
from textfs_cli.steps.select import feature_table
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Learn from texts and label others, exactly as `textfs classify` does.

    `X` is a list or Series of texts, a DataFrame of papers, a corpus or a path. In `y`, None, NaN, "" and the
    value of `unlabelled` mark a text with no label, from which the SVM learns too.

    A `selector` chooses `top` terms in each `fit`, and so inside each fold; `features` are fixed ones.
    `options` are the classifier's own, such as {"k": 10}. The rest are as in `load_corpus` and `classify`.
    """

    def __init__(
        self,
        classifier: str = DEFAULT_CLASSIFIER,
        *,
        cost: float | None = None,
        options: dict[str, Any] | None = None,
        weighting: str = DEFAULT_WEIGHTING,
        selector: str | None = None,
        top: int | None = None,
        selector_options: dict[str, Any] | None = None,
        features: Any = None,
        unlabelled: Any = None,
        ignore_unlabelled: bool = False,
        columns: Mapping[str, str] | None = None,
        segmenter: str | None = None,
        user_dict: Words | None = None,
        stop_words: Words | None = None,
        synonyms: Words | None = None,
        jobs: int | None = None,
    ) -> None:
        self.classifier, self.cost, self.options, self.weighting = classifier, cost, options, weighting
        self.selector, self.top, self.selector_options = selector, top, selector_options
        self.features, self.unlabelled, self.ignore_unlabelled = features, unlabelled, ignore_unlabelled
        self.columns, self.segmenter, self.jobs = columns, segmenter, jobs
        self.user_dict, self.stop_words, self.synonyms = user_dict, stop_words, synonyms

    def fit(self, X: Documents, y: ArrayLike | None = None) -> Self:
        """Without `y`, the labels are those of `X` itself: a column, or subfolders."""
        options = dict(self.options or {}) | ({} if self.cost is None else {"cost": self.cost})
        files = feature_files(self.features)
        recipe = recipe_of(files, None, self.classifier, self.weighting, self.ignore_unlabelled, options)
        if not self.selector and (self.top is not None or self.selector_options):
            raise OptionError('top and selector_options need a selector, such as selector="chi"')
        documents, reading = self._with_labels(X, y, corpus_options(self.get_params()))
        (corpus,) = load_for(recipe, {"the training texts": documents}, reading)
        if self.selector:
            recipe = recipe._replace(files=[*files, self._selected(self.selector, corpus, reading)])
        training = count_for_training(corpus, None, recipe, reading.workers)
        return self._keep(Trained.of(training, recipe, given_labels(corpus), reading.workers))

    def _selected(self, selector: str, corpus: Corpus, reading: CorpusOptions) -> FeatureFile:
        """With no provenance: the terms have seen only the documents that the model itself records."""
        settings = selector_settings(selector, self.selector_options or {})
        table = feature_table(corpus, selector, whole("top", self.top), reading.workers, settings)
        return FeatureFile(NAME, [str(row[table.columns.index("term")]) for row in table.rows], None)

    def _keep(self, trained: Trained) -> Self:
        self._trained = trained
        labels = np.array(as_given(trained.model.labels.tolist(), trained.numbers))
        # scikit-learn wants 2 before 10, where the model has "10" before "2".
        self._order = labels.argsort()
        self.classes_ = labels[self._order]
        return self

    def _labels(self, y: Any) -> pd.Series:
        """With None for each mark of an unlabelled text."""
        labels = column(y, "y").astype(object)
        marks = {"" if self.unlabelled is None else cell(self.unlabelled)}
        cells = list(map(cell, labels))
        if "-1" in cells and self.unlabelled is None:
            # scikit-learn's mark. Among numbers it may also be a class, as in -1, 0 and 1 for sentiment.
            if {isinstance(label, str) for label, text in zip(labels, cells, strict=True) if text} == {0, 1}:
                marks.add("-1")
            elif len(set(cells) - {""}) > 2:
                log.warning("-1 is taken for a class; if it marks unlabelled texts, give unlabelled=-1")
        return labels.where([bool(text) and text not in marks for text in cells], None)

    def _with_labels(self, X: Documents, y: Any, reading: CorpusOptions) -> tuple[Documents, CorpusOptions]:
        if y is None or (isinstance(X, Corpus) and list(map(cell, column(y, "y"))) == X.labels.tolist()):
            if self.unlabelled is not None:
                raise OptionError("unlabelled marks values of y; give texts or a DataFrame, and y")
            return X, reading
        labels = self._labels(y)
        return with_labels(X, labels if isinstance(y, pd.Series) else labels.tolist(), reading)

    def _reading(self) -> CorpusOptions:
        """The word lists are in the model, so their files need not exist any more."""
        check_is_fitted(self)
        return corpus_options({"columns": self.columns, "jobs": self.jobs})

    def _count(self, X: Documents) -> tuple[Counted, NDArray[np.bool_]]:
        """The counts of the documents that could be read, and which of the answers are theirs."""
        reading = self._reading()
        if not (is_path(X) or isinstance(X, Corpus)):
            frame = document_frame(X)
            X, reading = with_labels(frame, [None] * len(frame), reading)
        test = self._trained.read_test(X, reading)
        answered = test.corpus.entries if isinstance(X, Corpus) else test.corpus.listing
        return test, np.array([not entry.skipped for entry in answered if not entry.excluded])

    def predict(self, X: Documents) -> NDArray[Any]:
        """One of `classes_` for each text. Where the command predicts nothing, this gives the first class."""
        test, is_read = self._count(X)
        model = self._trained.model
        labels = np.full(len(is_read), "", model.labels.dtype)
        labels[is_read] = predict(model, test.counts, self._reading().workers, explain=False).labels
        if unknown := int((labels == "").sum()):
            log.warning(
                "No known term in %s, given the class %s; `predictions` leaves those blank",
                counted(unknown, "text"),
                self.classes_[0],
            )
        place = {label: number for number, label in enumerate(model.labels[self._order].tolist())}
        predicted: NDArray[Any] = self.classes_[[place.get(label, 0) for label in labels.tolist()]]
        return predicted

    def decision_function(self, X: Documents) -> NDArray[np.float64]:
        """(texts, `classes_`); with two classes, the second's lead over the first. 0 with no known term."""
        test, is_read = self._count(X)
        scores = np.zeros((len(is_read), len(self.classes_)))
        scores[is_read] = class_scores(self._trained.model, test.counts, self._reading().workers)
        scores = scores[:, self._order]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predictions(self, X: Documents, y: ArrayLike | None = None) -> pd.DataFrame:
        """The table that `classify` writes, with each answer's confidence and deciding terms."""
        reading = self._reading()
        if y is not None:
            X, reading = self._with_labels(X, y, reading)
        return self._trained.predictions(self._trained.read_test(X, reading), reading.workers)

    def score(self, X: Documents, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy on the texts that have a label."""
        truth = np.array([label_key(cell(label)) for label in self._labels(y)])
        predicted = np.array([label_key(cell(label)) for label in self.predict(X).tolist()])
        if len(truth) != len(predicted) or not any(truth):
            raise InputError(f"y must have an item for each of the {len(predicted):,} texts, and some labels")
        weights = (truth != "") * np.asarray(1 if sample_weight is None else sample_weight)
        return float(np.average(truth == predicted, weights=weights))

    def save(self, path: File) -> None:
        """Write the .npz file that `textfs classify --model` reads. Unlike a pickle, it holds no code."""
        check_is_fitted(self)
        self._trained.write(path)

    @classmethod
    def load(cls, path: File) -> Self:
        """From `save` or `textfs classify --save-model`."""
        trained = Trained.read(path)
        options, tokeniser = dict(trained.origin.provenance.options), trained.origin.provenance.tokeniser
        options.pop(NUMERIC_LABELS, None)
        return cls(
            options.pop("classifier"),
            weighting=options.pop("weighting"),
            options=options,
            features=list(trained.origin.written.values()) or None,
            segmenter=tokeniser.segmenter,
            user_dict=tokeniser.user_dict or None,
            stop_words=tokeniser.stop_words or None,
            synonyms=tokeniser.synonyms or None,
        )._keep(trained)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
