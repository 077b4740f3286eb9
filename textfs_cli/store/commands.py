"""`@writes`: all that a command's step says about its files."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.store.atomic import is_stream, together
from textfs_cli.store.guard import Guard, guarding, same_file
from textfs_cli.store.own_outputs import Standing, standing

P = ParamSpec("P")
R = TypeVar("R")

# These suffixes promise a format to other programs. Any other name, such as x.csv.tmp, is the user's affair.
_FORMAT_SUFFIXES = {
    *(".csv", ".tsv", ".xlsx", ".xls", ".ods", ".et", ".json", ".jsonl", ".xml", ".toml", ".yaml", ".yml"),
    *(
        ".arff",
        ".libsvm",
        ".svm",
        ".parquet",
        ".feather",
        ".npz",
        ".npy",
        ".mat",
        ".pkl",
        ".pickle",
        ".joblib",
    ),
    *(".sav", ".dta", ".rds", ".rdata", ".h5", ".db", ".sqlite", ".gexf", ".graphml", ".ris", ".bib"),
    *(".docx", ".doc", ".rtf", ".pdf", ".html", ".htm", ".md", ".tex", ".svg", ".png", ".zip", ".gz"),
}


class File:
    """An output file, or a stream, in a format that has one of these suffixes."""

    def __init__(self, *suffixes: str) -> None:
        self.suffixes = suffixes

    def declare(self, path: Path, guard: Guard) -> None:
        if is_stream(path):
            return
        if os.path.realpath(path) in map(os.path.realpath, guard.outputs):
            raise InputError(f"cannot write {path} twice; give each output a name of its own")
        guard.add_output(path)
        if (suffix := path.suffix.lower()) in _FORMAT_SUFFIXES and suffix not in self.suffixes:
            fitting = " or ".join(filter(None, self.suffixes))
            raise OptionError(f"{path}: this output cannot be a {suffix} file; end its name in {fitting}")


class Folder:
    """An output folder. Every file is checked as it is written; those named here, before the work too.

    `feeds_back` names the one output that may also be given as `--metadata`. Its next version carries the
    corrections, and an edited one is kept as a copy.
    """

    def __init__(self, *names: str, feeds_back: str | None = None) -> None:
        self.names, self.feeds_back = names, feeds_back

    def takes_back(self, folder: Path, table: Path) -> bool:
        if not self.feeds_back or not same_file(folder / self.feeds_back, table):
            return False
        return table.is_file() and standing(table.resolve()) is not Standing.FOREIGN

    def declare(self, path: Path, guard: Guard) -> None:
        if is_stream(path):
            raise OptionError("this command writes several files; give -o a folder")
        if path.is_file():
            raise InputError(f"cannot write into {path}: it is a file; name a folder")
        for name in self.names:
            guard.add_output(path / name)
        guard.folders.append(Path(os.path.realpath(path)))


def writes(**outputs: File | Folder) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Name the parameters of a step that are outputs. Every other path among its arguments is an input.

    The step then replaces no input, and its files land together when it returns. An output left unnamed
    counts as an input, so a slip here is refused, and loses nothing.
    """

    def decorate(step: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(step)
        if unknown := outputs.keys() - signature.parameters.keys():
            raise TypeError(f"{step.__name__} has no parameter {min(unknown)}")

        @wraps(step)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
            given = signature.bind(*args, **kwargs)
            given.apply_defaults()
            with guarding() as guard, together():
                _declare(list(_paths(given.arguments)), outputs, guard)
                return step(*args, **kwargs)

        return guarded

    return decorate


def _declare(paths: list[tuple[str, Path]], outputs: Mapping[str, File | Folder], guard: Guard) -> None:
    targets = [(outputs[name], path) for name, path in paths if name in outputs]
    for name, path in paths:
        is_fed_back = name == "options.metadata" and any(
            isinstance(kind, Folder) and kind.takes_back(target, path) for kind, target in targets
        )
        if name not in outputs and not is_fed_back:
            guard.add_input(path)
    for kind, target in targets:
        kind.declare(target, guard)


def _paths(value: object, name: str = "") -> Iterator[tuple[str, Path]]:
    """Every path among the arguments, with its name, such as `source` or `options.stop_words`."""
    if isinstance(value, Path):
        yield name, value
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _paths(item, f"{name}.{key}" if name else key)
    elif isinstance(value, list | tuple | set):
        for item in value:
            yield from _paths(item, name)
    elif is_dataclass(value):
        yield from _paths({field.name: getattr(value, field.name) for field in fields(value)}, name)
