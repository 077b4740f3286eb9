"""Methods by name, with options of their own: a method's options are its keyword-only parameters."""

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any

from textfs_cli.core.errors import OptionError, look_up

Methods = Mapping[str, Callable[..., Any]]


def option_defaults(method: Callable[..., Any]) -> dict[str, Any]:
    parameters = signature(method).parameters.values()
    return {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}


def settle_options(table: Methods, name: str, kind: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """All the options of a method: its defaults, and those `given` that are not None.

    A seed is dropped if the method draws no random numbers. Any other option that it lacks is refused.
    """
    options = option_defaults(look_up(table, name, kind))
    for option, value in given.items():
        if value is not None and option in options:
            options[option] = value
        elif value is not None and option != "seed":
            own = ", ".join(known.replace("_", "-") for known in options) or "none"
            raise OptionError(f"the {kind} {name} has no option {option.replace('_', '-')}; it takes {own}")
    return options
