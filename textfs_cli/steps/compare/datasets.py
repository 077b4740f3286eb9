"""The corpora that a config names, each with its own settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import OptionError
from textfs_cli.loading.corpora import Loadable
from textfs_cli.loading.listing import HeldTable
from textfs_cli.loading.options import OPTIONS, CorpusOptions
from textfs_cli.steps.compare.values import (
    as_list,
    refuse_unknown,
    repeated,
    typed,
    underscored,
    whole_number,
)

# The field of `CorpusOptions` that each key sets. Where to run is left to the command line.
_READING_KEYS = {
    ("as" if name == "kind" else name): name for name in OPTIONS if name not in ("jobs", "scheduler")
}
# What a corpus's own table may say in place of the config.
CORPUS_KEYS = ("drop_duplicates", "largest_classes", *_READING_KEYS)

Locate = Callable[[Any], Path]


class Sources(NamedTuple):
    """From the command line: either corpora to divide, or `train` and `test`."""

    corpus: Sequence[Path] = ()
    train: Path | None = None
    test: Path | None = None


class Dataset(NamedTuple):
    """`sides` is one corpus to divide, or a training and a test corpus. A program may give them loaded."""

    name: str
    sides: tuple[Loadable, ...]
    drop_duplicates: bool
    largest_classes: int | None
    options: CorpusOptions


def reading_options(table: Mapping[str, Any], given: CorpusOptions, locate: Locate) -> CorpusOptions:
    options = CorpusOptions.checked({name: table.get(key) for key, name in _READING_KEYS.items()}, locate)
    overrides = {f.name: value for f in fields(CorpusOptions) if (value := getattr(given, f.name))}
    return replace(options, **overrides)


def read_datasets(
    table: Mapping[str, Any], given: Sources, given_options: CorpusOptions, locate: Locate
) -> list[Dataset]:
    def side(value: Any) -> Loadable:
        return value if isinstance(value, Corpus | HeldTable) else locate(value)

    def dataset(sides: tuple[Loadable, ...], own: Mapping[str, Any]) -> Dataset:
        keys = {**table, **own}
        return Dataset(
            typed("name", own.get("name", ""), str).strip(),
            sides,
            typed("drop_duplicates", keys.get("drop_duplicates", False), bool),
            whole_number("largest_classes", keys["largest_classes"], 2)
            if "largest_classes" in keys
            else None,
            reading_options(keys, given_options, locate),
        )

    entries = map(_as_table, as_list("corpus", table["corpus"]) if "corpus" in table else [])
    listed = [
        dataset(tuple(side(entry[key]) for key in ("path", "train", "test") if key in entry), entry)
        for entry in entries
    ]
    train, test = (side(table[key]) if key in table else None for key in ("train", "test"))
    train, test = given.train or train, given.test or test
    if given.corpus:
        listed = [dataset((path,), {}) for path in given.corpus]
    elif train and test:
        listed = [dataset((train, test), {})]
    elif train or test or not listed:
        raise OptionError("give both train and test, or one corpus to divide into folds")
    return _named(listed)


def _as_table(written: Any) -> dict[str, Any]:
    entry = underscored(written) if isinstance(written, dict) else {"path": written}
    refuse_unknown(list(entry), ["path", "train", "test", "name", *CORPUS_KEYS], "key of a corpus")
    if entry.keys() & {"path", "train", "test"} not in ({"path"}, {"train", "test"}):
        raise OptionError('give each corpus either path = "...", or train and test')
    return entry


def _named(datasets: list[Dataset]) -> list[Dataset]:
    """A corpus with no name is called after its file or, where two are alike, its folder too."""
    paths = [side.resolve() if isinstance(side, Path) else Path(side.name) for _, (side, *_), *_ in datasets]
    names = [dataset.name or path.stem for dataset, path in zip(datasets, paths, strict=True)]
    shared = repeated(names)
    named = [
        dataset._replace(name=dataset.name or (f"{path.parent.name}/{path.name}" if name in shared else name))
        for dataset, path, name in zip(datasets, paths, names, strict=True)
    ]
    if twice := repeated(dataset.name for dataset in named):
        raise OptionError(
            f'two corpora are called {twice[0]}; delete one, or write {{ path = "...", name = "..." }}'
        )
    return named
