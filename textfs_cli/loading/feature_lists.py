"""`--features`: the terms of textfs's own tables and of plain word lists, united."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, naming
from textfs_cli.core.messages import counted, log
from textfs_cli.core.parallel import Workers
from textfs_cli.core.tokeniser import RULES, Tokeniser
from textfs_cli.ingest.paths import require_existing
from textfs_cli.ingest.tables.headers import read_table_rows
from textfs_cli.ingest.tables.sheets import is_workbook
from textfs_cli.ingest.tables.sidecars import table_provenance
from textfs_cli.ingest.tables.word_lists import read_word_list
from textfs_cli.store.own_outputs import is_own_output
from textfs_cli.store.provenance import Provenance
from textfs_cli.text.lexicon import entry_keys
from textfs_cli.vectors.counts import Counts, count

# The columns that hold terms, in each table that has any. All but `term` join several with semicolons.
_TERM_COLUMNS = (
    ("term",),
    ("items",),
    ("terms",),
    ("antecedent", "consequent"),
    ("source", "target"),
    ("author_keywords",),
)
_HEADER_WITHIN_ROWS = 10


class FeatureFile(NamedTuple):
    path: Path
    entries: list[str]
    provenance: Provenance | None


def read_feature_files(paths: Sequence[Path], encoding: str | None = None) -> list[FeatureFile]:
    """This needs no corpus, so that a wrong path is reported before the long work."""
    listed = {path: _entries(path, encoding) for path in paths}
    files = [
        FeatureFile(path, terms, table_provenance(path, terms, encoding)) for path, terms in listed.items()
    ]
    if files and not any(file.entries for file in files):
        raise InputError(f"{_names(files)}: no terms; give a table from textfs, or a list of words")
    return files


def _names(files: Sequence[FeatureFile]) -> str:
    return ", ".join(str(file.path) for file in files)


def _entries(path: Path, encoding: str | None) -> list[str]:
    require_existing(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file of terms in it, such as features.csv")
    if path.suffix.lower() in (".npz", ".parquet", ".json", ".html", ".pdf", ".docx"):
        raise InputError(f"{path} is not a list of terms; give --features a .csv table or a .txt word list")
    data = path.read_bytes()
    if own := is_own_output(data):
        encoding = None  # --encoding speaks of the user's files, and Excel may have saved ours in another
    if own or is_workbook(data) or path.suffix.lower() in (".csv", ".tsv", ".xls"):
        with naming(path):
            rows = read_table_rows(data, path.suffix, encoding)
        if (entries := table_entries(rows)) is not None:
            return entries
        if own:
            raise InputError(f"{path} has no column of terms; give a table such as `textfs select` writes")
    return read_word_list(path, encoding)


def table_entries(rows: list[list[str]]) -> list[str] | None:
    for at, row in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        header = [name.lower() for name in row]
        # Further down a list of one column, "term" or "items" is one of its words.
        names = next((names for names in _TERM_COLUMNS if set(names) <= set(header)), None)
        if names and len(header) > 1:
            columns = [header.index(name) for name in names]
            below = (cells for cells in rows[at + 1 :] if cells != row)
            entries = dict.fromkeys(
                cells[column] for cells in below for column in columns if column < len(cells)
            )
            if names != ("term",):
                entries = dict.fromkeys(part for cell in entries for part in cell.split(";"))
            return [entry for entry in entries if entry]
    return None


def rules_of(files: Sequence[FeatureFile], projection: Provenance | None = None) -> int:
    """The rules to read a corpus by: a projection's own, or else the newest that the lists were made with."""
    if projection:
        return projection.tokeniser.rules
    return max(
        (file.provenance.tokeniser.rules if file.provenance else RULES for file in files), default=RULES
    )


def check_tokeniser(path: Path, fitted: Tokeniser, corpus: Corpus) -> None:
    if different := fitted.differences(corpus.tokeniser):
        raise InputError(
            f"{path} was made with another {' and '.join(different)} than {corpus.name} is read with; "
            "the tokeniser settings must agree, so give the same ones, or make it again"
        )


def feature_keys(files: Sequence[FeatureFile], corpus: Corpus) -> dict[str, str]:
    """The distinct entries, normalised as `corpus` is: each one's key, and how it is first written."""
    written: dict[str, str] = {}
    for path, entries, provenance in files:
        if provenance:
            check_tokeniser(path, provenance.tokeniser, corpus)
        for key, entry in zip(entry_keys(entries, corpus.tokeniser), entries, strict=True):
            written.setdefault(key, entry)
    written.pop("", None)
    return dict(sorted(written.items()))


def count_features(
    files: Sequence[FeatureFile], corpus: Corpus, workers: Workers | None = None
) -> tuple[Counts, dict[str, str]]:
    """A training corpus's counts of the listed features, or of every term; and the `feature_keys`."""
    written = feature_keys(files, corpus)
    counts = count(corpus, list(written) if files else None, workers)
    matched = np.count_nonzero(np.bincount(counts.blocks[0].indices))
    if not matched and not files:
        raise InputError(
            f"{corpus.name} has no terms, only stop words, numbers or punctuation; check its text"
        )
    features = f"{counted(len(written), 'feature')} in {_names(files)}"
    if not matched:
        raise InputError(f"none of the {features} occurs in {corpus.name}; check that they belong together")
    if files:
        log.info("Matched %s of %s", f"{matched:,}", features)
    return counts, written
