"""A user's own code, which a config names as `file.py:name` or `module:name`."""

import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from inspect import Parameter, signature
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from textfs_cli.core.errors import InputError, OptionError

# "my_method.py:score" or "sklearn.feature_selection:chi2", but not the drive in "C:terms".
_NAME = re.compile(r"(.+\.py|[\w.]{2,}):([^\W\d]\w*)")


@dataclass(frozen=True)
class OwnCode:
    """A function or class, and the file or module that it comes from."""

    name: str
    source: str
    function: Callable[..., Any]

    @staticmethod
    def is_named_by(text: str) -> bool:
        if text.endswith(".py"):
            raise OptionError(f'{text} names no function; write "{text}:FUNCTION"')
        return _NAME.fullmatch(text) is not None

    @classmethod
    def load(cls, text: str, locate: Callable[[str], Path] = Path) -> Self:
        source, name = text.rsplit(":", 1)
        if source.endswith(".py"):
            path = locate(source)
            if not path.is_file():
                raise InputError(f"{path} does not exist; check the path")
            source, module = str(path), _run_file(path)
        else:
            with blamed(source):
                module = import_module(source)
        function = getattr(module, name, None)
        if not callable(function):
            defined = getattr(module, "__all__", None) or [
                key
                for key, value in vars(module).items()
                if getattr(value, "__module__", "") == module.__name__
            ]
            raise OptionError(
                f"{source} has no function or class {name}; it defines {', '.join(defined) or 'none'}"
            )
        return cls(name, source, function)

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        """From a program, which gives the thing itself in place of its name."""
        return cls(getattr(function, "__name__", "own"), getattr(function, "__module__", "own"), function)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker cannot import what came from a file, so it runs the file itself."""
        if self.source.endswith(".py"):
            return type(self).load, (f"{Path(self.source).resolve()}:{self.name}",)
        return type(self), (self.name, self.source, self.function)

    @property
    def parameters(self) -> list[Parameter]:
        return list(signature(self.function).parameters.values())

    @property
    def option_defaults(self) -> dict[str, Any]:
        """The options that a config may give."""
        return {parameter.name: parameter.default for parameter in self.parameters}

    @property
    def takes_any_option(self) -> bool:
        return any(parameter.kind is Parameter.VAR_KEYWORD for parameter in self.parameters)


def _run_file(path: Path) -> ModuleType:
    """Not imported, since Python's cached bytecode can miss an edit that keeps the file's size."""
    code = path.read_bytes()
    module = sys.modules[f"textfs_own_{path.stem}"] = ModuleType(f"textfs_own_{path.stem}")
    module.__file__ = str(path)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    with blamed(str(path)):
        exec(compile(code, str(path), "exec"), vars(module))
    return module


@contextmanager
def blamed(source: str) -> Iterator[None]:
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
