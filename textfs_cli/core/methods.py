"""Tables of methods by name. A method's options are its function's keyword-only parameters.

A row is the function or, where methods have traits, a record with the field `function`. An option written as
`cost: Annotated[float, "its help"] = 1.0` reaches the command line by itself.
"""

from collections.abc import Mapping
from inspect import Parameter, signature
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from textfs_cli.core.errors import OptionError, look_up

MethodTable = Mapping[str, Any]


def option_parameters(row: Any) -> dict[str, Parameter]:
    parameters = signature(getattr(row, "function", row)).parameters
    return {name: p for name, p in parameters.items() if p.kind is p.KEYWORD_ONLY}


def option_defaults(row: Any) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in option_parameters(row).items()}


def option_types(parameter: Parameter) -> tuple[type, ...]:
    """The types that an option takes: two for `int | None`, and `list` for `list[int]`."""
    annotation = parameter.annotation
    plain = get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
    members = get_args(plain) if get_origin(plain) in (Union, UnionType) else (plain,)
    return tuple(get_origin(member) or member for member in members)


def settle_options(table: MethodTable, name: str, kind: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """All the options of a method: its defaults, and those `given` that are not None.

    A seed is dropped if the method draws no random numbers. Any other option that it lacks is refused.
    """
    options = option_defaults(look_up(table, name, kind))
    for option, value in given.items():
        if value is not None and option in options:
            options[option] = value
        elif value is not None and option != "seed":
            own = ", ".join(known.replace("_", "-") for known in options) or "none"
            others = ", ".join(other for other, row in table.items() if option in option_parameters(row))
            hint = f" (it is for {others} only)" if others else ""
            raise OptionError(
                f"the {kind} {name} has no option {option.replace('_', '-')}{hint}; it takes {own}"
            )
    return options
