"""Tables of terms, which remember the documents that they were chosen on, as a file's sidecar does."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from textfs_cli.api.arguments import (
    Documents,
    File,
    corpus_options,
    files_and_words,
    given_options,
    load_one,
    one_of,
    strings,
    whole,
)
from textfs_cli.api.cells import section
from textfs_cli.api.frames import annotate, notes_of, to_frame
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import log
from textfs_cli.loading.feature_lists import FeatureFile, read_feature_files, table_entries
from textfs_cli.selection.selectors import DEFAULT_SELECTOR, SELECTORS
from textfs_cli.steps.compare.methods import checked_options
from textfs_cli.steps.select import feature_table
from textfs_cli.store import commands
from textfs_cli.store.provenance import Provenance, write_fitted_csv

# What messages call a table in memory.
NAME = Path("the feature table")


def select(
    corpus: Documents,
    method: str = DEFAULT_SELECTOR,
    top: int | None = None,
    *,
    jobs: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """`textfs select`: the best terms of a training corpus. `options` are the method's own, and `seed`."""
    reading, top = corpus_options({"jobs": jobs}), whole("top", top)
    settings = selector_settings(method, options)
    loaded = load_one(corpus, reading)
    columns, rows, provenance = feature_table(loaded, method, top, reading.workers, settings)
    features = to_frame((columns, rows), loaded)
    remember_provenance(features, provenance)
    return features


def selector_settings(method: str, options: Mapping[str, Any]) -> dict[str, Any]:
    return checked_options("selector", one_of(SELECTORS, method, "selector"), given_options(options))


def save_features(features: pd.DataFrame, path: File) -> None:
    """Write a table of features as `select` does, with the sidecar that the leak guard reads."""
    provenance = _provenance(features)
    if provenance is None:
        raise InputError("this table does not say what it was chosen on; save it with to_csv, as a word list")
    _write(features, provenance, Path(path))


@commands.writes(target=commands.File(".csv"))
def _write(features: pd.DataFrame, provenance: Provenance, target: Path) -> None:
    cells = features.astype(object).where(features.notna(), "")
    write_fitted_csv(target, list(cells.columns), cells.itertuples(index=False), provenance)


def remember_provenance(features: pd.DataFrame, provenance: Provenance) -> None:
    annotate(features, {"provenance": provenance.to_header("features")})


def _provenance(features: object) -> Provenance | None:
    header = notes_of(features).get("provenance")
    return Provenance.from_header(NAME, header, "features") if header else None


def is_table(value: object) -> bool:
    return isinstance(value, pd.DataFrame | pd.Series)


def feature_files(features: Any) -> list[FeatureFile]:
    """From a table, a file or words; or from a list of tables and files, which are united."""
    paths, others = ([], [features]) if is_table(features) else files_and_words(features, "features")
    files = read_feature_files(paths) + [feature_file(table) for table in others if is_table(table)]
    words = [word for word in others if not is_table(word)]
    if words or (features is not None and not files):
        files.append(feature_file(pd.Series(strings(words, "features"), dtype=object)))
    return files


def feature_file(table: pd.DataFrame | pd.Series, name: Path = NAME) -> FeatureFile:
    header, rows = section(table.to_frame() if isinstance(table, pd.Series) else table)
    entries = [term for (term,) in rows if term] if len(header) == 1 else table_entries([header, *rows])
    if not entries:
        raise InputError(f"{name} has no terms; give a table such as `select` returns, or a list of words")
    provenance = _provenance(table)
    if provenance is None:
        log.warning(
            "These features do not say what they were chosen on, so they are not checked for leaks; "
            "if `select` chose them, give its table or its file"
        )
    return FeatureFile(name, entries, provenance)
