"""`compare`: a grid of methods, from a config or from its keys."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from textfs_cli.api.arguments import File, corpus_options, is_path, loadable, plain
from textfs_cli.api.features import feature_file, is_table
from textfs_cli.api.frames import Tables
from textfs_cli.core.errors import OptionError
from textfs_cli.loading.options import WordLists
from textfs_cli.metrics.grid import GridResult
from textfs_cli.report.grid_sheets import sheets
from textfs_cli.report.language import writing_in
from textfs_cli.steps.compare.config import Config, make_config, read_config
from textfs_cli.steps.compare.datasets import Sources
from textfs_cli.steps.compare.measure import measure
from textfs_cli.steps.compare.run import write_results
from textfs_cli.store.commands import Folder, writes
from textfs_cli.store.guard import protect

_SIDES = ("path", "train", "test")


def compare(
    config: File | None = None,
    *,
    output: File | None = None,
    lang: str = "en",
    jobs: int | None = None,
    **keys: Any,
) -> Tables:
    """`textfs compare`: the tables summary, results, significance, timings and, for several corpora, ranks.

    Give a `config` file, or its `keys`. With `output`, that folder gets all the command's files, in `lang`.
    """
    options = corpus_options({name: keys.pop(name, None) for name in WordLists._fields} | {"jobs": jobs})
    given = {name: value for name, value in keys.items() if value is not None}
    if config is not None and not is_path(config):
        raise OptionError("config must be a .toml file; give documents as corpus=, or as train= and test=")

    def read() -> Config:
        for file in options.files:
            protect(file)
        table = {name: _value(name, value) for name, value in given.items()}
        if config is None:
            return make_config(table, options=options)
        corpora = table.pop("corpus", [])
        sources = Sources(
            [entry["path"] for entry in corpora if entry.keys() <= {"path", "name"}],
            table.pop("train", None),
            table.pop("test", None),
        )
        if table or len(sources.corpus) < len(corpora):
            raise OptionError(
                f"only corpora can replace those of {config}; set {min(table, default='their keys')} there"
            )
        found = read_config(protect(Path(config)), sources, options)
        renamed = (
            d._replace(name=c.get("name", d.name)) for d, c in zip(found.datasets, corpora, strict=True)
        )
        return replace(found, datasets=list(renamed)) if corpora else found

    with writing_in(lang):
        return Tables.of(sheets(measure(read()) if output is None else _write(read, Path(output))))


@writes(folder=Folder())
def _write(read: Callable[[], Config], folder: Path) -> GridResult:
    """The config is read in here, so that the files that it names are guarded."""
    result = measure(read(), folder)
    write_results(result, folder)
    return result


def _value(key: str, value: Any) -> Any:
    if key == "corpus":
        return _corpora(value)
    if key in _SIDES:
        source = loadable(value, f"the {key} texts" if key != "path" else "the texts")
        return protect(source) if isinstance(source, Path) else source
    if key == "selectors":
        return [_selector(entry) for entry in (value if isinstance(value, list | tuple) else [value])]
    return plain(value)


def _corpora(value: Any) -> list[dict[str, Any]]:
    """As a config's tables, from one corpus, a list of them, or a dict of them by name."""
    if isinstance(value, dict) and value.keys().isdisjoint(_SIDES):
        value = [{"path": loadable(corpus, str(name)), "name": str(name)} for name, corpus in value.items()]
    entries = value if isinstance(value, list | tuple) else [value]
    tables = (
        entry if isinstance(entry, dict) else {"path": loadable(entry, f"corpus {place}")}
        for place, entry in enumerate(entries, 1)
    )
    return [{key: _value(key, item) for key, item in table.items()} for table in tables]


def _selector(entry: Any) -> Any:
    if isinstance(entry, dict) and "method" in entry:
        return plain(entry) | {"method": _selector(entry["method"])}
    return feature_file(entry) if is_table(entry) else str(entry) if isinstance(entry, Path) else entry
