"""A config's list of one kind of method: its entries named, and each sweep spread into its settings."""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Any, NamedTuple

from textfs_cli.core.errors import OptionError
from textfs_cli.metrics.grid import Sweep
from textfs_cli.steps.compare.methods import Method, MethodFinder, Recipe
from textfs_cli.steps.compare.values import as_list, repeated, typed, underscored

_MOST_SETTINGS = 200


class Lineup(NamedTuple):
    """`leaders` has, for each entry's name, the method that stands for it as a baseline.

    The methods named in `aside` are only points of a sweep: they are in no main table, test or ranking.
    """

    methods: list[Method]
    sweeps: list[Sweep]
    leaders: dict[str, Method]
    aside: set[str]


class _Entry(NamedTuple):
    recipe: Recipe
    name: str
    settings: dict[str, Any]
    sweep: dict[str, list[Any]]


def read_lineup(kind: str, value: Any, finder: MethodFinder) -> Lineup:
    """Entries are names, or tables with a `method`. Variants of a method are named by their options."""
    entries = [_entry(kind, written, finder) for written in as_list(f"{kind}s", value)]
    shared = repeated(entry.name or entry.recipe.name for entry in entries)
    lineup = Lineup([], [], {}, set())
    for entry in entries:
        told_apart = entry.settings if entry.recipe.name in shared else {}
        _add(lineup, entry._replace(name=entry.name or _named(entry.recipe.name, told_apart)))
    if twice := repeated(method.name for method in lineup.methods):
        raise OptionError(f'two {kind}s are called {twice[0]}; delete one, or give it name = "..."')
    return lineup


def _named(name: str, settings: Mapping[str, Any]) -> str:
    return " ".join([name, *(f"{key}={value}" for key, value in settings.items())])


def _entry(kind: str, written: Any, finder: MethodFinder) -> _Entry:
    settings = underscored(written) if isinstance(written, dict) else {"method": written}
    if "method" not in settings:
        raise OptionError(f'a {kind} with the keys {", ".join(settings)} lacks method = "..."; add it')
    recipe = finder.find(kind, settings.pop("method"))
    name = typed("name", settings.pop("name", ""), str).strip()
    sweep = settings.pop("sweep", None)
    if sweep is None:
        return _Entry(recipe, name, settings, {})
    if not sweep or not isinstance(sweep, dict) or not all(isinstance(v, list) for v in sweep.values()):
        raise OptionError("sweep must list values for an option, as sweep = { alpha = [0, 0.5, 1] }")
    values = {key: _distinct(as_list(key, listed)) for key, listed in underscored(sweep).items()}
    # The number of terms has its own columns and curves.
    if kind == "selector" and "top" in values:
        settings["top"] = [*as_list("top", settings.get("top", values["top"])), *values.pop("top")]
    return _Entry(recipe, name, settings, values)


def _distinct(values: list[Any]) -> list[Any]:
    return [value for place, value in enumerate(values) if value not in values[:place]]


def _add(lineup: Lineup, entry: _Entry) -> None:
    """An option that an entry both sets and sweeps has the set value in the main tables."""
    recipe, name, settings, sweep = entry
    if not sweep:
        lineup.methods.append(recipe.made(name, settings))
        lineup.leaders[name] = lineup.methods[-1]
        return
    fixed = {key: settings[key] for key in sweep if key in settings}
    values = [_distinct([*listed, fixed[key]]) if key in fixed else listed for key, listed in sweep.items()]
    if (number := prod(map(len, values))) > _MOST_SETTINGS:
        raise OptionError(f"the sweep of {name} has {number:,} settings; keep {_MOST_SETTINGS} at most")
    points, candidates = {}, []
    for combination in product(*values):
        point = dict(zip(sweep, combination, strict=True))
        is_main = all(point[key] == value for key, value in fixed.items())
        shown = {key: value for key, value in point.items() if not (is_main and key in fixed)}
        method = recipe.made(_named(name, shown), settings | point)
        # Two sweeps of one method meet at its set values.
        if method not in lineup.methods:
            lineup.methods.append(method)
        points[method.name] = point
        if is_main:
            candidates.append((any(recipe.defaults.get(key) != shown[key] for key in shown), method))
        else:
            lineup.aside.add(method.name)
    lineup.sweeps.append(Sweep(recipe.kind, name, points))
    # The default setting or else the first, and never the best, which only the test documents could tell.
    lineup.leaders.setdefault(name, min(candidates, key=lambda candidate: candidate[0])[1])
