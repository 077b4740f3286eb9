"""A user's own term scorer: a Python function that the config names as `file.py:function`."""

import random
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from inspect import Parameter, signature
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.selection.ranking import best_first
from textfs_cli.vectors.counts import Counts

# "my_method.py:score" or "sklearn.feature_selection:chi2", but not the drive in "C:terms".
_NAME = re.compile(r"(.+\.py|[\w.]{2,}):([^\W\d]\w*)")


@dataclass(frozen=True)
class OwnFunction:
    """`function(counts, labels, **options)` scores each column. It may also ask for `terms` and `seed`."""

    name: str
    source: str
    function: Callable[..., Any]

    @staticmethod
    def is_named_by(text: str) -> bool:
        if text.endswith(".py"):
            raise OptionError(f'{text} names no function; write "{text}:FUNCTION"')
        return _NAME.fullmatch(text) is not None

    @classmethod
    def load(cls, text: str, locate: Callable[[str], Path]) -> Self:
        source, name = text.rsplit(":", 1)
        if source.endswith(".py"):
            path = locate(source)
            if not path.is_file():
                raise InputError(f"{path} does not exist; check the path")
            source, module = str(path), _run_file(path)
        else:
            with _blamed(source):
                module = import_module(source)
        function = getattr(module, name, None)
        if not callable(function):
            own = [
                key
                for key, value in vars(module).items()
                if getattr(value, "__module__", "") == module.__name__
            ]
            raise OptionError(f"{source} has no function {name}; it defines {', '.join(own) or 'none'}")
        return cls(name, source, function)

    def option_names(self, given: Mapping[str, Any]) -> list[str]:
        """The options that a config may give: the parameters after the first two."""
        parameters = list(signature(self.function).parameters.values())[2:]
        if any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters):
            return list(given)
        return [parameter.name for parameter in parameters if parameter.name != "terms"]

    def rank(self, corpus: Corpus, counts: Counts, seed: int, options: Mapping[str, Any]) -> list[str]:
        """The terms of `corpus`, best first. The function is shown nothing that only other documents hold."""
        matrix = counts.matrix()
        df = np.bincount(matrix.indices, minlength=matrix.shape[1])
        columns = np.flatnonzero(df)
        terms = corpus.written(columns)
        wanted = signature(self.function).parameters
        extras = {key: value for key, value in {"terms": list(terms), "seed": seed}.items() if key in wanted}
        random.seed(seed)
        np.random.seed(seed)
        with _blamed(self.source):
            result = self.function(
                matrix[:, columns].astype(np.float64), corpus.labels.copy(), **{**extras, **options}
            )
        scores = self._scores(result, len(columns))
        # Ranks, since a user's scores may be too large or too close for single precision.
        order = best_first(np.unique(scores, return_inverse=True)[1].astype(np.float64), df[columns], None)
        return [terms[place] for place in order]

    def _scores(self, result: Any, terms: int) -> Any:
        result = result[0] if isinstance(result, tuple) and len(result) == 2 != terms else result
        try:
            scores = np.asarray(result.toarray() if issparse(result) else result, np.float64).squeeze()
            found = f"an array of shape {scores.shape}" if scores.ndim else type(result).__name__
        except (TypeError, ValueError):
            scores, found = np.zeros(0), f"a {type(result).__name__} that is no array of numbers"
        if scores.size != terms or scores.ndim > 1:
            raise InputError(
                f"{self.source}: {self.name} returned {found}; return {terms:,} scores, one a column"
            )
        if np.isnan(scores).all():
            raise InputError(f"{self.source}: {self.name} returned no number for any term; check its formula")
        return np.where(np.isnan(scores), -np.inf, scores).ravel()


def _run_file(path: Path) -> ModuleType:
    """Not imported, since Python's cached bytecode can miss an edit that keeps the file's size."""
    code = path.read_bytes()
    module = sys.modules[f"textfs_own_{path.stem}"] = ModuleType(f"textfs_own_{path.stem}")
    module.__file__ = str(path)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    with _blamed(str(path)):
        exec(compile(code, str(path), "exec"), vars(module))
    return module


@contextmanager
def _blamed(source: str) -> Iterator[None]:
    """Report a failure in the user's code by its line, and keep what that prints off standard output."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source
        ]
        where = f"{source}, line {lines[-1]}" if lines else source
        raise InputError(f"{where}: {type(error).__name__}: {' '.join(str(error).split())}") from error
