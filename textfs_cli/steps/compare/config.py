"""The config file, checked in full before any work."""

import re
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from textfs_cli.classifiers.methods import CLASSIFIERS, DEFAULT_CLASSIFIER
from textfs_cli.core.errors import InputError, OptionError, naming
from textfs_cli.ingest.toml_files import BACKSLASH, parse_toml
from textfs_cli.loading.options import OPTIONS, CorpusOptions
from textfs_cli.selection.selectors import DEFAULT_SELECTOR, SELECTORS
from textfs_cli.steps.compare.methods import (
    NO_PROJECTION,
    Method,
    MethodReader,
    as_list,
    read_sizes,
    read_weighting,
    refuse_unknown,
    typed,
    underscored,
    whole_number,
)
from textfs_cli.store.guard import protect
from textfs_cli.vectors.projections import PROJECTIONS
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING

DEFAULT_FOLDS = 4
# The field of `CorpusOptions` that each key sets. Where to run is left to the command line.
_CORPUS_KEYS = {
    ("as" if name == "kind" else name): name for name in OPTIONS if name not in ("jobs", "scheduler")
}
KEYS = (
    *("train", "test", "corpus", "folds", "test_share", "drop_duplicates", "largest_classes"),
    *("selectors", "top", "projections", "classifiers", "weighting", "baseline", "seed", "title"),
    *_CORPUS_KEYS,
)


class Sources(NamedTuple):
    """Either one `corpus` to divide, or `train` and `test`."""

    corpus: Path | None = None
    train: Path | None = None
    test: Path | None = None


@dataclass(frozen=True)
class Config:
    """Each field is named after its key. `baselines` has a method's name for each kind."""

    title: str
    sources: Sources
    folds: int
    test_share: float | None
    drop_duplicates: bool
    largest_classes: int | None
    selectors: list[Method]
    top: tuple[int | None, ...]
    projections: list[Method]
    classifiers: list[Method]
    weighting: str
    baselines: dict[str, str]
    seed: int
    options: CorpusOptions


def read_config(path: Path, sources: Sources, options: CorpusOptions) -> Config:
    """Whatever `sources` and `options` give, from the command line, wins over the file."""
    if not path.is_file():
        raise InputError(
            f"{path} {'is a folder' if path.is_dir() else 'does not exist'}; name a .toml config"
        )
    if sources.corpus and (sources.train or sources.test):
        raise OptionError("give --corpus, or --train and --test, but not both")
    with naming(path):
        return _config(underscored(parse_toml(path.read_bytes())), path, sources, options)


def _config(table: dict[str, Any], path: Path, given: Sources, given_options: CorpusOptions) -> Config:
    for key, value in table.items():
        if isinstance(value, dict) and key in (*SELECTORS, *PROJECTIONS, *CLASSIFIERS, "options"):
            raise OptionError(
                f'[{key}] is no key; give options in the lists, as {{ method = "knn", k = 10 }}'
            )
    refuse_unknown(list(table), KEYS, "key")

    def locate(value: Any) -> Path:
        if re.search("[\0-\x1f]", typed("a path", value, str)):
            raise InputError(f"the path {value!r} holds a control character: {BACKSLASH}")
        if not value.strip():
            raise OptionError("a path is empty; fill it in")
        return protect(path.parent / Path(value.replace("\\", "/")).expanduser())

    options = CorpusOptions.checked({name: table.get(key) for key, name in _CORPUS_KEYS.items()}, locate)
    overrides = {f.name: value for f in fields(CorpusOptions) if (value := getattr(given_options, f.name))}
    options = replace(options, **overrides)
    seed = whole_number("seed", table.get("seed", 0), 0)
    if seed >= 2**32:
        raise OptionError(f"seed must be below {2**32}")
    share = typed("test_share", table["test_share"], float) if "test_share" in table else None
    if share is not None and not 0 < share < 1:
        raise OptionError(f"test_share must be between 0 and 1, not {share:g}")
    sources = _sources(
        table, Sources(*(locate(table[key]) if key in table else None for key in Sources._fields)), given
    )
    reader = MethodReader(locate, seed, options.encoding)
    defaults = {"selector": DEFAULT_SELECTOR, "projection": NO_PROJECTION, "classifier": DEFAULT_CLASSIFIER}
    methods = {kind: reader.read(kind, table.get(f"{kind}s", default)) for kind, default in defaults.items()}
    return Config(
        title=typed("title", table.get("title", path.stem), str),
        sources=sources,
        folds=whole_number("folds", table.get("folds", DEFAULT_FOLDS), 2),
        test_share=share,
        drop_duplicates=typed("drop_duplicates", table.get("drop_duplicates", False), bool),
        largest_classes=whole_number("largest_classes", table["largest_classes"], 2)
        if "largest_classes" in table
        else None,
        selectors=methods["selector"],
        top=read_sizes(table.get("top", "auto")),
        projections=methods["projection"],
        classifiers=methods["classifier"],
        weighting=read_weighting(table.get("weighting", DEFAULT_WEIGHTING)),
        baselines=_baselines(table, methods),
        seed=seed,
        options=options,
    )


def _sources(table: dict[str, Any], written: Sources, given: Sources) -> Sources:
    if {"train", "test"} & table.keys() and (clash := {"corpus", "folds", "test_share"} & table.keys()):
        raise OptionError(
            f"{min(clash)} cannot stand beside train and test; give those, or corpus with folds"
        )
    if {"folds", "test_share"} <= table.keys():
        raise OptionError("folds and test_share are two ways to divide the corpus; keep one")
    if given.corpus:
        return given
    if written.corpus and not any(given):
        return written
    sources = Sources(None, given.train or written.train, given.test or written.test)
    if not (sources.train and sources.test):
        raise OptionError("give both train and test, or one corpus to divide into folds")
    return sources


def _baselines(table: dict[str, Any], methods: dict[str, list[Method]]) -> dict[str, str]:
    """What the others of each kind are tested against: one named, or the user's own, or the first."""
    named = (
        [typed("baseline", name, str) for name in as_list("baseline", table["baseline"])]
        if "baseline" in table
        else []
    )
    refuse_unknown(named, [method.name for kind in methods.values() for method in kind], "baseline")
    baselines = {}
    for kind, listed in methods.items():
        chosen = [method for method in listed if method.name in named]
        if len(chosen) > 1:
            raise OptionError(f"baseline names {len(chosen)} {kind}s; keep one of each kind")
        baselines[kind] = (chosen or [method for method in listed if method.own] or listed)[0].name
    return baselines
