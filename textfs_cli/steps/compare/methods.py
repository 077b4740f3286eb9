"""The entries of a config's lists of selectors, projections and classifiers."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import Parameter
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.classifiers.methods import CLASSIFIERS
from textfs_cli.core.errors import OptionError, look_up
from textfs_cli.core.methods import (
    MethodTable,
    option_defaults,
    option_parameters,
    option_types,
    settle_options,
)
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.feature_lists import FeatureFile, read_feature_files
from textfs_cli.metrics.grid import NO_PROJECTION, NO_SELECTION
from textfs_cli.selection.four_layer import chosen_layers
from textfs_cli.selection.layer_terms import SEEDINGS
from textfs_cli.selection.ranking import Sample
from textfs_cli.selection.selectors import DEFAULT_TOP, SELECTORS
from textfs_cli.steps.compare.own_classifier import OwnClassifier
from textfs_cli.steps.compare.own_code import OwnCode
from textfs_cli.steps.compare.own_function import OwnFunction
from textfs_cli.steps.compare.values import (
    as_list,
    read_sizes,
    read_weighting,
    refuse_unknown,
    typed,
    whole_number,
)
from textfs_cli.vectors.projections import PROJECTIONS

BIGRAMS = "bigrams"

# Each kind's methods, and the keys that its entries take besides a method's own options.
_KINDS: dict[str, tuple[MethodTable, tuple[str, ...]]] = {
    "selector": (ChainMap[str, Any]({BIGRAMS: lambda: None}, SELECTORS), ("top",)),
    "projection": ({NO_PROJECTION: lambda: None, **PROJECTIONS}, ("dims",)),
    "classifier": (CLASSIFIERS, ("weighting",)),
}

Own = OwnFunction | OwnClassifier | FeatureFile


@dataclass(frozen=True)
class Method:
    """`name` is what the tables call it. `own` is a user's code or ranked list, which `method` names."""

    name: str
    method: str
    options: dict[str, Any] = field(default_factory=dict)
    own: Own | None = field(default=None, compare=False)
    top: tuple[int | None, ...] | None = None
    dims: int | None = None
    weighting: str | None = None

    @property
    def keeps_everything(self) -> bool:
        return not self.own and self.method in (NO_SELECTION, BIGRAMS)

    @property
    def default_top(self) -> int | None:
        """How many terms a selector keeps unless told. A ranked list keeps them all."""
        if self.own:
            return DEFAULT_TOP if isinstance(self.own, OwnFunction) else None
        return SELECTORS[self.method].default_top

    @property
    def depends_on_top(self) -> bool:
        return not self.own and SELECTORS[self.method].depends_on_top

    @property
    def is_users(self) -> bool:
        return bool(self.own) and not self.method.startswith("sklearn.")

    @property
    def leak_checked(self) -> bool:
        return not isinstance(self.own, FeatureFile) or self.own.provenance is not None

    def __str__(self) -> str:
        options = {"dims": self.dims, **self.options}
        listed = ", ".join(f"{key}={value}" for key, value in options.items() if value is not None)
        return f"{self.method}({listed})" if listed else self.method


@dataclass(frozen=True)
class Recipe:
    """What an entry's `method` names, from which each setting of its options is made."""

    kind: str
    name: str
    method: str
    own: Own | None
    seed: int

    @property
    def defaults(self) -> dict[str, Any]:
        if self.own is None:
            return option_defaults(_KINDS[self.kind][0][self.method])
        return self.own.option_defaults if isinstance(self.own, OwnCode) else {}

    def made(self, name: str, settings: Mapping[str, Any]) -> Method:
        _, shared = _KINDS[self.kind]
        options = {key: value for key, value in settings.items() if key not in shared}
        if not (isinstance(self.own, OwnCode) and self.own.takes_any_option):
            known = ["method", "name", "sweep", *shared, *self.defaults]
            refuse_unknown(list(options), known, f"{self.name} option")
        if isinstance(self.own, OwnClassifier):
            self.own.check(options)
        elif isinstance(self.own, OwnFunction):
            self.own.check()
        elif self.own is None:
            options = checked_options(self.kind, self.method, options, self.seed)
        taken = {key: value for key, value in settings.items() if key in shared}
        if "dims" in taken and self.method == NO_PROJECTION:
            raise OptionError(f"the projection {NO_PROJECTION} has no dims; delete them")
        return Method(
            name,
            self.method,
            options,
            self.own,
            read_sizes(taken["top"]) if "top" in taken else None,
            whole_number("dims", taken["dims"], 1) if "dims" in taken else None,
            read_weighting(taken["weighting"]) if "weighting" in taken else None,
        )


@dataclass(frozen=True)
class MethodFinder:
    """`locate` turns a path as written in the config into one to open."""

    locate: Callable[[str], Path]
    seed: int
    encoding: str | None

    def find(self, kind: str, method: Any) -> Recipe:
        own = self._own(kind, method)
        if own is None:
            refuse_unknown([method], list(_KINDS[kind][0]), kind)
            return Recipe(kind, method, method, None, self.seed)
        if isinstance(own, FeatureFile):
            return Recipe(
                kind, own.path.stem, method if isinstance(method, str) else own.path.name, own, self.seed
            )
        written = method if isinstance(method, str) else f"{own.source}:{own.name}"
        return Recipe(kind, own.name, written, own, self.seed)

    def _own(self, kind: str, method: Any) -> Own | None:
        if kind == "selector" and isinstance(method, FeatureFile):
            return method
        if kind == "selector" and callable(method):
            return OwnFunction.of(method)
        if kind == "classifier" and (callable(method) or hasattr(method, "fit")):
            return OwnClassifier.of(method) if callable(method) else OwnClassifier.like(method)
        typed(f"each {kind}", method, str)
        if kind == "selector" and OwnCode.is_named_by(method):
            return OwnFunction.load(method, self.locate)
        if kind == "selector" and {".", "/", "\\"} & set(method):
            return read_feature_files([self.locate(method)], self.encoding)[0]
        if kind == "classifier" and OwnCode.is_named_by(method):
            return OwnClassifier.load(method, self.locate)
        # As scikit-learn's own pages write it: sklearn.svm.LinearSVC
        if kind == "classifier" and OwnCode.is_named_by(dotted := ":".join(method.rsplit(".", 1))):
            return OwnClassifier.load(dotted, self.locate)
        return None


def checked_options(kind: str, method: str, given: Mapping[str, Any], seed: int = 0) -> dict[str, Any]:
    """All the options of one of textfs's methods, with the names, types and values of those given checked."""
    table = _KINDS[kind][0]
    parameters = option_parameters(look_up(table, method, kind))
    checked = {
        key: _checked(key, value, parameters[key]) for key, value in given.items() if key in parameters
    }
    options = settle_options(table, method, kind, {"seed": seed, **given, **checked})
    if checked:
        _rehearse(kind, method, options, any(isinstance(value, str) for value in checked.values()))
    return options


def _rehearse(kind: str, method: str, options: dict[str, Any], has_words: bool) -> None:
    """Run a method on two documents, so that it refuses a bad value now and not after an hour.

    A selector's numbers may suit only a real vocabulary, so it is run only to check its words.
    """
    counts, classes = csr_array(np.eye(2, dtype=np.float32)), np.arange(2)
    if "seeding" in options:
        look_up(SEEDINGS, options["seeding"], "seeding")
    if "layers" in options:
        chosen_layers(options["layers"])
    if kind == "selector" and has_words and not SELECTORS[method].needs_text:
        SELECTORS[method].function(Sample(counts, classes), 1, **options)
    elif kind == "classifier":
        CLASSIFIERS[method](counts, classes, np.ones(2, np.float32), Workers(1), **options)


def _checked(key: str, value: Any, parameter: Parameter) -> Any:
    types = option_types(parameter)
    if list in types:
        return [typed(f"each of {key}", item, int) for item in as_list(key, value)]
    return typed(key, value, *types)
