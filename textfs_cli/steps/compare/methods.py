"""The entries of a config's lists of selectors, projections and classifiers."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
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
from textfs_cli.selection.layer_terms import SEEDINGS
from textfs_cli.selection.ranking import Sample
from textfs_cli.selection.selectors import DEFAULT_TOP, SELECTORS
from textfs_cli.steps.compare.own_function import OwnFunction
from textfs_cli.vectors.projections import PROJECTIONS
from textfs_cli.vectors.weighting import WEIGHTINGS

NO_SELECTION, NO_PROJECTION = "all", "none"

# Each kind's methods, and the keys that its entries take besides a method's own options.
_KINDS: dict[str, tuple[MethodTable, tuple[str, ...]]] = {
    "selector": (SELECTORS, ("top",)),
    "projection": ({NO_PROJECTION: lambda: None, **PROJECTIONS}, ("dims",)),
    "classifier": (CLASSIFIERS, ("weighting",)),
}
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


@dataclass(frozen=True)
class Method:
    """`name` is what the tables call it. `own` is a user's function or ranked list, which `method` names."""

    name: str
    method: str
    options: dict[str, Any] = field(default_factory=dict)
    own: OwnFunction | FeatureFile | None = None
    top: tuple[int | None, ...] | None = None
    dims: int | None = None
    weighting: str | None = None

    @property
    def default_top(self) -> int | None:
        """How many terms a selector keeps unless told. A ranked list keeps them all."""
        if self.own:
            return DEFAULT_TOP if isinstance(self.own, OwnFunction) else None
        return SELECTORS[self.method].default_top

    @property
    def depends_on_top(self) -> bool:
        return not self.own and SELECTORS[self.method].depends_on_top

    def __str__(self) -> str:
        options = {"dims": self.dims, **self.options}
        listed = ", ".join(f"{key}={value}" for key, value in options.items() if value is not None)
        return f"{self.method}({listed})" if listed else self.method


def refuse_unknown(given: Sequence[str], valid: Sequence[str], what: str) -> None:
    for name in given:
        if name not in valid:
            hint = "".join(f" (perhaps {close})" for close in get_close_matches(name.lower(), valid, 1))
            raise OptionError(f"unknown {what} {name!r}{hint}; choose from {', '.join(valid)}")


def typed(key: str, value: Any, *types: type) -> Any:
    """`value`, if it has one of the types. A whole number serves as a float, but true is no number."""
    if type(value) is int and float in types and int not in types:
        return float(value)
    if type(value) not in types:
        wanted = " or ".join(_TYPE_NAMES.get(kind, "a table") for kind in types if kind is not type(None))
        raise OptionError(f"{key} must be {wanted}, not {value!r}")
    return value


def whole_number(key: str, value: Any, least: int) -> int:
    if typed(key, value, int) < least:
        raise OptionError(f"{key} must be {least} or more, not {value}")
    return int(value)


def as_list(key: str, value: Any) -> list[Any]:
    if value == []:
        raise OptionError(f"{key} is empty; list one value or more, or leave it out")
    return value if isinstance(value, list) else [value]


def read_sizes(value: Any) -> tuple[int | None, ...]:
    """The distinct values of `top`; None leaves the number of terms to the selector."""
    sizes = as_list("top", value)
    return tuple(dict.fromkeys(None if size == "auto" else whole_number("top", size, 1) for size in sizes))


def read_weighting(value: Any) -> str:
    look_up(WEIGHTINGS, typed("weighting", value, str), "weighting")
    return str(value)


def underscored(table: Mapping[str, Any]) -> dict[str, Any]:
    """Keys may be spelt with hyphens, as the options of the commands are."""
    keys = [key.replace("-", "_") for key in table]
    if twice := [key for key, times in Counter(keys).items() if times > 1]:
        raise OptionError(f"{twice[0]} is given twice; delete one")
    return dict(zip(keys, table.values(), strict=True))


@dataclass(frozen=True)
class MethodReader:
    """`locate` turns a path as written in the config into one to open."""

    locate: Callable[[str], Path]
    seed: int
    encoding: str | None

    def read(self, kind: str, value: Any) -> list[Method]:
        """Entries are names, or tables with a `method`. Variants of a method are named by their options."""
        entries = [
            underscored(entry) if isinstance(entry, dict) else {"method": entry}
            for entry in as_list(f"{kind}s", value)
        ]
        methods = [self._method(kind, entry) for entry in entries]
        uses = Counter(method.name for method in methods)
        for place, (method, entry) in enumerate(zip(methods, entries, strict=True)):
            if uses[method.name] > 1 and "name" not in entry:
                given = (f"{key}={value}" for key, value in entry.items() if key != "method")
                methods[place] = replace(method, name=" ".join([method.name, *given]))
        if twice := [name for name, times in Counter(method.name for method in methods).items() if times > 1]:
            raise OptionError(f'two {kind}s are called {twice[0]}; delete one, or give it name = "..."')
        return methods

    def _method(self, kind: str, entry: dict[str, Any]) -> Method:
        table, shared = _KINDS[kind]
        if "method" not in entry:
            raise OptionError(f'a {kind} with the keys {", ".join(entry)} lacks method = "..."; add it')
        name = method = typed(f"each {kind}", entry["method"], str)
        options = {key: value for key, value in entry.items() if key not in ("method", "name", *shared)}
        own: OwnFunction | FeatureFile | None = None
        if kind == "selector" and OwnFunction.is_named_by(method):
            own = OwnFunction.load(method, self.locate)
            name, known = own.name, own.option_names(options)
        elif kind == "selector" and {".", "/", "\\"} & set(method):
            (own,) = read_feature_files([self.locate(method)], self.encoding)
            name, known = own.path.stem, []
        else:
            refuse_unknown([method], list(table), kind)
            known = list(option_defaults(table[method]))
        refuse_unknown(list(options), ["method", "name", *shared, *known], f"{name} option")
        if own is None:
            options = settle_options(
                table, method, kind, {"seed": self.seed} | _checked(table[method], options)
            )
            if any(isinstance(entry.get(key), str) for key in options):
                _rehearse(kind, method, options)
        if "dims" in entry and method == NO_PROJECTION:
            raise OptionError(f"the projection {NO_PROJECTION} has no dims; delete them")
        return Method(
            typed("name", entry.get("name", name), str).strip() or name,
            method,
            options,
            own,
            read_sizes(entry["top"]) if "top" in entry else None,
            whole_number("dims", entry["dims"], 1) if "dims" in entry else None,
            read_weighting(entry["weighting"]) if "weighting" in entry else None,
        )


def _rehearse(kind: str, method: str, options: dict[str, Any]) -> None:
    """Run a method on two documents, so that it refuses a misspelt value now and not after an hour."""
    counts, classes = csr_array(np.eye(2, dtype=np.float32)), np.arange(2)
    if "seeding" in options:
        look_up(SEEDINGS, options["seeding"], "seeding")
    if kind == "selector" and not SELECTORS[method].needs_text:
        SELECTORS[method].function(Sample(counts, classes), 1, **options)
    elif kind == "classifier":
        CLASSIFIERS[method](counts, classes, np.ones(2, np.float32), Workers(1), **options)


def _checked(row: Any, options: dict[str, Any]) -> dict[str, Any]:
    parameters = option_parameters(row)
    return {key: typed(key, value, *option_types(parameters[key])) for key, value in options.items()}
