"""The config, checked in full before any work."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textfs_cli.classifiers.methods import CLASSIFIERS, DEFAULT_CLASSIFIER
from textfs_cli.core.errors import InputError, OptionError, naming
from textfs_cli.ingest.toml_files import BACKSLASH, parse_toml
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.metrics.grid import NO_PROJECTION
from textfs_cli.selection.selectors import DEFAULT_SELECTOR, SELECTORS
from textfs_cli.steps.compare.datasets import CORPUS_KEYS, Dataset, Sources, read_datasets, reading_options
from textfs_cli.steps.compare.lineups import Lineup, read_lineup
from textfs_cli.steps.compare.methods import Method, MethodFinder
from textfs_cli.steps.compare.values import (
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
_MOST_REPEATS = 100
KEYS = (
    *("train", "test", "corpus", "folds", "test_share", "repeats"),
    *("selectors", "top", "projections", "classifiers", "weighting", "baseline", "seed", "title"),
    *CORPUS_KEYS,
)


@dataclass(frozen=True)
class Config:
    """Each field is named after its key. `lineups` and `baselines` are by kind of method."""

    title: str
    datasets: list[Dataset]
    folds: int
    test_share: float | None
    repeats: int
    lineups: dict[str, Lineup]
    top: tuple[int | None, ...]
    weighting: str
    baselines: dict[str, str]
    seed: int
    options: CorpusOptions

    @property
    def selectors(self) -> list[Method]:
        return self.lineups["selector"].methods

    @property
    def projections(self) -> list[Method]:
        return self.lineups["projection"].methods

    @property
    def classifiers(self) -> list[Method]:
        return self.lineups["classifier"].methods


def read_config(path: Path, sources: Sources | None = None, options: CorpusOptions | None = None) -> Config:
    """Whatever `sources` and `options` give, from the command line, wins over the file."""
    if not path.is_file():
        raise InputError(
            f"{path} {'is a folder' if path.is_dir() else 'does not exist'}; name a .toml config"
        )
    if sources and sources.corpus and (sources.train or sources.test):
        raise OptionError("give --corpus, or --train and --test, but not both")
    with naming(path):
        return make_config(
            {"title": path.stem} | parse_toml(path.read_bytes()), path.parent, sources, options
        )


def make_config(
    keys: Mapping[str, Any],
    folder: Path = Path(),
    sources: Sources | None = None,
    options: CorpusOptions | None = None,
) -> Config:
    """From a config's keys, with paths relative to `folder`.

    A program may also give a `Corpus` for a path, and a function, list or classifier for its name.
    """
    table, given = underscored(keys), options or CorpusOptions()
    _check_keys(table)

    def locate(value: Any) -> Path:
        if isinstance(value, Path):
            return protect(folder / value)
        if re.search("[\0-\x1f]", typed("a path", value, str)):
            raise InputError(f"the path {value!r} holds a control character: {BACKSLASH}")
        if not value.strip():
            raise OptionError("a path is empty; fill it in")
        return protect(folder / Path(value.replace("\\", "/")).expanduser())

    options = reading_options(table, given, locate)
    seed = whole_number("seed", table.get("seed", 0), 0)
    if seed >= 2**32:
        raise OptionError(f"seed must be below {2**32}")
    share = typed("test_share", table["test_share"], float) if "test_share" in table else None
    if share is not None and not 0 < share < 1:
        raise OptionError(f"test_share must be between 0 and 1, not {share:g}")
    if (repeats := whole_number("repeats", table.get("repeats", 1), 1)) > _MOST_REPEATS:
        raise OptionError(f"repeats must be {_MOST_REPEATS} or fewer, not {repeats}")
    datasets = read_datasets(table, sources or Sources(), given, locate)
    if repeats > 1 and all(len(dataset.sides) == 2 for dataset in datasets):
        raise OptionError("repeats divide a corpus anew, but train and test are fixed; give corpus instead")
    finder = MethodFinder(locate, seed, options.encoding)
    defaults = {"selector": DEFAULT_SELECTOR, "projection": NO_PROJECTION, "classifier": DEFAULT_CLASSIFIER}
    lineups = {
        kind: read_lineup(kind, table.get(f"{kind}s", usual), finder) for kind, usual in defaults.items()
    }
    return Config(
        title=typed("title", table.get("title", "comparison"), str),
        datasets=datasets,
        folds=whole_number("folds", table.get("folds", DEFAULT_FOLDS), 2),
        test_share=share,
        repeats=repeats,
        lineups=lineups,
        top=read_sizes(table.get("top", "auto")),
        weighting=read_weighting(table.get("weighting", DEFAULT_WEIGHTING)),
        baselines=_baselines(table, lineups),
        seed=seed,
        options=options,
    )


def _check_keys(table: dict[str, Any]) -> None:
    for key, value in table.items():
        if isinstance(value, dict) and key in (*SELECTORS, *PROJECTIONS, *CLASSIFIERS, "options"):
            raise OptionError(
                f'[{key}] is no key; give options in the lists, as {{ method = "knn", k = 10 }}'
            )
    if "sweep" in table:
        raise OptionError('a sweep belongs to a method, as { method = "knn", sweep = { k = [5, 10, 20] } }')
    refuse_unknown(list(table), KEYS, "key")
    if {"train", "test"} & table.keys() and (clash := {"corpus", "folds", "test_share"} & table.keys()):
        raise OptionError(
            f"{min(clash)} cannot stand beside train and test; give those, or corpus with folds"
        )
    if {"folds", "test_share"} <= table.keys():
        raise OptionError("folds and test_share are two ways to divide the corpus; keep one")


def _baselines(table: dict[str, Any], lineups: dict[str, Lineup]) -> dict[str, str]:
    """What the others of each kind are tested against: one named, or the user's own, or the first."""
    named = (
        [typed("baseline", name, str) for name in as_list("baseline", table["baseline"])]
        if "baseline" in table
        else []
    )
    eligible = {
        kind: {m.name: m for m in lineup.methods if m.name not in lineup.aside} | lineup.leaders
        for kind, lineup in lineups.items()
    }
    refuse_unknown(named, [name for methods in eligible.values() for name in methods], "baseline")
    baselines = {}
    for kind, lineup in lineups.items():
        chosen = [method for name, method in eligible[kind].items() if name in named]
        if len(chosen) > 1:
            raise OptionError(f"baseline names {len(chosen)} {kind}s; keep one of each kind")
        leaders = list(lineup.leaders.values())
        baselines[kind] = (chosen or [method for method in leaders if method.is_users] or leaders)[0].name
    return baselines
